// Tells which op of the module each dump shows.
#pragma once

#include "core/trace/DumpLog.h"
#include "core/trace/Outline.h"
#include <span>

namespace lowerscope {

/// Follows the module through its dumps, and tells which op each dump shows. A dump names only the
/// op's kind and symbol, and nested modules often share both. Then the op's location
/// decides, and failing that its content and the order of the dumps.
class AnchorFinder {
public:
  explicit AnchorFinder(IrTextPtr module) : outline(std::move(module)) {}

  /// Where the op is. One that the module does not hold yet is added to it.
  /// Of several that it may be, one that `planned` has the pass run on is preferred.
  Outline::Path locate(const std::string &pass, const IrTextPtr &op, std::span<const PlannedPass> planned);

  /// The module with every dump so far in it. The caller splices them in.
  Outline outline;

private:
  Outline::Path choose(const std::string &pass, const IrText &op,
                       const std::vector<Outline::Path> &candidates);

  std::optional<Outline::Path> previous;
  std::string firstPassOnPrevious, previousPass;
};

} // namespace lowerscope
