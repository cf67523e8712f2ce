// Lists the types that the shown step changed.
#pragma once

#include "views/session/Session.h"

#include <QTableView>

namespace lowerscope {

/// The values whose type changed in the shown step, the gravest first.
class TypesView : public QTableView {
public:
  explicit TypesView(Session &session);

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  class Model;
  class Delegate;
  void followSelection();

  Session &session;
  Model *changes;
  bool following = false;
};

} // namespace lowerscope
