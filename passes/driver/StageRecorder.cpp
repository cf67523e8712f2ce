#include "passes/driver/StageRecorder.h"

#include "core/source/Reach.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/StepAssembler.h"
#include "core/trace/Wording.h"
#include "passes/driver/ChildPasses.h"
#include "passes/driver/EndCheck.h"
#include "passes/driver/Nesting.h"
#include "passes/driver/Refusal.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// The tool's own list has named pipelines expanded, but buries the user's options in defaults.
std::vector<PlannedPass> expandedPlan(const std::vector<PlannedPass> &written, std::string_view printed) {
  std::vector<PlannedPass> expanded = listPrintedPasses(printed);
  return expanded.empty() || std::ranges::equal(written, expanded, {}, &PlannedPass::name, &PlannedPass::name)
             ? written
             : expanded;
}

PassRun::Channel firstChannel(const Tool &tool, const StageInput &input, const Stage &stage) {
  // A pass may write the file that its option names, and two processes must not do that at once.
  if (!reachOf({.flags = tool.pipelineFlags(stage)}, nullptr).empty())
    return PassRun::Channel::OneLog;
  // A whole compiler has unnamed siblings and nested pass managers, whose files in a tree overwrite each
  // other.
  if (!tool.runsPipelines())
    return PassRun::Channel::TwoLogs;
  return input.lightPath.empty() ? PassRun::Channel::Tree : PassRun::Channel::LightTree;
}

/// Empty, or a sentence with a pipeline that the tool has been seen to start.
std::string offerNesting(const Tool &tool, const Stage &stage, const IrTextPtr &ir,
                         const std::stop_token &stop) {
  std::optional<Renesting> repair = renest(tool, stage, ir, false, stop);
  if (!repair)
    return {};
  constexpr Seconds patience{60};
  TempFolder folder;
  ProcessResult result =
      runForResult(tool.plainCommand(folder.add("input.mlir", ir->text), repair->stage), stop, patience);
  return wording::speaksOfNesting(result.errors)
             ? ""
             : concat(repair->summary,
                      result.status.succeeded() ? ". This was run, and works: "
                                                : ". This starts, and then fails in another way: ",
                      repair->stage.pipeline);
}

void restoreNotes(std::span<Diagnostic> diagnostics, const std::vector<Diagnostic> &full, bool sharesLines) {
  std::multimap<std::pair<Severity, int>, const Diagnostic *> unused;
  auto key = [&](const Diagnostic &d) { return std::pair(d.severity, sharesLines ? d.where.line : 0); };
  for (const Diagnostic &diagnostic : full)
    unused.emplace(key(diagnostic), &diagnostic);
  for (Diagnostic &diagnostic : diagnostics) {
    auto found = unused.lower_bound(key(diagnostic));
    if (found == unused.end() || found->first != key(diagnostic))
      continue;
    diagnostic.where = found->second->where;
    diagnostic.message = found->second->message;
    diagnostic.text = found->second->text;
    unused.erase(found);
  }
}

} // namespace

StageRecorder::StageRecorder(ToolPtr tool, StageInput input, Stage stage)
    : tool(std::move(tool)), input(std::move(input)), stage(std::move(stage)),
      channel(firstChannel(*this->tool, this->input, this->stage)),
      run(std::make_unique<PassRun>(*this->tool, this->input, this->stage, channel, starts)) {}

Ending StageRecorder::record(Trace &trace, int stageNumber, const IrTextPtr &base,
                             const RecordOptions &options, const std::stop_token &stop) {
  const Trace untouched = trace;
  while (true) {
    if (std::optional<Ending> ending = follow(trace, stageNumber, base, options, stop))
      return *ending;
    trace = untouched;
    run.reset();
    run = std::make_unique<PassRun>(*tool, input, stage, channel, starts);
  }
}

std::optional<Ending> StageRecorder::follow(Trace &trace, int stageNumber, const IrTextPtr &base,
                                            const RecordOptions &options, const std::stop_token &stop) {
  using Clock = std::chrono::steady_clock;
  size_t firstStep = trace.steps.size(), firstDiagnostic = trace.diagnostics.size();
  StepAssembler assembler(trace, stageNumber, base);
  std::vector<PlannedPass> written = tool->plan(stage), known = written;
  std::erase_if(known, [&](const PlannedPass &pass) { return tool->pipelines.contains(pass.name); });
  // Passes that are flags nest themselves.
  bool areNested = written == passesOf(stage);
  assembler.plan(known, areNested && known == written);

  Ending ending = Ending::Running;
  ChildPasses children(*tool, *run);
  Clock::time_point passStart = Clock::now();
  while (ending == Ending::Running) {
    std::vector<LogEvent> events;
    PassRun::State state = run->poll(events);
    // A tool that could not write a dump removes it, so the disk may no longer be quite full.
    size_t roomForDump = 4 * std::max(base->text.size(), trace.steps.back().ir->text.size());
    if (state == PassRun::State::LostDump ||
        (state == PassRun::State::Ended && !run->status().succeeded() && run->fullDiagnostics().empty()))
      run->requireSpace(roomForDump);
    if (state == PassRun::State::LostDump) {
      channel = PassRun::Channel(int(channel) + 1);
      return std::nullopt;
    }
    for (LogEvent &event : events) {
      if (auto *dump = std::get_if<Dump>(&event)) {
        if (dump->isBefore && !children.start(*dump, assembler.runningPass(), starts))
          return std::nullopt;
        if (assembler.runningDepth() == 0)
          passStart = Clock::now();
        if (!dump->isBefore && children.end(*dump))
          assembler.addShared(*dump);
        else
          assembler.add(*dump);
        if (assembler.runningDepth() == 0)
          passStart = Clock::now();
      } else if (auto *diagnostic = std::get_if<Diagnostic>(&event)) {
        assembler.add(std::move(*diagnostic));
      } else {
        assembler.plan(expandedPlan(written, std::get<PrintedPipeline>(event).text), areNested);
      }
    }
    if (!events.empty() && options.onProgress)
      options.onProgress(trace, assembler.runningPass());

    if (state == PassRun::State::Ended) {
      ExitStatus status = run->status();
      ending = status.succeeded() ? Ending::Finished : status.signal != 0 ? Ending::Crashed : Ending::Failed;
      trace.endingDetail = status.text();
    } else if (stop.stop_requested()) {
      ending = Ending::Stopped;
    } else if (std::optional<Seconds> limit =
                   assembler.runningDepth() > 0 ? options.passTimeout : options.idleTimeout();
               events.empty() && limit && Clock::now() - passStart > *limit) {
      ending = Ending::TimedOut;
      trace.endingDetail = shortNumber(limit->count()) + " s";
    }
  }
  assembler.finish();
  trace.output += run->output();
  if (ending != Ending::Stopped && wording::reportsFullDisk(trace.output))
    throw UserError(
        "The disk filled up with the tool's dumps. Free some space, or set TMPDIR to another disk.");
  if (ending == Ending::Failed && trace.steps.size() == firstStep)
    throw UserError(explainRefusal(
        *tool, run->output(), stop,
        wording::speaksOfNesting(run->output()) ? offerNesting(*tool, stage, base, stop) : ""));
  if (ending == Ending::Finished)
    ending = checkEnd(trace, firstStep, base, run->result());
  restoreNotes(std::span(trace.diagnostics).subspan(firstDiagnostic), run->fullDiagnostics(),
               input.locatedPath.empty());
  run.reset();
  return ending;
}

} // namespace lowerscope
