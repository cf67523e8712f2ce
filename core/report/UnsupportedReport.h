#pragma once

#include "core/probe/Unsupported.h"

namespace lowerscope {

std::string unsupportedJson(const Analysis &analysis, const UnsupportedOps &found);
std::string unsupportedText(const UnsupportedOps &found);

} // namespace lowerscope
