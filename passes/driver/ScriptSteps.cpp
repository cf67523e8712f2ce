#include "passes/driver/ScriptSteps.h"

#include "core/analysis/Analysis.h"
#include "core/dialects/transform/Script.h"
#include "core/ir/Reader.h"
#include "core/ir/SameIr.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"
#include "core/trace/Outline.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"

namespace lowerscope {
namespace {

using transform::TracedOp;

/// The lines of the ops that a handle printed. An op is known by its name and location, and among the likes
/// of it by the names of its results.
std::vector<int> linesOf(const std::vector<std::string> &printed, const Snapshot &payload) {
  std::multimap<std::pair<std::string_view, std::string_view>, OpId> unclaimed;
  for (OpId op = 0; op < payload.ops.size(); ++op)
    unclaimed.emplace(std::pair(payload.ops[op].name, payload.ops[op].location), op);
  std::vector<int> lines;
  LocationPool locations;
  for (const std::string &line : printed) {
    SnapshotPtr one = readIr(std::make_shared<const IrText>(normalizePrinted(line, locations)));
    if (one->ops.empty())
      continue;
    auto [first, last] = unclaimed.equal_range({one->ops[0].name, one->ops[0].location});
    auto same = std::find_if(first, last, [&](const auto &entry) {
      return std::ranges::equal(payload.results(entry.second), one->results(0), {}, &Value::name,
                                &Value::name);
    });
    same = same == last && first != last && std::next(first) == last ? first : same;
    lines.push_back(same == last ? 0 : payload.ops[same->second].line);
    if (same != last)
      unclaimed.erase(same);
  }
  return lines;
}

class ScriptStepper {
public:
  ScriptStepper(const Trace &trace, const Step &pass, std::optional<Seconds> limit, std::stop_token stop)
      : trace(trace), pass(pass), start(trace.steps[pass.before]), stage(trace.recipe.stages[pass.stage]),
        limit(limit), stop(std::move(stop)) {}

  /// Numbered from the pass's own number on.
  std::vector<Step> run() {
    std::vector<transform::Execution> executions = execute();
    if (executions.empty() || trace.steps.size() + executions.size() > limits::steps)
      return {};
    std::vector<Step> steps;
    SnapshotPtr before = locatedStart();
    for (const transform::Execution &execution : executions) {
      const Step &previous = steps.empty() ? start : steps.back();
      Step step{.number = pass.number + int(steps.size()),
                .stage = pass.stage,
                .parent = pass.number + int(executions.size()),
                .before = previous.number,
                .pass = traced.at(execution.op).name};
      IrTextPtr ir = execution.after ? wholeModule(*execution.after) : pass.ir;
      if (!ir || (!execution.after && &execution != &executions.back()))
        return {};
      SnapshotPtr after = readIr(ir);
      bool isLast = &execution == &executions.back(), isResult = isLast && showSameIr(ir, pass.ir);
      if (isLast && (!isResult || (!execution.after && pass.status == StepStatus::Done)))
        return {};
      step.status = execution.after ? StepStatus::Done : pass.status;
      step.changed = !showSameIr(ir, previous.ir);
      step.ir = !step.changed ? previous.ir : showSameIr(ir, pass.ir) ? pass.ir : relocated(*ir);
      step.counts = countOps(*after);
      step.script = describe(execution, *before, *after);
      steps.push_back(std::move(step));
      before = std::move(after);
    }
    markBreakingOp(steps);
    return steps;
  }

private:
  bool load(const IrTextPtr &text, std::string name) {
    std::optional<std::string> generic =
        reprint(text->text, stage, printFlags({.generic = true, .locations = true}), stop);
    if (generic) {
      sources.push_back(readIr(text));
      names.push_back(std::move(name));
      files.push_back(readMutableModule(*generic, sources.back().get()));
    }
    return generic.has_value();
  }

  std::vector<transform::Execution> execute() {
    ToolPtr tool = probeTool(stage, stop);
    if (!tool->runsPipelines() || !load(start.ir, trace.recipe.input))
      return {};
    std::vector<PlannedPass> passes;
    for (const Step &earlier : std::span(trace.steps).first(pass.number))
      for (const std::string &library :
           earlier.stage == pass.stage ? transform::librariesOf(earlier) : std::vector<std::string>()) {
        passes = earlier.passes();
        if (!load(verbatim(readText(library)), library))
          return {};
      }
    traced = transform::addPrints(files, pass);
    TempFolder folder;
    std::vector<std::string> libraries;
    for (const MutableModule &library : files | std::views::drop(1))
      libraries.push_back(folder.add(concat("library", libraries.size(), ".mlir"), library.text()));
    for (PlannedPass &loading : passes)
      loading.options = transform::optionsForLibraries(libraries);
    std::ranges::copy(pass.passes(), std::back_inserter(passes));

    files[0].keepsLocations = true;
    constexpr Seconds usualLimit{120};
    ProcessResult result =
        runToEnd(tool->command(folder.add("script.mlir", files[0].text()), stage,
                               printFlags({.locations = true, .localScope = true, .oneThread = true},
                                          {tool->pipelineFlag(stage, passes), "-o", "/dev/null"})),
                 stop, limit.value_or(usualLimit));
    // A tool that dies loses the end of what it printed.
    return result.timedOut || result.status.signal != 0 ||
                   result.status.succeeded() != (pass.status == StepStatus::Done)
               ? std::vector<transform::Execution>()
               : transform::readPrints(result.output);
  }

