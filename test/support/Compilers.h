#pragma once

#include "passes/driver/Recorder.h"
#include "test/support/Support.h"

/// Helpers that run the real compilers.
namespace lowerscope {

Analysis recordRecipe(const Recipe &recipe, const RecordOptions &options = {});
Analysis recordFile(const std::string &input, const std::string &tool, const std::string &pipeline,
                    const RecordOptions &options = {});
/// What the tool prints when it is run by hand, in the form of a step's text.
std::string plainOutput(const Recipe &recipe);

} // namespace lowerscope
