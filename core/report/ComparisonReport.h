// Words a comparison of two runs, as text and as JSON.
#pragma once

#include "core/compare/Comparison.h"

namespace lowerscope {

std::string comparisonText(const Comparison &runs, const std::stop_token &stop);
std::string comparisonJson(const Comparison &runs, const std::stop_token &stop);

/// Such as "mlir-opt-15 on in.mlir".
std::string describeRecording(const Trace &trace);

} // namespace lowerscope
