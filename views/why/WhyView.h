// Answers "why?" for the selected op, and has the graph mark the ops that the answer names.
#pragma once

#include "core/why/Why.h"
#include "views/common/Page.h"
#include "views/session/Session.h"

namespace lowerscope {

/// The compiler is run for this only while the view is in sight.
class WhyView : public Page {
  Q_OBJECT

public:
  explicit WhyView(Session &session);

  /// Asks again, such as when the tool may now be run.
  void askAgain();

signals:
  void trustRequested();
  void sourceRootRequested();
  void editorRequested(const lowerscope::SourcePoint &place);

protected:
  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  struct Shown {
    Answer answer;

    std::vector<std::vector<std::string>> related; ///< By reason, the words for its ops.
    std::vector<GraphRole> roles;
  };

  void followSelection();
  void follow(const QUrl &link);
  QString compose() const;

  Session &session;
  JobLane *lane = new JobLane(this);
  std::pair<std::shared_ptr<const ShownStep>, OpRef> asked;
  std::optional<Shown> shown;
  QString problem;
};

} // namespace lowerscope
