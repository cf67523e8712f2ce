// Has the pieces that the reports for people share.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

using Rows = std::vector<std::vector<std::string>>;
std::string columns(const Rows &rows, std::string_view indent);

/// "linalg.fill, 2 tensor.cast (lines 4-9)", without what is nested in others. There is at least one.
std::string listOps(const Snapshot &snapshot, std::vector<OpId> ops);

/// A line for each frame, the model's own innermost one first.
std::string stackText(const std::vector<SourcePoint> &stack, std::string_view indent);

} // namespace lowerscope
