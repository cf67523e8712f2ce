// Cuts a run of new ops into one segment for each op that vanished there. The search is linear in the number
// of ops.
#pragma once

#include "core/diff/LinkBuilder.h"
#include <memory>

namespace lowerscope {

/// The block argument that `op` packs into an aggregate, as a lowered signature needs it; or none.
ValueId packedArgument(const Snapshot &snapshot, OpId op);

/// A rewrite puts its new ops where the old op stood. So between two ops that stayed, the new ops are
/// runs, one for each vanished op and in the same order. This finds where the runs end.
///
/// A run is the likelier, the better it fits its op's dataflow: it reads what stands for that op's
/// operands, and all that later ops read of it is a value of that op's type.
class Segmenter {
public:
  explicit Segmenter(const LinkBuilder &linker);
  ~Segmenter();

  /// For each of `fresh`, the op of `vanished` that it was made from, or none. Both lists hold siblings
  /// in order, without constants and materializations. Call it for each stretch in the order of the text.
  std::vector<OpId> assign(std::span<const OpId> vanished, std::span<const OpId> fresh);

private:
  class Search;
  std::unique_ptr<Search> search;
};

} // namespace lowerscope
