// Runs tools as the user's shell would, without dumps.
#pragma once

#include "core/trace/Recipe.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// The stages with their pipelines as each tool needs them. Throws UserError.
std::vector<Stage> spelled(std::vector<Stage> stages, const std::stop_token &stop);

/// Runs spelled stages on some IR as a shell's pipe would, with no dumps. The result is that of the first
/// stage that fails, or else of the last. `limit` is for each stage.
ProcessResult runPlainly(std::string_view ir, const std::vector<Stage> &stages, std::optional<Seconds> limit,
                         const std::stop_token &stop);

/// The stage without its passes, for reading and printing IR. A compiler that runs only its own pipeline is
/// stood in for by its opt tool. Throws UserError if that is missing.
Stage readerFor(const Stage &stage, const std::stop_token &stop);

/// What that prints for some IR with these flags and no pass. Nothing if it refuses the IR.
std::optional<std::string> reprint(std::string_view ir, const Stage &stage,
                                   const std::vector<std::string> &flags, const std::stop_token &stop);

} // namespace lowerscope
