// Words a report and a diff for a terminal.
#pragma once

#include "core/explain/Findings.h"

/// What the commands print for people.
namespace lowerscope {

/// Such as "Failed in step 3 of 5".
std::string describeOutcome(const Trace &trace);

std::string reportText(const Analysis &analysis, const Report &report);
std::string diffText(const StepDiff &diff);

/// One sentence on the parts of the command that were not run. Empty where there are none.
std::string describeLeftOut(const Trace &trace);

} // namespace lowerscope
