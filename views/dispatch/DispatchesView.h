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
  void resizeEvent(QResizeEvent *event) override;

private:
  void load();
  void fitColumns();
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
