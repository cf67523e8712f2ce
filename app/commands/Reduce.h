#pragma once

#include "app/Options.h"
#include "passes/reduce/Reduce.h"

namespace lowerscope {

/// The finding that `--finding` names, or the first; null if there is none. Throws UserError.
const Finding *chosenFinding(const Options &options, const Report &report);

/// With progress on stderr.
ReducedCase reduceAsAsked(const Options &options, const Analysis &analysis, const Report &report,
                          const std::stop_token &stop);

/// Records the result of a reduction, as a file of this name.
Analysis recordReduced(const Options &options, const ReducedCase &reduced, const std::string &name,
                       const std::stop_token &stop);

/// The `reduce` command. Returns its exit status.
int reduceSource(const Options &options, const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
