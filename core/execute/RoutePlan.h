// How IR gets from a dialect that `lowerscope-run` does not know to those that it does. A dialect file's
// `route` is enough for one attempt. A dialect that needs a choice among several registers a planner.
#pragma once

#include "core/execute/ExecutionSpec.h"
#include "core/opinfo/OpInfo.h"

namespace lowerscope {

struct RouteAttempt {
  std::string pipeline;
  bool hasBarriers = false;
  bool hasWeights = false; ///< Some conversions read a constant's data.
};

struct RoutePlanner {
  std::string_view name;
  /// To be tried in turn. None where the dialect has no such route for this IR.
  std::vector<RouteAttempt> (*plan)(std::string_view ir, Route route);
};

/// The dialect in the IR that another tool than the runner must lower, or null.
const DialectInfo *foreignDialectOf(std::string_view ir);
std::vector<RouteAttempt> planRoute(const DialectInfo &dialect, std::string_view ir, Route route);
/// The dialect in the IR whose lowering takes other paths for static sizes, or null.
const DialectInfo *shapeSensitiveDialectOf(std::string_view ir);
/// Whether the IR has ops that say what to compute, and leave the formula to their lowerings.
bool isHighLevel(std::string_view ir);

/// The pipelines of `lowerscope-run`: by stage, and then by the dialect that they take away.
std::map<std::string, std::string> runnerPipelines();
/// Whether a reference lowering has this pass.
bool isInReferenceLowering(std::string_view pass);

} // namespace lowerscope
