#include "core/trace/StepAssembler.h"

#include "core/ir/SameIr.h"
#include "core/opinfo/Registry.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <algorithm>

#include <utility>

namespace lowerscope {

static bool isPrefix(const Outline::Path &prefix, const Outline::Path &path) {
  return prefix.size() <= path.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

int StepAssembler::Level::place(Run run) {
  // The run comes after everything that happened to its op, to the ops around it and to those in it.
  int after = published - 1;
  for (Outline::Path outer = run.path; !outer.empty();) {
    outer.pop_back();
    if (auto found = reached.find(outer); found != reached.end())
      after = std::max(after, found->second);
  }
  for (auto inner = reached.lower_bound(run.path);
       inner != reached.end() && isPrefix(run.path, inner->first);) {
    after = std::max(after, inner->second);
    inner = reached.erase(inner);
  }

  auto slot = std::find_if(passes.begin() + (after + 1), passes.end(), [&](const Slot &candidate) {
    const Run &first = candidate.runs[0];
    return first.pass == run.pass && first.options == run.options && first.path.size() == run.path.size();
  });
  int index = slot - passes.begin();
  if (slot == passes.end()) {
    // An op's first pass may as well come last. That keeps the order in which the passes ran.
    index = after < published ? passes.size() : after + 1;
    if (index < passes.size())
      for (auto &[path, position] : reached)
        position += position >= index;
    passes.emplace(passes.begin() + index);
  }
  reached[run.path] = index;
  passes[index].runs.push_back(std::move(run));
  return index;
}

StepAssembler::StepAssembler(Trace &trace, int stage, IrTextPtr base, Publish when)
    : trace(trace), stage(stage), finder(base), published(std::move(base)), when(when) {}

void StepAssembler::plan(std::vector<PlannedPass> passes, bool areNested) {
  nested = areNested ? passes : std::vector<PlannedPass>();
  std::erase_if(trace.notRun, [&](const PlannedPass &pass) { return pass.stage == stage; });
  for (PlannedPass &pass : passes)
    pass.stage = stage;
  trace.notRun.insert(std::ranges::lower_bound(trace.notRun, stage, {}, &PlannedPass::stage), passes.begin(),
                      passes.end());
}

void StepAssembler::add(Diagnostic diagnostic) {
  diagnostic.order = diagnosticsSeen++;
  unplaced.push_back(std::move(diagnostic));
}

void StepAssembler::add(const Dump &dump) {
  std::string_view body = dump.body;
  bool onlyNamesOp = dump.isBefore && (running.empty() || !contains(trim(body), "\n"));
  add(dump, onlyNamesOp ? verbatim(concat(takeLine(body), '\n'))
                        : std::make_shared<const IrText>(normalizePrinted(body, locations)));
}

void StepAssembler::add(const Dump &dump, IrTextPtr op) {
  Run run{.pass = dump.pass, .options = dump.options, .op = readHeading(op->text)};
  if (dump.isBefore && running.size() > limits::nesting)
    throw UserError(concat("Passes run passes more than ", limits::nesting,
                           " deep, which is more than Lowerscope records."));
  if (dump.isBefore && !running.empty())
    creditParent(run.op, op);
  if (!dump.isBefore) {
    // A pass may rename its op, so its name is asked for only where threads have several runs going.
    auto started = std::ranges::find_if(running | std::views::reverse, [&](const Run &other) {
      return other.pass == run.pass && other.op == run.op;
    });
    if (started == running.rend() && !running.empty() && running.back().pass == run.pass)
      started = running.rbegin();
    if (started != running.rend()) {
      run = std::move(*started);
      running.erase(std::next(started).base());
    }
  }
  run.ir = std::move(op);
  run.status = dump.failed ? StepStatus::Failed : StepStatus::Done;
  if (dump.isBefore)
    running.push_back(std::move(run));
  else
    finishRun(std::move(run));
}

void StepAssembler::addShared(const Dump &dump) {
  running.back().isShared = true;
  add(dump);
}

static std::string partOf(const std::string &pass) {
  return pass + " (so far)";
}

bool StepAssembler::isShownAt(const Outline::Path &path, const IrTextPtr &op) {
  return showSameIr(op, std::make_shared<const IrText>(finder.outline.extract(path)));
}

/// A pass may change the IR itself before it runs another. Where a dump shows that, it is a step of its own.
void StepAssembler::creditParent(const OpHeading &op, const IrTextPtr &start) {
  const Run &parent = running.back();
  if (std::ranges::count(start->text, '\n') < 2 ||
      (opInfo(parent.op.name).is(Trait::Function) && parent.op != op))
    return;
  addIfChanged(partOf(parent.pass), start);
}

void StepAssembler::addIfChanged(std::string pass, const IrTextPtr &op) {
  OpHeading heading = readHeading(op->text);
  std::vector<Outline::Path> found = finder.outline.find(heading);
  // Ops with one heading are, below the top, the modules of all the kernels: too many to go through.
  if (!found.empty() && (found.size() == 1 || running.size() == 1) &&
      std::ranges::none_of(found, [&](const Outline::Path &path) { return isShownAt(path, op); }))
    finishRun({.pass = std::move(pass), .ir = op, .op = std::move(heading)});
}

void StepAssembler::finishRun(Run run) {
  run.path = finder.locate(run.pass, run.ir, running.empty() ? std::span(nested) : std::span<PlannedPass>());
  if (run.isShared && !running.empty() && !isShownAt(run.path, run.ir)) {
    run.pass = partOf(running.back().pass);
    run.options.clear();
  }
  if (run.status != StepStatus::Interrupted)
    finder.outline.replace(run.path, run.ir);
  run.anchor = finder.outline.anchorAt(run.path);
  run.diagnostics = std::exchange(unplaced, {});
  sawFailure |= run.status != StepStatus::Done;
  for (Run &outer : running | std::views::reverse) {
    if (!opInfo(outer.op.name).is(Trait::Function) || outer.op == run.op) {
      outer.children.push_back(std::move(run));
      return;
    }
    isInterleaved = true;
  }
  bool completesSlot =
      run.path.empty() || (when == Publish::Early && finder.outline.isLastFunction(run.path));
  int slot = top.place(std::move(run));
  if (completesSlot && !sawFailure)
    publishThrough(slot);
}

void StepAssembler::finish() {
  while (!running.empty()) {
    Run run = std::move(running.back());
    running.pop_back();
    run.status = StepStatus::Interrupted;
    finishRun(std::move(run));
  }
  // Passes after a failure ran on other functions only, which makes no step of the whole module.
  int last = int(top.passes.size()) - 1;
  auto endedWell = [](const Run &run) { return run.status == StepStatus::Done; };
  int lastFailure = last;
  while (lastFailure >= top.published && std::ranges::all_of(top.passes[lastFailure].runs, endedWell))
    --lastFailure;
  publishThrough(lastFailure >= top.published ? lastFailure : last);
  trace.diagnostics.insert(trace.diagnostics.end(), unplaced.begin(), unplaced.end());
  unplaced.clear();
  // Steps regroup them by pass, but the first that was printed is the one that the user saw.
  auto own = std::ranges::find_if(trace.diagnostics, [&](const Diagnostic &one) {
    return one.step != none && trace.steps[one.step].stage == stage;
  });
  std::ranges::stable_sort(own, trace.diagnostics.end(), {}, &Diagnostic::order);
}

std::string_view StepAssembler::runningPass() const {
  return running.empty() ? std::string_view() : running.back().pass;
}

void StepAssembler::publishThrough(int lastSlot) {
  for (; top.published <= lastSlot; ++top.published) {
    size_t first = trace.steps.size();
    matchPlan(trace.steps[publish(top.passes[top.published], int(first) - 1)]);
    for (Step &step : trace.steps | std::views::drop(first) | std::views::reverse)
      if (step.parent != none && step.options.empty())
        step.options = optionsOfChild(trace.steps[step.parent].options, step.pass);
    top.passes[top.published].runs.clear();
  }
}

int StepAssembler::publish(Slot &slot, int before) {
  Level level;
  for (Run &run : slot.runs)
    for (Run &child : run.children)
      level.place(std::move(child));
  std::vector<int> children;
  children.reserve(level.passes.size());
  for (Slot &child : level.passes)
    children.push_back(publish(child, children.empty() ? before : children.back()));

  if (trace.steps.size() >= limits::steps)
    throw UserError(
        concat("The run has more than ", limits::steps, " steps, which is more than Lowerscope records."));
  Step step{.number = int(trace.steps.size()),
            .stage = stage,
            .before = before,
            .pass = slot.runs[0].pass,
            .options = slot.runs[0].options};
  for (Run &run : slot.runs) {
    // Child steps are regrouped by pass, so in a garbled log one may come before the step that makes its op.
    if (run.status != StepStatus::Interrupted && published.canReplace(run.path) &&
        !published.shows(run.path, *run.ir)) {
      published.replace(run.path, run.ir);
      rendered = nullptr;
    }
    aliasNames = run.ir->aliasNames ? run.ir->aliasNames : aliasNames;
    run.ir = nullptr;
    step.status = std::max(step.status, run.status);
    if (std::ranges::find(step.anchors, run.anchor) == step.anchors.end())
      step.anchors.push_back(run.anchor);
    for (Diagnostic &diagnostic : run.diagnostics) {
      diagnostic.step = step.number;
      diagnostic.symbol = run.op.symbol;
      trace.diagnostics.push_back(std::move(diagnostic));
    }
  }
  for (int child : children)
    trace.steps[child].parent = step.number;

  IrTextPtr module = rendered;
  if (!module) {
    auto fresh = std::make_shared<IrText>(published.render());
    fresh->aliasNames = aliasNames;
    module = std::move(fresh);
  }
  const Step &previous = trace.steps[before], &latest = trace.steps.back();
  step.changed = !showSameIr(module, previous.ir);
  if (const Step &twin = step.changed ? latest : previous; !step.changed || module->text == twin.ir->text) {
    step.ir = twin.ir;
    step.counts = twin.counts;
  } else {
    step.ir = std::move(module);
    step.counts = counter.count(step.ir);
  }
  rendered = step.ir;
  trace.steps.push_back(std::move(step));
  return trace.steps.back().number;
}

void StepAssembler::matchPlan(Step &step) {
  auto named = [&](const PlannedPass &planned) {
    return planned.stage == stage && (planned.name == step.pass || (planned.name.starts_with("unknown<") &&
                                                                    contains(planned.name, step.pass)));
  };
  bool matched = false;
  for (const Anchor &anchor : step.anchors) {
    auto planned = std::ranges::find_if(trace.notRun, [&](const PlannedPass &candidate) {
      return named(candidate) &&
             std::ranges::equal(candidate.anchor, anchor, [&](auto &wanted, auto &actual) {
               return wanted == actual || (wanted == "any" && !matched);
             });
    });
    // Flags such as --cse are nested by the tool itself.
    if (planned == trace.notRun.end() && !matched)
      planned = std::ranges::find_if(trace.notRun, named);
    if (planned == trace.notRun.end())
      continue;
    if (!matched)
      step.options = planned->options;
    if (planned->options != step.options) {
      step.optionsByAnchor.resize(step.anchors.size(), step.options);
      step.optionsByAnchor[&anchor - step.anchors.data()] = planned->options;
    }
    matched = true;
    bool coversAll = std::ranges::count(planned->anchor, "any") > 0;
    trace.notRun.erase(planned);
    if (coversAll)
      return;
  }
}

} // namespace lowerscope
