#pragma once

#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/session/Session.h"

namespace lowerscope {

/// The selected op: its history, its operands and results before and after, and its attributes.
class InspectorPanel : public Panel {
  Q_OBJECT
public:
  explicit InspectorPanel(Session &session);

signals:
  /// The user wants to see the selected op's line in the input file.
  void sourceRequested();
  void frameRequested(const lowerscope::SourcePoint &frame);

private:
  void refresh();
  void follow(const QUrl &link);
  QString compose() const;

  QString composeValues(const ShownStep &shown, OpRef op) const;

  Session &session;
  Page *page;
  QLabel *status;
};

} // namespace lowerscope
