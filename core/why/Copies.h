// Says why bufferization made a copy or an allocation, from its own analysis where that could be had.
#pragma once

#include "core/dialects/bufferization/Marks.h"
#include "core/why/Why.h"

namespace lowerscope {

/// What a step's pass decides for the step before. Nothing where the pass cannot be asked.
using AskBufferization = std::function<std::optional<bufferization::Decisions>(int step)>;

/// For a copy or an allocation of a buffer, and for an op on tensors that has a part in one. `bufferizes`
/// tells the steps that can be asked.
std::vector<Reason> explainCopies(const Question &question,
                                  const std::function<bool(const Step &)> &bufferizes,
                                  const AskBufferization &ask);

} // namespace lowerscope
