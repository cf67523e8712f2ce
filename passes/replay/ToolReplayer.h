// Answers analysis by running single passes of a trace's own tools again.
#pragma once

#include "core/analysis/Replayer.h"

namespace lowerscope {

/// Asks the tools of the trace's own recipe.
std::shared_ptr<const Replayer> toolReplayer();

} // namespace lowerscope
