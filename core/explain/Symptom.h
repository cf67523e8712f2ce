// Places a compiler's diagnostic at its step, op and line, and asks the explainers about that op.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// Where a diagnostic shows: its step, op, line and origin, with the compiler's words as the headline.
Finding locateSymptom(const Analysis &analysis, const Diagnostic &diagnostic, const std::stop_token &stop);

/// Replaces those words by an explainer's, if one knows what is wrong with the op.
void explainSymptom(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                    const std::stop_token &stop);

/// The first step that did not end well, or else the last.
int failedOrLastStep(const Trace &trace);

} // namespace lowerscope
