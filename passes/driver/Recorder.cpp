#include "passes/driver/Recorder.h"

#include "core/ir/Reader.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/OwnLocations.h"
#include "core/source/Reach.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"
#include "passes/driver/EndCheck.h"
#include "passes/driver/Refusal.h"
#include "passes/driver/ScriptSteps.h"

#include <QString>
#include <algorithm>
#include <csignal>

namespace lowerscope {
namespace {

/// A tool's own print of its input, or what it said against it.
struct FirstLook {
  ExitStatus status;
  std::string ir, errors;
  bool timedOut = false;
  bool ranPasses = false; ///< Though none was asked for, so `ir` is not the input.
};

/// A tool such as iree-compile cannot print without running passes, but dumps before the first.
FirstLook lookAtFirstDump(const Tool &tool, StageInput input, const Stage &stage,
                          std::optional<Seconds> limit, const std::stop_token &stop) {
  std::string named = input.locatedPath.empty() ? input.path : input.locatedPath;
  input.path = input.lightPath.empty() ? named : input.lightPath;
  input.locationsAreShort |= !input.locatedPath.empty();
  PassRun run(tool, input, stage, PassRun::Channel::OneLog, {});
  auto start = std::chrono::steady_clock::now();
  for (std::vector<LogEvent> events;; events.clear()) {
    throwIfStopped(stop);
    PassRun::State state = run.poll(events);
    for (LogEvent &event : events)
      if (auto *dump = std::get_if<Dump>(&event))
        return {.ir = replaceAll(dump->body, asArgument(input.path), asArgument(named))};
    if (state != PassRun::State::Running)
      return {.status = run.status().succeeded() ? ExitStatus{.code = 1} : run.status(),
              .ir = "",
              .errors = run.output()};
    if (limit && std::chrono::steady_clock::now() - start > *limit)
      return {.status = {.signal = SIGKILL}, .timedOut = true};
  }
}

FirstLook lookAtInput(const Tool &tool, const StageInput &input, const Stage &stage,
                      std::optional<Seconds> limit, const std::stop_token &stop) {
  if (!tool.runsPipelines())
    return lookAtFirstDump(tool, input, stage, limit, stop);
  PrintOptions printing = input.printing();
  printing.locations = printing.dumpsBefore = true;
  std::vector<std::string> flags = printFlags(printing);
  ProcessResult result = runForResult(
      tool.command(input.lightPath.empty() ? input.path : input.lightPath, stage, flags), stop, limit);
  return {.status = result.status,
          .ir = std::move(result.output),
          .errors = stripLocations(result.errors),
          .timedOut = result.timedOut,
          .ranPasses = wording::hasDumpBefore(result.errors)};
}

class Recording {
public:
  Recording(const Recipe &recipe, const RecordOptions &options, std::stop_token stop)
      : options(options), stop(std::move(stop)), trace{.recipe = recipe} {}

  Trace run() {
    Recipe feed = trace.recipe;
    InputFile file = readInputFile(feed);
    trace.source = file.source;
    trace.leftOut = feed.leftOut;
    const std::vector<Stage> typed = feed.stages;
    std::error_code unknown;
    trace.inputTime = std::filesystem::last_write_time(feed.inputPath(), unknown);
    for (Stage &stage : trace.recipe.stages) {
      tools.push_back(probeTool(stage, stop, options.idleTimeout()));
      if (feed.isCommand)
        noteDepartures(stage);
      adoptEmbeddedPipeline(stage, file);
      std::ranges::move(tools.back()->leftOut(stage), std::back_inserter(trace.leftOut));
      trace.toolVersions.push_back(tools.back()->version);
      for (PlannedPass &pass : tools.back()->plan(stage)) {
        pass.stage = int(tools.size()) - 1;
        trace.notRun.push_back(std::move(pass));
      }
    }
    try {
      for (int stage = 0;; ++stage) {
        StageInput input = prepare(stage, feed, file);
        trace.ending = recordStage(stage, input, file);
        if (trace.ending == Ending::Finished && trace.recipe.isCommand)
          checkAsTyped(stage, input, typed[stage]);
        for (const std::string &copy : {input.path, input.lightPath, input.locatedPath})
          renameFile(asArgument(copy), feed.input);
        if (trace.ending != Ending::Finished || stage + 1 == tools.size())
          break;
        trace.ending = Ending::Running;
        feed = handOver(stage, input);
        file = readInputFile(feed);
      }
      addScriptSteps(trace, options.passTimeout, stop);
    } catch (const Cancelled &) {
      if (trace.steps.empty())
        throw;
      trace.ending = Ending::Stopped;
    }
    return std::move(trace);
  }

private:
  /// Where the recording asks a tool for something else than the user's command did.
  void noteDepartures(const Stage &stage) {
    const Tool &tool = *tools.back();
    if (isRewrapped(tool, stage))
      trace.leftOut.push_back(concat("the pipeline as written, which ", tool.name, " takes only ",
                                     tool.has("dump-pass-pipeline") ? "with" : "without", ' ', usualTopOp,
                                     "(...) around it"));
    if (&stage == &trace.recipe.stages.back())
      std::ranges::copy_if(tool.usableFlags(stage), std::back_inserter(trace.leftOut), shapesOutput);
  }

