// Asks a tool about its passes. Of a stage, each function takes the tool and such flags as plugins, and each
// throws UserError.
#pragma once

#include "core/report/DocsReport.h"
#include "core/trace/Recipe.h"

#include <functional>

namespace lowerscope {

/// The op that the pass must be nested under.
Anchor anchorFor(const Stage &stage, const std::string &pass, const std::stop_token &stop);

/// The stage's passes, with those that were given as flags nested as they must be in a pipeline.
std::vector<PlannedPass> nestedPasses(const Stage &stage, const std::stop_token &stop);

/// The passes that a named pipeline stands for, without the options that are at their defaults.
std::vector<PlannedPass> expandPipeline(const Stage &stage, const PlannedPass &named,
                                        const std::stop_token &stop);

/// Called from any thread, for each pass, with its effect or null.
using OnPassTried = std::function<void(int tried, int total, const PassEffect *effect)>;

/// Runs each pass of the tool by itself on the IR, and returns those that end well and change it. Those with
/// an effect of their own come first, since dozens do no more than fold a constant.
std::vector<PassEffect> findChangingPasses(std::string_view ir, const Stage &stage,
                                           const OnPassTried &onTried, const std::stop_token &stop);

} // namespace lowerscope
