// Aligns two sequences in time that is near linear, which may miss the very best alignment.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace lowerscope {

/// Positions in `values` of a longest strictly increasing subsequence.
std::vector<int> longestIncreasing(std::span<const int> values);

/// Pairs of positions, increasing on both sides, at which `a` and `b` hold equal keys. Keys that are
/// unique on both sides are paired first. Small gaps between them get their longest common
/// subsequence, and large ones a greedy match, so the time stays near linear.
std::vector<std::pair<int, int>> alignSequences(std::span<const uint64_t> a, std::span<const uint64_t> b);

} // namespace lowerscope
