// Asks for the inputs and limits with which results are checked.
#pragma once

#include "core/execute/ExecutionSpec.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace lowerscope {

/// Asks what to run every step on. What is left empty is worked out, or made up.
class ExecutionDialog : public QDialog {
public:
  ExecutionDialog(QWidget &parent, SnapshotPtr first, const ExecutionRequest &last);

  ExecutionRequest request() const;

private:
  void describeEntry();
  QWidget *withBrowser(QPlainTextEdit *files);

  SnapshotPtr first;

  QComboBox *entry;
  QLabel *signature;
  QPlainTextEdit *inputs, *expected;
  QLineEdit *shapes, *relative, *absolute, *seed, *trials, *budget, *seconds, *megabytes;
  QCheckBox *trust;
};

} // namespace lowerscope