  /// The step before the pass, with the locations that the prints have.
  SnapshotPtr locatedStart() {
    auto located = std::make_shared<IrText>(IrText{.text = start.ir->text});
    located->locations.resize(std::ranges::count(located->text, '\n') + 1);
    walk(files[0].root, [&](const MutableOp &op) {
      if (op.source == none || sources[0]->ops[op.source].registeredName() != op.name)
        return;
      int line = sources[0]->ops[op.source].lastLine;
      located->locations[line - 1] = locations.intern(op.location);
      recordedLocations[op.location] =
          line <= start.ir->locations.size() ? start.ir->locations[line - 1] : nullptr;
    });
    return readIr(located);
  }

  /// With the recording's own locations, so that its ops can be linked with those of other steps.
  IrTextPtr relocated(IrText ir) {
    for (Location &location : ir.locations)
      if (auto found = location ? recordedLocations.find(*location) : recordedLocations.end();
          found != recordedLocations.end() && found->second)
        location = found->second;
      else if (location)
        location = locations.intern(withoutTempFolders(*location));
    return std::make_shared<const IrText>(std::move(ir));
  }

  /// A script prints the op that it was given, which may be a part of the module. Null if that is not plain.
  IrTextPtr wholeModule(const std::string &printed) {
    auto payload = std::make_shared<const IrText>(normalizePrinted(printed, locations));
    if (readHeading(payload->text) == readHeading(start.ir->text))
      return payload;
    Outline outline(start.ir);
    std::vector<Outline::Path> places = outline.find(readHeading(payload->text));
    if (places.size() != 1)
      return nullptr;
    outline.replace(places[0], payload);
    return std::make_shared<const IrText>(outline.render());
  }

  /// The op as the user wrote it. No pass before is taken to add or remove the ops of a script.
  std::pair<const Snapshot *, OpId> writtenOp(const TracedOp &op) {
    const Snapshot &given = *sources[op.file];
    if (op.file > 0 || op.source == none)
      return {&given, op.source};
    input = input ? input : readIr(trace.source);
    auto named = [&](const Snapshot &snapshot) {
      std::vector<OpId> ops;
      for (OpId id = 0; id < snapshot.ops.size(); ++id)
        if (snapshot.ops[id].name == given.ops[op.source].name)
          ops.push_back(id);
      return ops;
    };
    std::vector<OpId> now = named(given), then = named(*input);
    return {input.get(),
            now.size() == then.size() ? then[std::ranges::find(now, op.source) - now.begin()] : none};
  }

  std::shared_ptr<const ScriptOp> describe(const transform::Execution &execution, const Snapshot &before,
                                           const Snapshot &after) {
    const TracedOp &op = traced.at(execution.op);
    auto [file, written] = writtenOp(op);
    ScriptOp script{.where = {names[op.file], written == none ? 0 : file->ops[written].nameLine},
                    .line = op.file == 0 && op.source != none ? sources[0]->ops[op.source].line : 0};
    for (const auto &[index, printed] : execution.operands)
      script.handles.push_back({written != none && index < file->operands(written).size()
                                    ? std::string(file->operands(written)[index].name)
                                    : concat("operand ", index),
                                false, linesOf(printed, before)});
    for (const auto &[index, printed] : execution.results)
      script.handles.push_back({written != none && index < file->results(written).size()
                                    ? std::string(file->results(written)[index].name)
                                    : concat("result ", index),
                                true, linesOf(printed, after)});
    return std::make_shared<const ScriptOp>(std::move(script));
  }

  /// The op from which on the IR does not verify. The printer falls back to generic form for such IR.
  void markBreakingOp(std::vector<Step> &steps) const {
    auto isValid = [](const Step &step) { return !trim(step.ir->text).starts_with('"'); };
    auto firstBroken = std::ranges::find_if(steps | std::views::reverse, isValid).base();
    if (pass.status == StepStatus::Failed && steps.back().status == StepStatus::Done &&
        firstBroken != steps.end())
      firstBroken->status = StepStatus::Failed;
  }

  const Trace &trace;
  const Step &pass, &start;
  const Stage &stage;
  std::optional<Seconds> limit;
  std::stop_token stop;
  /// These three go by file: the step before, and then each library.
  std::vector<MutableModule> files;
  std::vector<SnapshotPtr> sources;
  std::vector<std::string> names;
  SnapshotPtr input;
  std::vector<TracedOp> traced;
  LocationPool locations;
  std::map<std::string, Location> recordedLocations;
};

void insertBefore(Trace &trace, int number, std::vector<Step> children) {
  auto shift = [&](int &step) { step += step >= number ? int(children.size()) : 0; };
  for (Step &step : trace.steps)
    for (int *reference : {&step.number, &step.parent, &step.before})
      shift(*reference);
  for (Diagnostic &diagnostic : trace.diagnostics)
    shift(diagnostic.step);
  trace.steps.insert(trace.steps.begin() + number, children.begin(), children.end());
}

} // namespace

void addScriptSteps(Trace &trace, std::optional<Seconds> limit, const std::stop_token &stop) {
  for (int number = int(trace.steps.size()) - 1; number > 0; --number)
    if (const Step &step = trace.steps[number]; transform::runsScript(step) &&
                                                step.status != StepStatus::Interrupted &&
                                                trace.steps[number - 1].parent != number)
      try {
        insertBefore(trace, number, ScriptStepper(trace, step, limit, stop).run());
      } catch (const UserError &) { // A library is gone, or is no text.
        continue;
      }
}

} // namespace lowerscope
