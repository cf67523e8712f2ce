#include "passes/reproducer/RunJudge.h"

#include "core/edit/Functions.h"
#include "core/execute/Observed.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Recorder.h"
#include "passes/execute/Execute.h"
#include "passes/execute/ModuleCheck.h"
#include "passes/execute/Oracle.h"
#include "passes/replay/ToolReplayer.h"

namespace lowerscope {
namespace {

class RunJudge : public Judge {
public:
  RunJudge(const Analysis &analysis, const Report &report, const Finding &finding)
      : trace(analysis.trace()), execution(report.execution), kind(finding.explanation.kind),
        words(gistOf(finding.message)),
        guiltyPass(finding.cause ? std::optional(trace.steps[finding.cause->step].pass) : std::nullopt),
        blamesPass(finding.cause && finding.cause->step > 0), wrong(finding.mismatch), routes(trace, {}) {
    if (OpRef op = blamesPass && finding.cause->op.step < finding.step ? finding.cause->op : OpRef())
      guiltyOp = analysis.plainSnapshot(op.step)->ops[op.op].name;
  }

  bool learn(const Candidate &start, const std::string &text, const std::stop_token &stop) override {
    MutableModule module = start.module;
    const Trial &trial = execution->trial;
    MutableOp *entry = functionNamed(module, execution->spec.signature.entry);
    if (!entry || argumentsOf(*entry).size() != trial.inputs.size())
      return false;
    known.clear();
    for (size_t i = 0; i < trial.inputs.size(); ++i)
      known.emplace(argumentsOf(*entry)[i], trial.inputs[i]);
    learnValues(std::move(module), start.stages[0].stage, stop);
    return test(start, text, stop);
  }

  bool test(const Candidate &candidate, const std::string &text, const std::stop_token &stop) const override {
    return failingTrial(candidate, text, stop).has_value();
  }

  std::string commentsFor(const Candidate &candidate, const std::stop_token &stop) const override {
    // A candidate without a draft is the recording's own IR.
    auto [spec, trial] =
        (candidate.module.root.name.empty() ? std::nullopt
                                            : failingTrial(candidate, candidate.module.text(), stop))
            .value_or(Call{execution->spec, execution->trial});
    return spec.commentsFor(trial);
  }

  /// As whoever gets the file would find it.
  bool confirm(const Candidate &candidate, const std::string &file,
               const std::stop_token &stop) const override try {
    Analysis again(
        std::make_shared<const Trace>(record(recipeOfText(file, stagesOf(candidate.stages)), {}, stop)),
        toolReplayer());
    throwIfStopped(stop);
    Report report = execute(again, {}, {.limits = execution->spec.limits}, {}, stop);
    if (report.findings.empty())
      return false;
    const Finding &found = report.findings[0];
    return found.explanation.kind == kind && gistOf(found.message) == words &&
           (!blamesPass || (found.cause && again.trace().steps[found.cause->step].pass == guiltyPass));
  } catch (const UserError &) {
    return false;
  }

private:
  struct Call {
    ExecutionSpec spec;
    Trial trial;
  };
  /// A value that becomes an argument keeps what it held, which random values would seldom match.
  void learnValues(MutableModule module, const Stage &stage, const std::stop_token &stop) {
    constexpr int64_t mostElements = 32 << 20;
    size_t ownValues = module.types.size();
    Observed program(std::move(module), execution->spec.signature.entry);
    std::vector<Observed::Value> wanted;
    int64_t elements = 0;
    for (const Observed::Value &value : program.values())
      if (value.id < ownValues && value.port.kind != Port::Buffer && elements < mostElements &&
          (value.port.kind == Port::Tensor || execution->soundRoute != Route::Iree)) {
        elements += elementCount(value.port.dims).value_or(0);
        wanted.push_back(value);
      }
    // Where the run stops, the values before that place are still to be had.
    for (; !wanted.empty(); wanted.resize(wanted.size() * 2 / 3)) {
      auto [text, asking] = program.returning(wanted, execution->spec);
      ProgramRun run =
          Executable(routes, asking, {text, stage}, execution->soundRoute, stop)
              .run(Instrumentation::None, execution->trial.inputs, {.seconds = asking.limits.seconds});
      for (size_t i = 0; i < wanted.size() && i < run.outputs.size(); ++i)
        known.emplace(wanted[i].id, std::move(run.outputs[i]));
      if (run.state != ProgramRun::Stopped)
        break;
    }
  }

