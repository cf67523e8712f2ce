// Makes reproducers. Each function gives the smallest ready-made one that is seen to do what the recording
// did; or, if none does, the first, marked as not verified. Weights and absolute paths stay only where that
// takes them. A hang is given `hangLimit`. Each function throws UserError.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"
#include "passes/replay/ReplayPoint.h"
#include "passes/reproducer/Judge.h"

namespace lowerscope {

/// The IR before a step with its one pass, or else with the pass that ran it, or else the whole run.
Reproducer makeReproducer(const Trace &trace, int step, std::optional<Seconds> hangLimit,
                          const std::stop_token &stop);

/// The same from before the finding's cause, so that the guilty pass is in it.
Reproducer reproduceFinding(const Analysis &analysis, const Report &report, const Finding &finding,
                            std::optional<Seconds> hangLimit, const std::stop_token &stop);

/// The whole input with all stages. `finding` may be null.
Reproducer reproduceRun(const Analysis &analysis, const Report &report, const Finding *finding,
                        std::optional<Seconds> hangLimit, const std::stop_token &stop);

/// All but the IR and the verdict. `finding` may be null.
Reproducer describeRun(const Trace &trace, int step, const Finding *finding, std::vector<Stage> stages,
                       const std::stop_token &stop);

std::vector<ReplayPoint> replayPointsOf(const Trace &trace, const Finding &finding,
                                        const std::stop_token &stop);
std::unique_ptr<Judge> judgeOf(const Analysis &analysis, const Report &report, const Finding &finding,
                               std::optional<Seconds> hangLimit);

/// Runs some text with the reproducer's stages, keeps what they print in the reproducer, and says whether
/// they ended as the step did.
bool endsAsStep(const Trace &trace, int step, Reproducer &reproducer, std::string_view text,
                std::optional<Seconds> hangLimit, const std::stop_token &stop);

} // namespace lowerscope
