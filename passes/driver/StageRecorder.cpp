#include "passes/driver/StageRecorder.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/StepAssembler.h"
#include "passes/driver/Refusal.h"

#include <algorithm>
#include <sstream>

namespace lowerscope {
namespace {

/// The tool's own list has named pipelines expanded, but buries the user's options in defaults.
std::vector<PlannedPass> expandedPlan(const std::vector<PlannedPass> &written, std::string_view printed) {
  std::vector<PlannedPass> expanded;
  try {
    expanded = listPasses(printed);
  } catch (const UserError &) { // The plan only adds detail, so one that does not parse back is done without.
    return written;
  }
  return std::ranges::equal(written, expanded, {}, &PlannedPass::name, &PlannedPass::name) ? written
                                                                                           : expanded;
}

void restoreNotes(std::span<Diagnostic> diagnostics, const std::vector<Diagnostic> &full) {
  std::multimap<std::tuple<Severity, std::string, int, int>, const Diagnostic *> unused;
  auto key = [](const Diagnostic &d) {
    return std::tuple(d.severity, d.where.file, d.where.line, d.where.column);
  };
  for (const Diagnostic &diagnostic : full)
    unused.emplace(key(diagnostic), &diagnostic);
  for (Diagnostic &diagnostic : diagnostics) {
    auto found = unused.lower_bound(key(diagnostic));
    if (found == unused.end() || found->first != key(diagnostic))
      continue;
    diagnostic.message = found->second->message;
    diagnostic.text = found->second->text;
    unused.erase(found);
  }
}

} // namespace

StageRecorder::StageRecorder(ToolPtr tool, std::string input, Stage stage, bool locationsAreShort)
    : tool(std::move(tool)), input(std::move(input)), stage(std::move(stage)),
      runOptions{.locationsAreShort = locationsAreShort},
      run(std::make_unique<PassRun>(*this->tool, this->input, this->stage, runOptions)) {}

Ending StageRecorder::record(Trace &trace, int stageNumber, const IrTextPtr &base,
                             const RecordOptions &options, const std::stop_token &stop) {
  const Trace untouched = trace;
  while (true) {
    if (std::optional<Ending> ending = follow(trace, stageNumber, base, options, stop))
      return *ending;
    trace = untouched;
    runOptions.channel =
        runOptions.channel == PassRun::Channel::Tree ? PassRun::Channel::TwoLogs : PassRun::Channel::OneLog;
    run.reset();
    run = std::make_unique<PassRun>(*tool, input, stage, runOptions);
  }
}

std::optional<Ending> StageRecorder::follow(Trace &trace, int stageNumber, const IrTextPtr &base,
                                            const RecordOptions &options, const std::stop_token &stop) {
  using Clock = std::chrono::steady_clock;
  size_t firstStep = trace.steps.size(), firstDiagnostic = trace.diagnostics.size();
  StepAssembler assembler(trace, stageNumber, base);
  std::vector<PlannedPass> written = listPasses(stage.pipeline), known = written;
  std::erase_if(known, [&](const PlannedPass &pass) { return tool->pipelines.contains(pass.name); });
  assembler.plan(known);

  Ending ending = Ending::Running;
  Clock::time_point passStart = Clock::now();
  while (ending == Ending::Running) {
    std::vector<LogEvent> events;
    PassRun::State state = run->poll(events);
    if (state == PassRun::State::LostDump)
      return std::nullopt;
    for (LogEvent &event : events) {
      if (auto *dump = std::get_if<Dump>(&event)) {
        if (assembler.runningDepth() == 0)
          passStart = Clock::now();
        assembler.add(*dump);
      } else if (auto *diagnostic = std::get_if<Diagnostic>(&event)) {
        assembler.add(std::move(*diagnostic));
      } else {
        assembler.plan(expandedPlan(written, std::get<PrintedPipeline>(event).text));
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
    } else if (events.empty() && options.passTimeout && assembler.runningDepth() > 0 &&
               Clock::now() - passStart > *options.passTimeout) {
      ending = Ending::TimedOut;
      trace.endingDetail = (std::ostringstream() << options.passTimeout->count() << " s").str();
    }
  }
  assembler.finish();
  trace.output += run->output();
  if (ending == Ending::Failed && trace.steps.size() == firstStep)
    throw UserError(explainRefusal(*tool, run->output(), stop));
  restoreNotes(std::span(trace.diagnostics).subspan(firstDiagnostic), run->fullDiagnostics());
  run.reset();
  return ending;
}

} // namespace lowerscope
