// Explains why a tool would not start a pipeline.
#pragma once

#include "passes/driver/Tool.h"

namespace lowerscope {

/// Why a tool would not run a pipeline or take a flag, and the next move, from what it printed.
std::string explainRefusal(const Tool &tool, std::string_view output, const std::stop_token &stop,
                           std::string_view repair = {});

} // namespace lowerscope
