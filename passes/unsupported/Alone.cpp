#include "passes/unsupported/Alone.h"

#include "core/analysis/Selector.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/probe/PassProbe.h"
#include "passes/replay/Rerunnable.h"
#include "passes/unsupported/FindUnsupported.h"

namespace lowerscope {

static OpAlone runOf(const Trace &trace, int stage, const std::string &name, const std::string &generic,
                     const std::stop_token &stop) {
  std::vector<Stage> stages(trace.recipe.stages.begin() + stage, trace.recipe.stages.end());
  std::string text = reprint(generic, stages[0], {}, stop).value_or(generic);
  return {name, recipeOfText(text, std::move(stages), replaceAll(name, "/", "_") + ".mlir")};
}

OpAlone aloneOfRow(const Trace &trace, const UnsupportedOps &found, const UnsupportedOp &op,
                   const UnsupportedUse &use, const std::stop_token &stop) {
  return runOf(trace, found.stage, op.name, use.alone, stop);
}

OpAlone chooseAlone(const Analysis &analysis, std::string_view selector, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  UnsupportedOps found = findUnsupported(analysis, stop);
  if (auto [op, use] = found.row(selector); op)
    return aloneOfRow(trace, found, *op, *use, stop);
  std::string name(selector.substr(0, selector.find('#')));
  auto next = std::ranges::find_if(trace.steps, [&](const Step &step) {
    return step.number > 0 && step.parent == none && !step.isInput() &&
           std::ranges::count(analysis.plainSnapshot(step.before)->ops, name, &Op::name) > 0;
  });
  if (next == trace.steps.end())
    throw UserError(
        concat("No pass is given an op '", name, "'.",
               found.ops.empty()
                   ? ""
                   : concat(" Those that cannot be lowered are: ",
                            join(found.ops | std::views::transform(&UnsupportedOp::name), ", "), '.')));
  requireRerunnable(trace, next->number, "To try an op alone, the compiler is run");
  std::optional<Probe> probe =
      PassProbe(trace, *next, selectByIdOrName(analysis, next->before, selector)[0], stop).alone();
  if (!probe)
    throw UserError(concat("A ", name, " means nothing by itself. Choose an op that computes something."));
  return runOf(trace, next->stage, name, probe->textFor(name), stop);
}

} // namespace lowerscope
