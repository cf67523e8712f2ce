// Shows the rewrites inside the current step's pass.
#pragma once

#include "core/patterns/Definitions.h"
#include "core/patterns/PassInside.h"
#include "views/session/Session.h"

#include <QSplitter>

class QTreeWidget;

namespace lowerscope {

class Page;

/// The patterns inside the current step's pass, beside the chosen one's diff. The pass is run for
/// this only while the view is in sight.
class RewritesView : public QSplitter {
  Q_OBJECT
public:
  explicit RewritesView(Session &session);
  /// Starts again, such as when the tool may now be run.
  void reload();

signals:
  void trustRequested();
  void sourceRootRequested();
  void editorRequested(const lowerscope::SourcePoint &place);

protected:
  void showEvent(QShowEvent *) override;

private:
  void followStep();
  void load(OpId only);
  void indexSources();
  void adopt(PassInside fresh);
  void followSelection();
  void follow(const QUrl &link);
  /// The selected op as it was in the step before, or none.
  OpId selectedOp() const;
  QString compose() const;
  QString composeChosen() const;
  QString definitionLink(const QString &target, std::string_view title,
                         const std::optional<SourcePoint> &place) const;

  Session &session;
  QTreeWidget *list;
  Page *page;
  JobLane *stepping, *indexing;
  std::pair<IrTextPtr, int> loaded; ///< The step, by its text too: numbers repeat between runs.
  PassInside inside;
  SnapshotPtr before; ///< The step that `inside` speaks of.
  OpId onlyOp = none;
  QString problem;
  std::shared_ptr<const Definitions> definitions;
  bool isFollowing = false;
};

} // namespace lowerscope
