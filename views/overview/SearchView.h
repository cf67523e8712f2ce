// Lets the user search all steps at once, in the background.
#pragma once

#include "core/analysis/Search.h"
#include "views/session/Session.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace lowerscope {

/// Searches every step, and lists those that have a match.
class SearchView : public QWidget {
public:
  explicit SearchView(Session &session);

private:
  void search();
  void showMatch(int row, int index);

  Session &session;
  QLineEdit *query;
  QLabel *summary;
  QTreeWidget *list;
  JobLane *lane;
  QString searched;
  std::vector<StepMatches> found;
  int shownMatch = 0;
};

} // namespace lowerscope
