// Shows the findings of the open run, one at a time.
#pragma once

#include "core/report/FindingText.h"
#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/findings/ReduceBox.h"
#include "views/findings/RepairBox.h"
#include "views/session/Session.h"

namespace lowerscope {

/// The finding that is in front, or else how the run went.
class FindingsPanel : public Panel {
  Q_OBJECT
public:
  explicit FindingsPanel(Session &session);

  ReduceBox &reduceBox() const { return *reduction; }
  RepairBox &repairBox() const { return *repair; }

signals:
  void reduceRequested(bool toDispatch);
  void exportRequested();
  void copyCommandRequested();
  /// The user wants to see the selected op's line in the input file.
  void sourceRequested();
  void whyRequested();
  void editorRequested(const lowerscope::SourcePoint &place);

private:
  void refresh();
  void loadWords();
  QString composeOutcome() const;
  void follow(const QUrl &link);
  QString compose() const;

  Session &session;
  Page *page;
  QLabel *tally;
  QWidget *pager, *buttons;
  RepairBox *repair;
  ReduceBox *reduction;
  bool showsMessage = false;
  JobLane *naming = new JobLane(this);
  FindingWords words; ///< Empty until they have been read.
  JobLane *indexing = new JobLane(this);
  std::vector<PatternSource> patterns;  ///< Likewise.
  const Finding *lastFinding = nullptr; ///< Only ever compared.
};

} // namespace lowerscope
