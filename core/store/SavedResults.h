// Reads and writes the part of a saved trace that holds the results of running its steps.
#pragma once

#include "core/execute/Execution.h"

namespace lowerscope {

/// The part `results` of a saved trace.
std::string writeResults(const Execution &execution);
/// Null for a part that does not fit the trace.
std::shared_ptr<const Execution> readResults(std::string_view part, const Trace &trace);

} // namespace lowerscope
