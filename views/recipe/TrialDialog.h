#pragma once

#include "core/execute/Trial.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace lowerscope {

/// Asks what to run every step on. What is left empty is worked out, or made up.
class TrialDialog : public QDialog {
public:
  TrialDialog(QWidget &parent, SnapshotPtr first, const TrialRequest &last);

  TrialRequest request() const;

private:
  void describeEntry();
  QWidget *withBrowser(QPlainTextEdit *files);

  SnapshotPtr first;
  TrialRequest last;
  QComboBox *entry;
  QLabel *signature;
  QPlainTextEdit *inputs, *expected;
  QLineEdit *shapes, *relative, *absolute;
};

} // namespace lowerscope
