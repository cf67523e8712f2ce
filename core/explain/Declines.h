// Says why a pass left an op: which patterns it tried, and which form near to the op it does lower. All of
// it is asked of the compiler.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// The op in another step, where it still has its name. Empty otherwise, and for a step of none.
OpRef sameOpIn(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop);

/// The op that a finding blames a pass for leaving, in the step before that pass. Empty for any other
/// finding.
OpRef declinedOpOf(const Analysis &analysis, const Finding &finding, const std::stop_token &stop);

/// Whole sentences. Empty where the tool could not tell.
std::string describeDecline(const Decline &decline, const Trace &trace, int step, const Op &op);

/// Puts the compiler's answer in the place of the finding's guesses.
void explainDecline(const Analysis &analysis, Finding &finding, const std::stop_token &stop);

/// For an op that no known converter was to take: an earlier pass that tried its patterns on it, and lowers a
/// form near to it.
std::optional<Cause> blameDecliner(const Analysis &analysis, OpRef op, const std::stop_token &stop);

} // namespace lowerscope