  void checkAsTyped(int number, const StageInput &input, const Stage &typed) {
    Stage stage = trace.recipe.stages[number];
    // Nobody typed for this tool a pipeline that came from the file, or from a command for another tool.
    if ((typed.pipeline.empty() || trace.recipe.hasOtherTool) && !stage.pipeline.empty())
      stage.pipeline = tools[number]->spell(stage.pipeline);
    if (std::optional<std::string> failure = failureAsTyped(*tools[number], stage, input.path, stop)) {
      trace.ending = Ending::Mismatch;
      trace.endingDetail = std::move(*failure);
    }
  }

  /// The tool is given the file without its pipeline, so that step 0 can be printed.
  void adoptEmbeddedPipeline(Stage &stage, const InputFile &file) {
    const Tool &tool = *tools.back();
    bool isAsked = hasFlag(stage, "run-reproducer"), isFirst = tools.size() == 1;
    if (isAsked && (!isFirst || !file.source))
      throw UserError("--run-reproducer is followed only for the first tool, and for an input that is text. "
                      "Give the pipeline with --pass-pipeline.");
    if (isAsked && !tool.has("run-reproducer"))
      throw UserError(concat(
          tool.name,
          " has no flag --run-reproducer. Leave it out: MLIR 15 and 16 run a file's pipeline unasked."));
    if (isFirst && file.embeddedPipeline && !tool.runsPipelines())
      trace.leftOut.push_back(concat("the pipeline in the file, since ", tool.name,
                                     " runs its own. The file lacks the flags that it was made with"));
    if (!isFirst || !file.embeddedPipeline || !tool.runsPipelines() ||
        (!isAsked && tool.has("run-reproducer")))
      return;
    if (stage.pipeline.empty() && !tool.plan(stage).empty())
      throw UserError(concat(isAsked ? "With --run-reproducer, " : "", tool.name,
                             " runs the file's pipeline beside the passes that are flags, which Lowerscope "
                             "cannot follow. Give all the passes with --pass-pipeline."));
    if (!tool.plan(stage).empty()) {
      trace.leftOut.emplace_back("the pipeline in the file");
      return;
    }
    if (!options.trustsInput)
      requireTrust(concat("The pipeline in '", trace.recipe.input, '\''),
                   reachOf(*file.embeddedPipeline, file.source));
    stage.pipeline = file.embeddedPipeline->pipeline;
    std::ranges::copy(file.embeddedPipeline->flags, std::back_inserter(stage.flags));
  }

  StageInput prepare(int stage, const Recipe &feed, const InputFile &file) const {
    StageInput input{.path = feed.inputPath(),
                     .isHeavy = file.isHeavy,
                     .locationsAreShort = file.source && !contains(file.source->text, "loc(")};
    // A process can be given only a name that is UTF-8.
    if (file.needsCopy || QString::fromStdString(input.path).toStdString() != input.path) {
      input.path = folder.path() / concat("input", stage, ".mlir");
      copyInput(feed, file, input.path);
    }
    if (file.sourceStandsIn)
      input.lightPath = folder.add(concat("light", stage, ".mlir"), file.source->text);
    if (tools[stage]->runsPipelines() || !file.source || input.locationsAreShort)
      return input;
    input.locatedPath = folder.path() / concat(stage, ".mlir");
    copyWithOwnLocations(input.path, input.locatedPath);
    if (!input.lightPath.empty()) {
      std::string light = std::exchange(input.lightPath, input.lightPath + ".mlir");
      copyWithOwnLocations(light, input.lightPath);
    }
    return input;
  }

