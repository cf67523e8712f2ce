// Lists the steps of the open run, and goes to the one that is chosen.
#pragma once

#include "views/common/Panel.h"
#include "views/session/Session.h"
#include "views/steps/StepRows.h"

#include <QLineEdit>
#include <QListView>

namespace lowerscope {

class StepsPanel : public Panel {
public:
  explicit StepsPanel(Session &session);

  /// To the step that is listed above or below the current one. Folded steps are passed over.
  void move(int direction);
  void focusFilter();

protected:
  void changeEvent(QEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;

private:
  void refresh();
  void refreshLegend();
  StepListing listing() const;
  void toggle(const QModelIndex &index);

  Session &session;
  StepListModel *model;
  QListView *list;
  QLineEdit *filter;
  QLabel *legend;
  QToolButton *dispatch;
  OpenFolds openFolds;
  bool refreshing = false;
};

} // namespace lowerscope
