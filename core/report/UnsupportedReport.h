// Words the list of unsupported ops, as text and as JSON.
#pragma once

#include "core/unsupported/Unsupported.h"

namespace lowerscope {

std::string unsupportedJson(const Analysis &analysis, const UnsupportedOps &found);
std::string unsupportedText(const UnsupportedOps &found);

} // namespace lowerscope
