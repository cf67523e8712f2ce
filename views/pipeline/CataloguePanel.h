// Lists the passes that a tool offers.
#pragma once

#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/session/Session.h"

#include <QLineEdit>
#include <QTreeWidget>

class QPushButton;

namespace lowerscope {

/// The passes that a tool has; or only those that would change the shown step.
class CataloguePanel : public Panel {
  Q_OBJECT
public:
  explicit CataloguePanel(Session &session);

  void follow(const Stage &stage, ToolPtr probed);
  void findChanging();

signals:
  void passChosen(const std::string &name);
  void addRequested(const std::string &name);

protected:
  void hideEvent(QHideEvent *event) override;

private:
  void addRow(const std::string &name, const std::string &note);
  bool matches(const QTreeWidgetItem &item) const;
  void showAll();
  void applyFilter();
  void addCurrent();

  Session &session;
  Stage stage;
  ToolPtr tool;
  QLineEdit *filter;
  QTreeWidget *tree;
  QPushButton *changing;
  QLabel *status;
  JobLane *lane;
  bool showsChanging = false;
};

} // namespace lowerscope