  Ending recordStage(int number, StageInput &input, const InputFile &file) {
    const Stage &stage = trace.recipe.stages[number];
    const Tool &tool = *tools[number];
    std::optional<StageRecorder> recorder;
    if (!tool.runsPipelines() || !tool.plan(stage).empty())
      recorder.emplace(tools[number], input, stage);
    FirstLook look = lookAtInput(tool, input, stage, options.idleTimeout(), stop);
    // Not every version and not every op takes a constant without its data.
    if (!look.status.succeeded() && !look.timedOut && !input.lightPath.empty()) {
      recorder.reset();
      input.lightPath.clear();
      return recordStage(number, input, file);
    }
    if (!look.status.succeeded())
      return refuseInput(number, look, file);

    LocationPool locations;
    IrTextPtr base = std::make_shared<const IrText>(normalizePrinted(look.ir, locations));
    if (number == 0) {
      trace.steps.push_back(inputStep(base));
      trace.source = file.source ? file.source : base;
      trace.weightsHash = file.hashOfWhatIsMissing(*base);
    }
    if (look.ranPasses) {
      trace.endingDetail = concat("a flag makes ", stage.tool,
                                  " run passes that its --help does not list, so step 0 is not the input. "
                                  "Give them with --pass-pipeline.");
      return Ending::Mismatch;
    }
    if (options.onProgress)
      options.onProgress(trace, {});
    return recorder ? recorder->record(trace, number, base, options, stop) : Ending::Finished;
  }

  /// The input of a later stage gets a step of its own only here, where there is something to show.
  Ending refuseInput(int stage, const FirstLook &look, const InputFile &file) {
    std::vector<Diagnostic> diagnostics = diagnosticsIn(look.errors);
    if (look.status.signal == 0 && (diagnostics.empty() || (stage == 0 && !file.source)))
      throw UserError(explainRefusal(*tools[stage], look.errors, stop));
    Step step = stage == 0 ? inputStep(file.source ? file.source : verbatim(""))
                           : Step{.ir = trace.steps.back().ir, .counts = trace.steps.back().counts};
    step.number = trace.steps.size();
    step.before = step.number - 1;
    step.stage = stage;
    step.status = StepStatus::Failed;
    for (Diagnostic &diagnostic : diagnostics) {
      diagnostic.step = step.number;
      if (stage > 0 && file.source)
        diagnostic.where.line = lineInStep(file.source, diagnostic.where.line, step.ir);
      trace.diagnostics.push_back(std::move(diagnostic));
    }
    trace.steps.push_back(std::move(step));
    trace.output += look.errors;
    trace.endingDetail = look.timedOut ? shortNumber(options.idleTimeout().value_or(Seconds()).count()) + " s"
                                       : look.status.text();
    return look.timedOut             ? Ending::TimedOut
           : look.status.signal != 0 ? Ending::Crashed
           : stage == 0              ? Ending::BadInput
                                     : Ending::Failed;
  }

  /// The text that was handed over has aliases and may be in generic form, so its lines are not the step's.
  static int lineInStep(const IrTextPtr &handedOver, int line, const IrTextPtr &step) {
    SnapshotPtr printed = readIr(handedOver), shown = readIr(step);
    OpId op = printed->opAtLine(line);
    if (op == none)
      return 0;
    std::string_view name = printed->ops[op].name;
    int earlier = std::ranges::count(std::span(printed->ops).first(op), name, &Op::name);
    auto same = std::ranges::find_if(
        shown->ops, [&](const Op &candidate) { return candidate.name == name && earlier-- == 0; });
    return same == shown->ops.end() ? 0 : same->line;
  }

  /// Runs the stage as the user's shell would, for the very bytes that the next one is to read.
  Recipe handOver(int number, const StageInput &input) const {
    const Stage &stage = trace.recipe.stages[number];
    Recipe next{.input = std::string(standardInput), .spool = std::make_shared<const TempFolder>()};

    ProcessResult result = runToEnd(tools[number]->plainCommand(input.path, stage), stop);
    if (!result.status.succeeded())
      throw UserError(concat(stage.tool, " ran its passes, but ended with ", result.status.text(),
                             " when asked for its result: ", shorten(trim(result.errors), 400)));
    next.spool->add("input", result.output);
    return next;
  }

  /// The tool was given a copy of the input, which the user should not hear of.
  void renameFile(const std::string &copy, const std::string &name) {
    if (copy.empty() || copy == name)
      return;
    trace.output = replaceAll(trace.output, copy, name);
    for (Diagnostic &diagnostic : trace.diagnostics) {
      diagnostic.text = replaceAll(diagnostic.text, copy, name);
      // Those of later steps are matched with the locations in the dumps, which keep the copy's name.
      if (diagnostic.where.file == copy && diagnostic.step <= 0)
        diagnostic.where.file = name;
    }
  }

  const RecordOptions &options;
  std::stop_token stop;
  Trace trace;
  std::vector<ToolPtr> tools;

  TempFolder folder;
};

} // namespace

Trace record(const Recipe &recipe, const RecordOptions &options, const std::stop_token &stop) {
  if (recipe.missingTool.empty())
    return Recording(recipe, options, stop).run();
  Trace trace = traceOfFile(recipe);
  trace.notices.push_back({FindingKind::NeedsTool, recipe.missingTool,
                           "The file is shown as it is written, and no pass has run. Put that tool on PATH, "
                           "or name it with --tool."});
  return trace;
}

} // namespace lowerscope
