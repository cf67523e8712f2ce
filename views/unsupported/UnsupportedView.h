// Lists the ops that the pipeline cannot lower.
#pragma once

#include "core/unsupported/Unsupported.h"
#include "views/session/JobLane.h"
#include "views/session/Session.h"

#include <QSplitter>

class QTreeWidget;

namespace lowerscope {

class Page;

/// Every op that the pipeline cannot lower, beside the reason for the chosen one. The compiler is run for
/// this only once the view is in sight.
class UnsupportedView : public QSplitter {
  Q_OBJECT

public:
  explicit UnsupportedView(Session &session);

  /// Starts again, such as when the tool may now be run.
  void reload();

  enum Action { OpenAlone, Reduce, MakeTest };
  static constexpr std::array<const char *, 3> actionNames{"Open alone", "Reduce", "Make a test"};
  bool hasRow() const { return chosenUse() != nullptr; }
  /// Runs the chosen row's op by itself, and then asks for the rest.
  void act(Action action);

signals:
  void trustRequested();
  void whyRequested();
  void reduceRequested();
  void testRequested();

protected:
  void showEvent(QShowEvent *) override;

private:
  void followReport();
  void adopt(std::optional<UnsupportedOps> fresh);
  /// That of the current row, or of its first child. Null without one.
  const UnsupportedUse *chosenUse() const;
  void showOp(int index);
  QString compose() const;

  Session &session;
  QTreeWidget *list;
  Page *page;
  JobLane *lane, *isolating = new JobLane(this);
  Action pending = OpenAlone;     ///< For when the op's own run has been examined.
  const Report *loaded = nullptr; ///< Only ever compared.
  std::optional<UnsupportedOps> found;
  QString problem;
};

} // namespace lowerscope
