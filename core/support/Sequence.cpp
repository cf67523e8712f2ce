#include "core/support/Sequence.h"

#include <algorithm>
#include <unordered_map>

namespace lowerscope {

std::vector<int> longestIncreasing(std::span<const int> values) {
  std::vector<int> tails;
  std::vector<int> previous(values.size(), -1);
  for (int i = 0; i < values.size(); ++i) {
    auto slot = std::ranges::lower_bound(tails, values[i], {}, [&](int at) { return values[at]; });
    if (slot != tails.begin())
      previous[i] = *std::prev(slot);
    if (slot == tails.end())
      tails.push_back(i);
    else
      *slot = i;
  }
  std::vector<int> chain;
  for (int at = tails.empty() ? -1 : tails.back(); at >= 0; at = previous[at])
    chain.push_back(at);
  std::ranges::reverse(chain);
  return chain;
}

namespace {

using Pairs = std::vector<std::pair<int, int>>;

class Aligner {
public:
  Aligner(std::span<const uint64_t> a, std::span<const uint64_t> b) : a(a), b(b) {}

  Pairs run() {
    align({.a0 = 0, .a1 = int(a.size()), .b0 = 0, .b1 = int(b.size())}, 0);
    std::ranges::sort(pairs);
    return std::move(pairs);
  }

private:
  struct Gap {
    int a0, a1, b0, b1;
  };
  static constexpr int64_t exactBudget = 1 << 18;
  static constexpr int maxRounds = 12;

  void align(Gap gap, int round) {
    while (gap.a0 < gap.a1 && gap.b0 < gap.b1 && a[gap.a0] == b[gap.b0])
      pairs.emplace_back(gap.a0++, gap.b0++);
    while (gap.a0 < gap.a1 && gap.b0 < gap.b1 && a[gap.a1 - 1] == b[gap.b1 - 1])
      pairs.emplace_back(--gap.a1, --gap.b1);
    if (gap.a0 == gap.a1 || gap.b0 == gap.b1)
      return;
    if (int64_t(gap.a1 - gap.a0) * (gap.b1 - gap.b0) <= exactBudget)
      return alignExactly(gap);
    Pairs anchors = round < maxRounds ? equallyFrequent(gap) : Pairs();
    if (anchors.empty())
      return alignGreedily(gap);
    for (auto [i, j] : anchors) {
      align({.a0 = gap.a0, .a1 = i, .b0 = gap.b0, .b1 = j}, round + 1);
      pairs.emplace_back(i, j);
      gap.a0 = i + 1;
      gap.b0 = j + 1;
    }
    align(gap, round + 1);
  }

  /// Keys that occur equally often on both sides pair up in order. That covers unique keys, and
  /// models that repeat one layer, where no key is unique.
  Pairs equallyFrequent(Gap gap) const {
    struct Occurrences {
      int inA = 0, used = 0;
      std::vector<int> inB;
    };
    std::unordered_map<uint64_t, Occurrences> keys;
    for (int i = gap.a0; i < gap.a1; ++i)
      ++keys[a[i]].inA;
    for (int j = gap.b0; j < gap.b1; ++j)
      keys[b[j]].inB.push_back(j);
    std::vector<int> is, js;
    for (int i = gap.a0; i < gap.a1; ++i) {
      Occurrences &key = keys[a[i]];
      if (key.inA == key.inB.size()) {
        is.push_back(i);
        js.push_back(key.inB[key.used++]);
      }
    }
    Pairs anchors;
    for (int at : longestIncreasing(js))
      anchors.emplace_back(is[at], js[at]);
    return anchors;
  }

  void alignExactly(Gap gap) {
    int rows = gap.a1 - gap.a0, columns = gap.b1 - gap.b0;
    std::vector<int> table(size_t(rows + 1) * (columns + 1));
    auto length = [&](int i, int j) -> int & { return table[size_t(i) * (columns + 1) + j]; };
    for (int i = rows - 1; i >= 0; --i)
      for (int j = columns - 1; j >= 0; --j)
        length(i, j) = a[gap.a0 + i] == b[gap.b0 + j] ? length(i + 1, j + 1) + 1
                                                      : std::max(length(i + 1, j), length(i, j + 1));
    for (int i = 0, j = 0; i < rows && j < columns;) {
      if (a[gap.a0 + i] == b[gap.b0 + j])
        pairs.emplace_back(gap.a0 + i++, gap.b0 + j++);
      else if (length(i + 1, j) >= length(i, j + 1))
        ++i;
      else
        ++j;
    }
  }

  /// Walks the shorter side, and takes each key's next occurrence on the longer one.
  void alignGreedily(Gap gap) {
    bool swapped = gap.a1 - gap.a0 > gap.b1 - gap.b0;
    auto shorter = swapped ? b : a, longer = swapped ? a : b;
    Gap range = swapped ? Gap{.a0 = gap.b0, .a1 = gap.b1, .b0 = gap.a0, .b1 = gap.a1} : gap;
    std::unordered_map<uint64_t, std::vector<int>> places;
    for (int j = range.b0; j < range.b1; ++j)
      places[longer[j]].push_back(j);
    for (int i = range.a0, next = range.b0; i < range.a1; ++i) {
      const std::vector<int> &candidates = places[shorter[i]];
      auto found = std::ranges::lower_bound(candidates, next);
      if (found == candidates.end())
        continue;
      pairs.push_back(swapped ? std::pair(*found, i) : std::pair(i, *found));
      next = *found + 1;
    }
  }

  std::span<const uint64_t> a, b;
  Pairs pairs;
};

} // namespace

Pairs alignSequences(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  return Aligner(a, b).run();
}

} // namespace lowerscope
