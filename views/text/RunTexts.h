// Shows the two texts that belong to the whole run.
#pragma once

#include "views/session/Session.h"
#include "views/text/CodeView.h"

namespace lowerscope {

/// The input file, at the selected op's origin.
class SourceView : public CodeView {
public:
  explicit SourceView(Session &session);

private:
  void showTrace();
  void showOrigin();
  void selectOpOn(int line);

  Session &session;
  JobLane *lane = new JobLane(this);
  IrTextPtr shownSource;
};

/// What the tool or the program printed, without the dumps.
class OutputView : public CodeView {
public:
  explicit OutputView(Session &session);
};

} // namespace lowerscope
