// Finds ops by name, type, value or source line, in every step of a trace.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// The ops of one step that match.
struct StepMatches {
  int step = 0;
  std::vector<OpId> ops;
};

/// Searches every step. `%name` finds a value; `file:12` or `line 12` finds all that was made from a line of
/// the model or of the input; any other text finds ops by their name, their symbol, an attribute or a type
/// that they give, where `2x3` also finds `[2,3]`. Steps that changed nothing, and those without a match, are
/// left out. Throws UserError.
std::vector<StepMatches> searchTrace(const Analysis &analysis, std::string_view query,
                                     const std::stop_token &stop);

} // namespace lowerscope
