// Defines what a reduction works on: some IR, and the passes to run on it.
#pragma once

#include "core/edit/MutableModule.h"
#include "core/trace/Pipeline.h"
#include "core/trace/Recipe.h"

namespace lowerscope {

/// A stage whose passes can be taken out one by one.
struct PlannedStage {
  Stage stage; ///< Its pipeline counts only while there are no `passes`.
  std::vector<PlannedPass> passes;
};

std::vector<Stage> stagesOf(const std::vector<PlannedStage> &planned);

/// An input and what to run on it.
struct Candidate {
  MutableModule module;
  std::vector<PlannedStage> stages;
  /// A pattern that is given an argument for a constant declines in the same words, for another reason.
  /// And a program that is to mean something needs its constants to agree with its types.
  bool keepsConstants = false;

  int countPasses() const;
};

} // namespace lowerscope
