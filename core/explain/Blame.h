// Finds the pass and the op that are to blame for a symptom, which may lie several steps earlier.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// For an op that stopped verifying in the finding's step: the op that the pass mishandled, which is often
/// only a neighbour; or an earlier pass, if that op was inconsistent already.
Cause blameInvalidOp(const Analysis &analysis, const Finding &finding, const std::stop_token &stop);

/// For an op that verifies and is inconsistent: the first step in which it was so, which may be the input.
std::optional<Cause> blameHiddenFault(const Analysis &analysis, OpRef op, const std::stop_token &stop);

/// For an error that a pass reports of its own accord: a converter that left the op, or else that pass.
Cause blameRefusal(const Analysis &analysis, const Finding &finding, const std::stop_token &stop);

/// For an op that should be gone by its step: the conversion that left it, or the pass that made it after the
/// last such conversion. Nothing where no pass converts its dialect.
std::optional<Cause> blameSurvivor(const Analysis &analysis, OpRef op, const std::stop_token &stop);

/// Whether the failure is on the op of an earlier fault, or on one next to it.
bool leadsTo(const Analysis &analysis, const Finding &fault, const Finding &failure,
             const std::stop_token &stop);

/// The pass that made the op, or the input.
Cause blameCreator(const Analysis &analysis, OpRef op, const std::stop_token &stop);

} // namespace lowerscope
