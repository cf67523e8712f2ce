// Proposes insertions and moves of one pass that may repair a pipeline. None is offered to the user until it
// has been run.
#pragma once

#include "core/explain/Findings.h"

#include <set>

namespace lowerscope {

/// One change to a pipeline.
struct PipelineEdit {
  PlannedPass pass;
  int position = 0; ///< It goes before the pass that has this index now.
  int taken = none; ///< The index of the pass that is moved, or none for an insertion.

  std::vector<PlannedPass> applyTo(std::vector<PlannedPass> passes) const;
  /// Such as "Insert a before b".
  std::string describe(const std::vector<PlannedPass> &passes) const;
};

/// What is known of a failure, in terms of the passes of its stage.
struct PipelineFailure {
  std::vector<PlannedPass> passes;
  int failing = 0;           ///< Its index; the number of passes where none of them failed.
  int guilty = 0;            ///< The same for the cause.
  bool guiltyMadeOp = false; ///< As opposed to leaving or mishandling it.
  std::string op;            ///< The name of the op to blame, or empty.
  bool isElementwise = false;
};

/// The edits worth trying, the likeliest first. None drops a pass, moves the failing one, changes an option,
/// or adds a pass that only tests, prints or deletes, or that leads to another target.
std::vector<PipelineEdit> proposeEdits(const PipelineFailure &failure,
                                       const std::set<std::string, std::less<>> &available);

} // namespace lowerscope
