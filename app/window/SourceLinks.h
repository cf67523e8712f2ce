// Connects the window with the user's source folders and their own editor.
#pragma once

#include "views/session/Session.h"

#include <QObject>

namespace lowerscope {

/// The user's source roots and editor: asking for them, remembering them, and opening a place.
class SourceLinks : public QObject {
public:
  SourceLinks(QWidget &window, Session &session);

  /// The remembered roots, and for this run only those from the command line.
  void start(const std::vector<std::string> &moreRoots);
  void addRoot();
  void forgetRoots();
  void chooseEditor();
  void openInEditor(const SourcePoint &place);

private:
  QWidget &window;
  Session &session;
};

} // namespace lowerscope
