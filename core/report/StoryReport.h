#pragma once

#include "core/analysis/Story.h"
#include "core/source/ModelSource.h"

namespace lowerscope {

/// What `lowerscope history` prints.
std::string storyJson(const Analysis &analysis, const Story &story, const std::stop_token &stop);
/// It quotes the model's lines where they are found under `roots`.
std::string storyText(const Analysis &analysis, const Story &story, const SourceRoots &roots);

} // namespace lowerscope
