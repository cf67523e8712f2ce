// Reads a structured op as loops over its operands. It never throws, however inconsistent the op is.
#pragma once

#include "core/ir/AffineMap.h"
#include "core/ir/Snapshot.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// A linalg op as loops over operands, however inconsistent.
struct LoopNest {
  std::vector<Type> operands;
  std::vector<AffineMap> maps;
  int loops = 0;
  int outputs = 0;
  bool hasWrittenMaps = false; ///< Otherwise they follow from the op's name, and cannot be edited.

  /// Whether the operand has a map with one result for each of its dimensions.
  bool isIndexed(int operand) const;
  /// The size that the operand gives the loop. Nothing where no dimension is indexed by it alone.
  std::optional<Dim> sizeAlong(int operand, int loop) const;
  /// For each loop the static size that most operands give it, or dynamic. `except` is left out.
  std::vector<int64_t> loopSizes(int except = none) const;
};

/// Nothing for an op without indexing maps, or whose operand types are not all known.
std::optional<LoopNest> readLoopNest(const Snapshot &snapshot, OpId op);

/// Whether the op spells out its iterators, and one is a reduction.
bool statesReduction(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
