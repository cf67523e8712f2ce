#include "passes/driver/ChildPasses.h"

#include "core/compilers/Compilers.h"
#include "core/source/LogEvents.h"

#include <utility>

namespace lowerscope {

bool ChildPasses::start(const Dump &dump, std::string_view parent, PassRun::Starts &starts) {
  if (!listedChildrenOf(dump.pass).empty())
    visited.clear();
  // An adaptor only runs other passes. If it ends before another starts, it has done nothing.
  mayShowParent = isListed(dump.pass, &CompilerInfo::adaptors);
  if (parent.empty() || run.printsStartOf(dump.pass) || isListed(parent, &CompilerInfo::adaptors))
    return true;
  OpHeading op = readHeading(dump.body);
  bool isKnownChild = runsNested(parent, dump.pass, !isModule(op));
  // A function's first is from before the parent has touched it.
  if (isKnownChild && !isModule(op) && visited.insert(op.symbol).second)
    return true;
  // Most passes of a whole compiler are children, so their starts would double the cost of its dumps.
  if (!tool.runsPipelines()) {
    mayShowParent |= isKnownChild;
    return true;
  }
  if (isKnownChild && tool.passes.contains(dump.pass))
    std::ranges::copy_if(listedChildrenOf(parent), std::back_inserter(starts.passes),
                         [&](const std::string &pass) { return tool.passes.contains(pass); });
  else
    starts.ofAll = true;
  return false;
}

bool ChildPasses::end(const Dump &dump) {
  return std::exchange(mayShowParent, false) && !dump.failed;
}

} // namespace lowerscope
