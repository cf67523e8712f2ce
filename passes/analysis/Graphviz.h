#pragma once

#include "core/graph/Layout.h"

#include <stop_token>

namespace lowerscope {

/// Runs `dot` as a child, which unlike its library can be stopped and given a time limit.
RunDot graphviz(std::stop_token stop);

} // namespace lowerscope
