// Words an op's history for `lowerscope history`, as text and as JSON.
#pragma once

#include "core/analysis/OpHistory.h"
#include "core/source/ModelSource.h"

namespace lowerscope {

/// What `lowerscope history` prints.
std::string historyJson(const Analysis &analysis, const OpHistory &history, const std::stop_token &stop);
/// It quotes the model's lines where they are found under `roots`.
std::string historyText(const Analysis &analysis, const OpHistory &history, const SourceRoots &roots);

} // namespace lowerscope
