// Lists the dispatches of the open run, and narrows the window to the one that is chosen.
#pragma once

#include "views/session/Session.h"

#include <QSplitter>

class QTreeWidget;

namespace lowerscope {

class Page;

class DispatchesView : public QSplitter {
public:
  explicit DispatchesView(Session &session);

protected:
  void showEvent(QShowEvent *) override;

private:
  void load();
  void followSelection();
  void toggle();
  QString compose() const;
  std::shared_ptr<const Dispatch> current() const;

  Session &session;
  QTreeWidget *list;
  Page *page;
  JobLane *lane;
  TracePtr loaded;
  std::shared_ptr<const std::vector<Dispatch>> found;
};

} // namespace lowerscope
