#include "core/trace/Trace.h"

#include "core/ir/Reader.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

OpCounts countOps(const Snapshot &snapshot) {
  std::unordered_map<std::string_view, int> byDialect;
  OpCounts counts;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    if (snapshot.isRoot(op))
      continue;
    ++counts.total;
    ++byDialect[snapshot.ops[op].dialect()];
  }
  for (auto [dialect, count] : byDialect)
    counts.byDialect.emplace(dialect, count);
  return counts;
}

Step inputStep(IrTextPtr ir) {
  OpCounts counts = countOps(*readIr(ir));
  return {.ir = std::move(ir), .counts = std::move(counts)};
}

std::vector<PlannedPass> Step::passes() const {
  std::vector<PlannedPass> all;
  all.reserve(anchors.size());
  for (size_t i = 0; i < anchors.size(); ++i)
    all.push_back({.name = pass,
                   .options = i < optionsByAnchor.size() ? optionsByAnchor[i] : options,
                   .anchor = anchors[i]});
  return listPrintedPasses(pipelineOf(all));
}

int Trace::failedStep() const {
  auto found = std::ranges::find_if(
      steps, [](const Step &step) { return step.status != StepStatus::Done && !step.script; });
  return found == steps.end() ? none : found->number;
}

int Trace::findStep(std::string_view selector) const {
  int last = int(steps.size()) - 1;
  if (selector == "last")
    return last;
  if (selector == "failed") {
    if (failedStep() == none)
      throw UserError("No step failed. Choose a step by its number, by its pass, or with 'last'.");
    return failedStep();
  }
  if (std::optional<int64_t> number = parseInteger(selector)) {
    if (*number < 0 || *number > last)
      throw UserError(concat("There is no step ", selector, ". The steps are 0 to ", last, '.'));
    return *number;
  }
  size_t hash = selector.find('#');
  std::string_view pass = selector.substr(0, hash);
  int64_t wanted = hash == npos ? 1 : parseInteger(selector.substr(hash + 1)).value_or(0);
  int runs = 0;
  for (const Step &step : steps)
    if (step.pass == pass && ++runs == wanted)
      return step.number;
  if (runs > 0)
    throw UserError(concat("There is no step '", selector, "': ", pass, " ran ", counted(runs, "time"), '.'));
  if (std::ranges::count(notRun, pass, &PlannedPass::name) > 0)
    throw UserError(concat(pass, " never ran, so it has no step. The last step is ", last, '.'));
  throw UserError(
      concat("No step is called '", pass, "'. Leave out --step and use 'lowerscope show' to list them."));
}

std::vector<int> Trace::route(int from, int to) const {
  std::vector<int> hops;
  for (; to > from; to = steps[to].before)
    hops.push_back(to);
  if (to != from)
    return {};
  std::ranges::reverse(hops);
  return hops;
}

int Trace::outermost(int step) const {
  while (steps[step].parent != none)
    step = steps[step].parent;
  return step;
}

int Trace::next(int step) const {
  for (int later = step + 1; later < steps.size(); ++later)
    if (steps[later].before == step && steps[later].parent == steps[step].parent)
      return later;
  return none;
}

} // namespace lowerscope
