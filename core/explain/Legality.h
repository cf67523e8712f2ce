// Explains an op that a conversion, a bufferization or the next tool refuses. Each explanation replaces the
// finding's own and fills in its cause, where the finding has an op.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// A conversion, bufferization or final check that failed.
void explainIllegalOp(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                      const std::stop_token &stop);
/// The tool of a later stage refused what the stage before handed it.
void explainRefusedHandover(const Analysis &analysis, Finding &finding, const std::stop_token &stop);

/// The op that a constant, a list or a materialization is still there for; or else the op itself. For a
/// return, and a cast at a function's border, that is the function.
OpId opServedBy(const Analysis &analysis, OpRef op, const std::stop_token &stop);
/// Whether the op is a function whose signature a conversion may still have to change.
bool hasOpenSignature(const Op &op);
/// The op's name; but a function is left unconverted for its "signature of @f".
std::string nameInProse(const Op &op);

} // namespace lowerscope
