// Previews an export. Nothing leaves the machine or reaches a file until the user says so.
#pragma once

#include "passes/export/Exports.h"
#include "views/session/Session.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabBar;

namespace lowerscope {

/// Shows an export before it leaves: it is made and re-run in the background, and can be copied or saved.
class ExportDialog : public QDialog {
public:
  /// Gives a path for a file with this suffix, or nothing if the user declined.
  using AskForFile = std::function<std::string(const QString &stem, const QString &suffix)>;

  /// Of the finding in front; or with `ofShownStep`, or without a finding, of the shown step.
  ExportDialog(QWidget &parent, Session &session, bool ofShownStep, AskForFile askForFile);

private:
  const ExportFormat &format() const;
  void make(const std::string &path);
  void present(Exported made);
  void openInBrowser();

  std::shared_ptr<const Analysis> analysis;
  std::shared_ptr<const Report> report;
  ExportRequest request;
  AskForFile askForFile;
  Exported exported;
  QTabBar *formats;
  QPlainTextEdit *preview;
  QLabel *verdict;
  QPushButton *copy, *save, *browse;
  JobLane *lane;
};

} // namespace lowerscope
