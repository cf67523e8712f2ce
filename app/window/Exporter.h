// Carries out the window's exports and saves in the background, and reports how each went.
#pragma once

#include "views/graph/GraphExport.h"
#include "views/graph/GraphPanel.h"

#include <QMainWindow>

namespace lowerscope {

/// The window's exports: it asks for a file, does the work in the background and says how it went.
class Exporter : public QObject {
public:
  Exporter(QMainWindow &window, Session &session, const GraphPanel &graph);

  /// Of the finding that is in front, or with `ofShownStep` or without a failure, of the shown step.
  void preview(bool ofShownStep);
  void exportGraph(PictureFormat format);
  void saveTrace();
  bool isSaving() const { return saving->isBusy(); }
  /// The command that runs the whole recipe outside Lowerscope.
  void copyCommand();

private:
  /// Empty if the user declined.
  std::string askForFile(const QString &title, const QString &stem, const QString &suffix);

  QMainWindow &window;
  Session &session;
  const GraphPanel &graph;
  JobLane *lane, *saving; ///< Apart, so that no other export cancels a save.
};

} // namespace lowerscope
