#include "passes/execute/FindOp.h"

#include "core/execute/Observed.h"
#include "core/graph/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"

namespace lowerscope {
namespace {

using Values = std::vector<Observed::Value>;

std::optional<Observed> observe(const Analysis &analysis, const Routes &routes, int step, const Stage &stage,
                                const Trial &trial, const std::stop_token &stop) {
  std::optional<std::string> generic =
      reprint(routes.textOf(step), stage, {"--mlir-print-op-generic", "--mlir-print-debuginfo"}, stop);
  if (!generic)
    return std::nullopt;
  return Observed(readDraft(*generic, analysis.plainSnapshot(step).get()), trial.signature.entry);
}

ValueId inStep(const Snapshot &snapshot, const Observed::Value &value) {
  return value.source == none || value.result >= snapshot.results(value.source).size()
             ? none
             : snapshot.ops[value.source].results.begin + value.result;
}

/// An op that stayed as it was gives a wrong value only if it is handed one, unless that value is a buffer.
std::pair<Values, Values> pairValues(const StepDiff &diff, const Values &earlier, const Values &later) {
  // A function that is called twice has each of its values twice.
  std::multimap<ValueId, const Observed::Value *> successors;
  for (const Observed::Value &value : later)
    if (ValueId now = inStep(*diff.after, value); now != none && diff.formerValue[now] != none)
      successors.emplace(diff.formerValue[now], &value);
  std::pair<Values, Values> pairs;
  for (const Observed::Value &value : earlier) {
    auto [match, end] = successors.equal_range(inStep(*diff.before, value));
    if (match == end || (diff.changeOfBefore[value.source] == none && value.port.kind != Port::Buffer))
      continue;
    pairs.first.push_back(value);
    pairs.second.push_back(*match->second);
    successors.erase(match);
  }
  return pairs;
}

/// How many of the values, from `first` on, can be held at once.
size_t batchSize(const Values &values, size_t first) {
  constexpr int64_t mostBytes = 128 << 20, guessedElements = 1 << 18;
  size_t count = 0;
  for (int64_t bytes = 0; first + count < values.size() && bytes < mostBytes; ++count)
    bytes += values[first + count].port.element.bytes *
             elementCount(values[first + count].port.dims).value_or(guessedElements);
  return count;
}

/// Where the step changed one op with all that is in it, that one.
OpId onlyChangedOp(const StepDiff &diff) {
  OpId only = none;
  for (OpId op = 0; op < diff.before->ops.size(); ++op) {
    if (diff.changeOfBefore[op] == none || isAuxiliary(*diff.before, op) ||
        (only != none && diff.before->encloses(only, op)))
      continue;
    OpId function = enclosingFunction(*diff.before, op), outer = op;
    if (function == none || function == op)
      continue;
    while (diff.before->ops[outer].parent != function)
      outer = diff.before->ops[outer].parent;
    if (only != none)
      return none;
    only = outer;
  }
  // A loop is made anew whenever anything in it changes. The op that vanished from it says more.
  for (OpId inner = only + 1; only != none && inner < diff.before->ops[only].end; ++inner)
    if (const Op &op = diff.before->ops[inner]; op.results.size() > 0 && diff.changeOfBefore[inner] != none &&
                                                !isAuxiliary(*diff.before, inner) &&
                                                std::ranges::count(diff.after->ops, op.name, &Op::name) <
                                                    std::ranges::count(diff.before->ops, op.name, &Op::name))
      return inner;
  return only;
}

} // namespace

void findWrongOp(const Analysis &analysis, const Routes &routes, const Trial &trial, Route soundRoute,
                 Diagnosis &diagnosis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  StepDiffPtr diff = analysis.diff(diagnosis.step, stop);
  Stage stage = trace.isTrusted ? trace.recipe.stages[trace.steps[diff->to].stage] : Stage();
  std::optional<Observed> before = observe(analysis, routes, diff->from, stage, trial, stop),
                          after = observe(analysis, routes, diff->to, stage, trial, stop);
  auto valuesOf = [&](const Observed &program, const Values &all, size_t first, size_t count, Route route) {
    auto [text, asking] = program.returning({all.begin() + first, all.begin() + first + count}, trial);
    ProgramRun run;
    routes.run(text, stage, route, asking, &run, false);
    return std::move(run.outputs);
  };
  if (before && after) {
    auto [earlier, later] = pairValues(*diff, before->values(), after->values());
    if (soundRoute == Route::Iree)
      for (size_t i = earlier.size(); i-- > 0;)
        if (earlier[i].port.kind != Port::Tensor)
          for (Values *side : {&earlier, &later})
            side->erase(side->begin() + i);
    for (size_t first = 0, count = 0; (count = batchSize(earlier, first)) > 0; first += count) {
      std::vector<Array> right = valuesOf(*before, earlier, first, count, soundRoute),
                         wrong = valuesOf(*after, later, first, count, Route::Plain);
      if (right.empty() || wrong.empty())
        break;
      for (size_t i = 0; i < count; ++i) {
        if (right[i].shape.size() != wrong[i].shape.size() && right[i].size() == wrong[i].size())
          wrong[i].shape = right[i].shape;
        std::optional<Mismatch> found = findMismatch("", right[i], wrong[i], trial.tolerance);
        if (!found)
          continue;
        const Observed::Value &value = earlier[first + i];
        diagnosis.op = {diff->from, value.source};
        diagnosis.opReason =
            concat("Of the values on both sides of the pass, the first that differs is ",
                   diff->before->values[inStep(*diff->before, value)].name, " of ",
                   diff->before->ops[value.source].name,
                   found->isOfShape() ? concat(": it was ", shapeText(found->expected.shape), ", and is ",
                                               shapeText(found->actual.shape))
                                      : concat(": ", indexText(found->expected.shape, found->first), " was ",
                                               found->expected.textAt(found->first), ", and is ",
                                               found->actual.textAt(found->first)),
                   '.');
        return;
      }
    }
  }
  diagnosis.op = {diff->from, onlyChangedOp(*diff)};
  diagnosis.opReason =
      diagnosis.op
          ? "The op is inferred: no value outside loops and branches was seen to differ, but the pass "
            "changed nothing else."
          : "No op is named: no value that lineage pairs, outside loops and branches, was seen to differ.";
}

} // namespace lowerscope
