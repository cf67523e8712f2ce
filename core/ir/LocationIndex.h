// Finds the ops of one step that a location in a later step names. Passes copy, fuse and wrap locations, so a
// later one is taken apart until its pieces are known. It is safe from any thread.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

class LocationIndex {
public:
  /// The snapshot must outlive it.
  explicit LocationIndex(const Snapshot &snapshot);

  /// The ops that share one piece of a location, in the order of the text.
  using Holders = std::vector<OpId>;

  struct Named {
    std::vector<const Holders *> sources; ///< None where the step has no piece of the location.
    std::vector<const Holders *> callers; ///< The calls that it was inlined at.
  };

  Named resolve(std::string_view location) const;

private:
  void add(std::string_view location, OpId op, int depth);
  void resolveInto(std::string_view location, Named &named, bool isCaller, int depth) const;

  std::unordered_map<std::string_view, Holders> holders;
};

} // namespace lowerscope
