#include "core/execute/RoutePlan.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"
#include "core/trace/Pipeline.h"

namespace lowerscope {

const DialectInfo *foreignDialectOf(std::string_view ir) {
  const DialectInfo *found = nullptr;
  // One that has passes of its own takes with it those that only share its planner.
  for (const DialectInfo *dialect : describedDialects())
    if (const std::optional<DialectRoute> &route = dialect->route;
        route && !route->isInRunner && (!found || !route->passes.empty()) && dialect->occursIn(ir))
      found = dialect;
  return found;
}

std::vector<RouteAttempt> planRoute(const DialectInfo &dialect, std::string_view ir, Route route) {
  DialectRoute own = dialect.route.value_or(DialectRoute());
  if (const RoutePlanner *planner = Registered<RoutePlanner>::find(own.planner))
    return planner->plan(ir, route);
  if (route == Route::OtherBackend)
    return {};
  std::vector<RouteAttempt> attempts{{own.passes}};
  if (own.hasBarriers && route == Route::Plain)
    attempts.insert(attempts.begin(), {own.passes, true});
  return attempts;
}

const DialectInfo *shapeSensitiveDialectOf(std::string_view ir) {
  for (const DialectInfo *dialect : describedDialects())
    if (const std::optional<DialectRoute> &route = dialect->route;
        route && !route->staticShapes.empty() &&
        std::ranges::any_of(route->staticMarks, [&](const std::string &mark) { return contains(ir, mark); }))
      return dialect;
  return nullptr;
}

bool isHighLevel(std::string_view ir) {
  return std::ranges::any_of(describedDialects(), [&](const DialectInfo *dialect) {
    return dialect->isHighLevel && dialect->occursIn(ir);
  });
}

std::map<std::string, std::string> runnerPipelines() {
  std::map<std::string, std::string> pipelines;
  for (const char *stage : {"checkable", "buffers", "loops", "final"})
    pipelines[stage] = join(routeNamed(stage), ",");
  for (const DialectInfo *dialect : describedDialects())
    if (const std::optional<DialectRoute> &route = dialect->route;
        route && route->isInRunner && isDescribedByUsersOwn(dialect->name))
      pipelines.emplace(dialect->name, route->passes);
  return pipelines;
}

bool isInReferenceLowering(std::string_view pass) {
  auto has = [&](const std::string &pipeline) {
    return std::ranges::count(listPrintedPasses(pipeline), pass, &PlannedPass::name) > 0;
  };
  std::map<std::string, std::string> pipelines = runnerPipelines();
  return std::ranges::any_of(pipelines | std::views::values, has) ||
         std::ranges::any_of(describedDialects(), [&](const DialectInfo *dialect) {
           return dialect->route && has(dialect->route->passes);
         });
}

} // namespace lowerscope
