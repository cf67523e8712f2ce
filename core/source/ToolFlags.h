// Says what is known of a tool's flags without asking the tool.
#pragma once

#include "core/trace/Pipeline.h"
#include "core/trace/Recipe.h"

/// What is known of the flags that MLIR's tools share, without asking a tool.
namespace lowerscope {

/// `--name=value` or `-name` without dashes and value. Empty for a word that is not a flag.
std::string_view flagName(std::string_view word);
/// What follows the first `=`.
std::string_view flagValue(std::string_view word);
bool hasFlag(const Stage &stage, std::string_view name);

/// Whether the flag only shapes how the tool prints its result. That matters to the next stage alone.
bool shapesOutput(std::string_view word);
/// Whether the flag only reports on the run. It would print over the recording, or write a file at each
/// rerun.
bool observesRun(std::string_view word);

/// The op that the stage's pass manager runs on. Without the implicit module, only the pipeline can say.
std::string topOpOf(const Stage &stage);
/// The passes of the stage's pipeline, anchored from the top op. Throws UserError.
std::vector<PlannedPass> passesOf(const Stage &stage);
/// The stage with these in place of its pipeline's passes.
Stage withPasses(Stage stage, const std::vector<PlannedPass> &passes);

} // namespace lowerscope