  std::optional<Call> callFor(MutableModule module) const {
    Call call{{.signature = {execution->spec.signature.entry},
               .tolerance = execution->spec.tolerance,
               .limits = execution->spec.limits}};
    auto &[spec, trial] = call;
    MutableOp *entry = functionNamed(module, spec.signature.entry);
    if (!entry || returnsOf(*entry).empty())
      return std::nullopt;
    for (ValueId argument : argumentsOf(*entry)) {
      std::optional<Port> port = Port::of(module.types[argument]);
      auto value = known.find(argument);
      bool fits = port && value != known.end() && port->takes({port->element, value->second.shape});
      // Made-up values could break a program that was right, so they are used only to compare two sides.
      if (!fits && (!port || port->isDynamic() || !blamesPass))
        return std::nullopt;
      trial.inputs.push_back(fits ? value->second : Array::random(port->element, port->shape(), argument));
      trial.inputs.back().type = port->element;
      spec.signature.arguments.push_back(*port);
    }
    for (ValueId result : returnsOf(*entry)[0]->operands) {
      std::optional<Port> port = Port::of(module.types[result]);
      if (!port)
        return std::nullopt;
      spec.signature.results.push_back(*port);
    }
    return call;
  }

  bool isTheFault(const StepResult &result) const {
    const ProgramRun *stopped = result.stoppedRun();
    return kind == FindingKind::Miscompile ? !stopped && result.mismatch
                                           : stopped && gistOf(stopped->message) == words;
  }

  /// The trial, with its expected values, on which the candidate shows the fault.
  std::optional<Call> failingTrial(const Candidate &candidate, const std::string &text,
                                   const std::stop_token &stop) const try {
    std::optional<Call> call = callFor(candidate.module);
    if (call && makesModule(trace))
      return failingModule(std::move(*call), {text, candidate.stages[0].stage}, stop);
    if (!call || (!guiltyOp.empty() && !contains(text, concat('"', guiltyOp, '"'))) ||
        (blamesPass && candidate.countPasses() == 0))
      return std::nullopt;
    ProcessResult compiled =
        runPlainly(text, spelled(stagesOf(candidate.stages), stop), usualHangLimit, stop);
    if (!compiled.status.succeeded())
      return std::nullopt;
    Trial &trial = call->trial;
    Executable after(routes, call->spec, {compiled.output, candidate.stages.back().stage}, Route::Plain,
                     stop);
    Executable before(routes, call->spec, {text, candidate.stages[0].stage}, execution->soundRoute, stop);
    Oracle reference(before);
    reference.checks = execution->coverage.hasChecks ? reference.checks : Instrumentation::None;
    Instrumentation checks = std::min(reference.checks, Instrumentation::Checks);
    after.prepare(checks);
    // An edit may leave a loop without an end.
    constexpr double startUp = 2, slower = 50;
    double seconds = execution->trial.seconds > 0 ? startUp + (slower * execution->trial.seconds)
                                                  : call->spec.limits.seconds;
    call->spec.limits.seconds = std::min(call->spec.limits.seconds, seconds);
    if (blamesPass &&
        reference.run(Inputs(trial.inputs), call->spec.limits.seconds, trial).state != ProgramRun::Finished)
      return std::nullopt;
    ProgramRun whole;
    StepResult result = judge(after, {&trial, 1},
                              {.checks = checks,
                               .referenceOf = [&](const Trial &) { return &reference; },
                               .mayGoOn = {},
                               .whole = &whole});
    if (blamesPass || kind != FindingKind::Miscompile)
      return isTheFault(result) ? call : std::nullopt;
    return result.verdict == Verdict::Agrees ? keepingExpectation(*call, whole) : std::nullopt;
  } catch (const UserError &) {
    return std::nullopt;
  }

  std::optional<Call> failingModule(Call call, const StepText &text, const std::stop_token &stop) const {
    Executable source(routes, call.spec, text, Route::Plain, stop),
        module(routes, call.spec, text, Route::Module, stop);
    Oracle reference(source);
    bool fails = reference.run(Inputs(call.trial.inputs), call.spec.limits.seconds, call.trial).state ==
                     ProgramRun::Finished &&
                 isTheFault(judgeCompiled(module, call.trial, &reference));
    return fails ? std::optional(std::move(call)) : std::nullopt;
  }

  /// Only the user's values say that the program is wrong, and they hold only while it computes the same.
  std::optional<Call> keepingExpectation(Call call, const ProgramRun &run) const {
    Trial &trial = call.trial;
    if (run.outputs.size() != execution->trial.expected.size())
      return std::nullopt;
    trial.expected = execution->trial.expected;
    trial.expectedPrintout = execution->trial.expectedPrintout;
    std::optional<Mismatch> found = findMismatch(call.spec, trial, run);
    // Were every op made an argument, the wrong value itself would be handed in.
    bool computes = trial.inputs == execution->trial.inputs;
    return found && computes && found->actual == wrong->actual ? std::optional(call) : std::nullopt;
  }

  const Trace &trace;
  std::shared_ptr<const Execution> execution;
  FindingKind kind;
  std::string words, guiltyOp;
  std::optional<std::string> guiltyPass;
  bool blamesPass;
  std::shared_ptr<const Mismatch> wrong;
  Routes routes;
  std::map<ValueId, Array> known;
};

} // namespace

std::unique_ptr<Judge> runJudge(const Analysis &analysis, const Report &report, const Finding &finding) {
  return std::make_unique<RunJudge>(analysis, report, finding);
}

} // namespace lowerscope
