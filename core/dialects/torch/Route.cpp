// The attempts to lower torch IR for a run, from any point of torch-mlir's pipelines.
#include "core/execute/Instrumentation.h"
#include "core/execute/RoutePlan.h"
#include "core/opinfo/Registry.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::vector<RouteAttempt> plan(std::string_view ir, Route route) {
  DialectRoute own = dialectInfo("torch").route.value_or(DialectRoute());
  bool isTosa = route == Route::OtherBackend;
  // TOSA has no unsigned integers, and the backend takes them for signed ones.
  if (isTosa && (!contains(ir, "!torch.") || contains(ir, "],ui")))
    return {};
  auto pipeline = [&](const std::string &prelude, const std::string &tidy) {
    std::vector<std::string> parts{prelude,
                                   tidy == "cse" ? "" : tidy,
                                   isTosa ? own.parts["otherBackend"] : own.passes,
                                   tidy,
                                   own.parts["signatures"],
                                   tidy,
                                   own.parts["finalize"],
                                   isTosa ? "" : own.parts["toLoops"]};
    std::erase(parts, "");
    return join(parts, ",");
  };

  // Each attempt shares more of torch-mlir's folds with the pipeline than the one before.
  std::vector<RouteAttempt> attempts;
  if (route == Route::Plain && contains(ir, "torch.aten."))
    attempts = {{pipeline("", "cse"), true}, {pipeline(own.parts["decompose"], "cse"), true}};
  bool isConverting = containsAny(ir, {"torch_c.from_", "torch_c.to_i"}) ||
                      (contains(ir, "torch_c.") && !contains(ir, watchOp)) || !contains(ir, "!torch.");
  std::string prelude = isConverting ? "" : own.parts[contains(ir, "\"onnx.") ? "fromOnnx" : "fromExport"];
  // canonicalize gives casts the locations of other ops, so it comes second.
  attempts.insert(attempts.end(), {{pipeline(prelude, "cse")},
                                   {pipeline(prelude, "canonicalize")},
                                   {.pipeline = pipeline(prelude, "canonicalize"), .hasWeights = true}});
  return attempts;
}

const Registered<RoutePlanner> planner({"torch", plan});

} // namespace
} // namespace lowerscope
