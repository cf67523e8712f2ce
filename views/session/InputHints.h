// What an input file says about how to run it. Reading that runs nothing.
#pragma once

#include "core/source/Reach.h"
#include "core/source/RunLines.h"

namespace lowerscope {

struct InputHints {
  std::vector<RunLine> runLines;
  std::vector<std::string> chunkTitles; ///< Empty unless there are several.
  Reach reach;                          ///< Of its RUN lines and its pipeline.
  Reach pipelineReach;
};

/// Throws UserError.
InputHints inputHintsOf(const Recipe &recipe);

} // namespace lowerscope
