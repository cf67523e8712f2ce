// Shows all that is known of the selected op.
#pragma once

#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/session/Session.h"

namespace lowerscope {

/// The selected op: its history, its operands and results before and after, and its attributes. Or its docs,
/// or those of the step's pass, which is what it shows without an op.
class InspectorPanel : public Panel {
  Q_OBJECT
public:
  explicit InspectorPanel(Session &session);

  enum Subject { Details, OpDocs, PassDocs };
  void showSubject(Subject chosen);
  /// Or back to the op.
  void toggleSubject(Subject chosen) { showSubject(subject == chosen ? Details : chosen); }

signals:
  /// The user wants to see the selected op's line in the input file.
  void sourceRequested();
  void sourceRootRequested();
  void frameRequested(const lowerscope::SourcePoint &frame);

private:
  void refresh();
  void follow(const QUrl &link);
  QString compose() const;
  QString composeOpDocs(std::string_view name) const;
  QString composePassDocs() const;
  QString composeSummary() const;

  QString composeValues(const ShownStep &shown, OpRef op) const;

  Session &session;
  Page *page;
  QToolButton *opDocs, *passDocs;
  QLabel *name;
  Subject subject = Details;
};

} // namespace lowerscope
