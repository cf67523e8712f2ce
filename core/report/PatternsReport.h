// Words what `lowerscope patterns` found, as text and as JSON.
#pragma once

#include "core/patterns/Definitions.h"
#include "core/patterns/PassInside.h"

namespace lowerscope {

/// What `lowerscope patterns` prints.
std::string patternsJson(const Analysis &analysis, const PassInside &inside, const Definitions &definitions);
std::string patternsText(const Analysis &analysis, const PassInside &inside, const Definitions &definitions);

} // namespace lowerscope
