// Reduces a finding's input and pipeline with the real compiler. A stop gives the best result so far.
#pragma once

#include "core/explain/Findings.h"
#include "core/reduce/Reducer.h"
#include "core/report/ReductionReport.h"
#include "core/reproducer/Reproducer.h"
#include "passes/driver/Process.h"

namespace lowerscope {

struct ReduceOptions {
  std::optional<Seconds> passTimeout;
  std::string script; ///< Judges in place of the finding.
  std::function<void(const ReductionProgress &)> onProgress;
  bool toDispatch = false; ///< It starts from the one dispatch that fails, and not from the model.
};

/// What records the result, with `name` as its file.
Recipe recipeOf(const ReducedCase &reduced, const std::string &name);
/// The user's limit; or, without one, one that keeps a hang from being recorded for ever.
std::optional<Seconds> passTimeoutFor(const ReducedCase &reduced, std::optional<Seconds> usersLimit);

/// Whether the finding is about what a compiler did to valid IR, and not about the recording.
bool mayBeReduced(const Trace &trace, const Finding &finding);

/// Whether it shows within a dispatch of a whole compiler, which can then be compiled by itself.
bool mayBeReducedToDispatch(const Trace &trace, const Finding &finding);

/// Those, and every error: an input that the tool refuses can still be sent to someone.
bool mayBeExported(const Trace &trace, const Finding &finding);

/// `finding` may be null only with a script. A stop returns the best so far, and throws Cancelled only
/// before there is any. Throws UserError.
ReducedCase reduceFinding(const Analysis &analysis, const Report &report, const Finding *finding,
                          const ReduceOptions &options, const std::stop_token &stop);

} // namespace lowerscope
