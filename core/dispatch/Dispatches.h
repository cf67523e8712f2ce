// Lists the kernels of a run, with what went into each and how it was compiled. In a run that has no kernels,
// every function is one.
#pragma once

#include "core/analysis/Ancestry.h"

namespace lowerscope {

/// One level of tiling, such as `distribution`.
struct Tiling {
  std::string level;
  std::string sizes; ///< As they are printed, such as `[1, 4, 0]`.
};

struct Dispatch {
  std::string name;        ///< Its last, without the `@`.
  std::vector<Span> lines; ///< By step. Empty where the step does not have it.
  std::vector<int> steps;  ///< Those that made or changed it.

  /// The kernels that were equal to it and were dropped for it: the last step that has each, and its first
  /// line there.
  std::vector<std::pair<int, int>> twins;

  /// Its work as the compiler took it up: the last step before it was tiled, or else its first.
  int formedStep = 0;
  std::vector<Origin> origins;   ///< The ops of the input that it computes, in their order.
  std::vector<Tiling> tileSizes; ///< Of the op that leads its tiling.
  int tiledStep = none;
  std::vector<std::string> vectorTypes; ///< As vectorization made them, the largest first.
  std::optional<int64_t> stackBytes;    ///< Nothing where a size is dynamic, or it never had buffers.

  bool isIn(int step) const { return step < lines.size() && lines[step].size() > 0; }
  /// Its function in a snapshot of that step, or none.
  OpId functionIn(const Snapshot &snapshot, int step) const;
};

/// Only their names, lines and steps, which is quick.
std::vector<Dispatch> locateDispatches(const Trace &trace, const std::stop_token &stop);

std::vector<Dispatch> findDispatches(const Analysis &analysis, const std::stop_token &stop);

/// The op that a function is built around: the first that computes, or else its most telling one.
OpId leadingOpOf(const Snapshot &snapshot, OpId function);

/// The one that has this line of a step, or null.
const Dispatch *dispatchAt(const std::vector<Dispatch> &dispatches, int step, int line);

} // namespace lowerscope
