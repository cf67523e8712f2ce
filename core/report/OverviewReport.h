// Words the results of a search and the chart of a run, as text and as JSON.
#pragma once

#include "core/analysis/Search.h"

namespace lowerscope {

/// By step: the seconds that its pass takes, where that was measured.
using PassTimes = std::map<int, double>;

/// Such as "12 ms".
std::string durationText(double seconds);
/// Every dialect of the trace, the one that has most ops in any step first.
std::vector<std::string> dialectsOf(const Trace &trace);

std::string chartText(const Trace &trace, const PassTimes &times);
std::string chartJson(const Trace &trace, const PassTimes &times);

/// Such as "First in step 3, tosa-to-linalg; last in step 9."
std::string describeMatches(const Trace &trace, const std::vector<StepMatches> &found);
std::string searchText(const Analysis &analysis, const std::vector<StepMatches> &found);
std::string searchJson(const Analysis &analysis, const std::vector<StepMatches> &found);

} // namespace lowerscope
