// A pass may change the IR before it runs another. A dump after that child then shows the work of both, and
// this decides how a recording keeps them apart.
#pragma once

#include "core/trace/DumpLog.h"
#include "passes/driver/PassRun.h"

#include <set>

namespace lowerscope {

/// It follows the dumps of one run, in their order.
class ChildPasses {
public:
  ChildPasses(const Tool &tool, const PassRun &run) : tool(tool), run(run) {}

  /// Notes the dump before a pass. `parent` is empty at the top. False if the run must start again, with
  /// `starts` as this has left it.
  bool start(const Dump &dump, std::string_view parent, PassRun::Starts &starts);
  /// Notes the dump after a pass. True if a change in it may be the parent's.
  bool end(const Dump &dump);

private:
  const Tool &tool;
  const PassRun &run;
  std::set<std::string> visited; ///< The functions that a listed child has run on, under this parent.
  bool mayShowParent = false;
};

} // namespace lowerscope
