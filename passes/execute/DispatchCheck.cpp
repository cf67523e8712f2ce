#include "passes/execute/DispatchCheck.h"

#include "core/analysis/Phases.h"
#include "core/compilers/Compilers.h"
#include "core/dialects/hal/KernelProgram.h"
#include "core/dispatch/Dispatches.h"
#include "core/dispatch/FunctionLines.h"
#include "core/ir/Reader.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/execute/ModuleCheck.h"

namespace lowerscope {
namespace {

/// One dispatch at one step, ready to be run by the reference lowering.
struct Kernel {
  Kernel(const Routes &routes, const ExecutionSpec &whole, hal::KernelProgram source, const Stage &stage,
         const std::stop_token &stop)
      : bindings(std::move(source.bindings)),
        spec{.signature = Signature::of(*readIr(verbatim(source.text)), ""),
             .tolerance = whole.tolerance,
             .limits = whole.limits},
        program(routes, spec, {std::move(source.text), stage}, Route::Plain, stop) {}

  /// Code generation may reshape a binding. False where one has another size or element type.
  bool adopt(std::vector<Array> &arrays) const {
    const std::vector<Port> &ports = spec.signature.arguments;
    for (size_t i = 0; i < arrays.size() && arrays.size() == ports.size(); ++i) {
      if (arrays[i].type.bytes != ports[i].element.bytes ||
          arrays[i].type.isExact() != ports[i].element.isExact() ||
          elementCount(ports[i].dims) != arrays[i].size())
        return false;
      std::tie(arrays[i].type, arrays[i].shape) = std::pair(ports[i].element, ports[i].shape());
    }
    return arrays.size() == ports.size();
  }

  std::vector<hal::KernelProgram::Binding> bindings;
  ExecutionSpec spec;
  Executable program;
};

class DispatchCheck {
public:
  DispatchCheck(const Analysis &analysis, const Routes &routes, Execution &execution, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), routes(routes), execution(execution),
        stop(std::move(stop)), last(int(trace.steps.size()) - 1) {}

  Diagnosis run(StepText input) {
    std::ranges::copy(routeNamed("ireeTrace"), std::back_inserter(input.stage.flags));
    Executable traced(routes, execution.spec, std::move(input), Route::Module, stop);
    ProgramRun whole;
    if (StepResult result = judgeCompiled(traced, execution.trial, nullptr, &whole); !result.mismatch)
      return {.step = last,
              .reason =
                  concat("Its dispatches could not be compared: with their values traced, ",
                         result.verdict == Verdict::Agrees ? "the result is right" : result.note(), '.')};
    std::vector<Dispatch> dispatches = findDispatches(analysis, stop);
    std::vector<std::string> unchecked;
    int checked = 0;
    for (const hal::DispatchCall &call : hal::readDispatchTrace(whole.printed)) {
      auto dispatch = std::ranges::find(dispatches, call.name, &Dispatch::name);
      Verdict verdict =
          dispatch == dispatches.end() || !call.isReadable ? Verdict::NotRun : compare(*dispatch, call);
      if (verdict == Verdict::Differs)
        return narrow(*dispatch, unchecked);
      checked += verdict == Verdict::Agrees;
      if (verdict == Verdict::NotRun && std::ranges::count(unchecked, '@' + call.name) == 0)
        unchecked.push_back('@' + call.name);
    }
    return {.step = last,
            .reason = concat(
                counted(checked, "dispatch is", "dispatches are"),
                " right on the inputs that the module gives them. ",
                unchecked.empty()
                    ? "So the fault is in what the dispatches were made from, or in the code that runs them."
                    : concat("These could not be run by themselves: ", shorten(join(unchecked, ", "), 400),
                             '.'))};
  }

private:
  std::unique_ptr<Kernel> kernelAt(const Dispatch &dispatch, int step) const try {
    std::optional<hal::KernelProgram> source =
        hal::kernelProgramOf(*readFunction(*trace.steps[step].ir, dispatch.lines[step]));
    return source ? std::make_unique<Kernel>(routes, execution.spec, std::move(*source),
                                             trace.recipe.stages[0], stop)
                  : nullptr;
  } catch (const UserError &) { // It has a type that no array holds.
    return nullptr;
  }

  /// Runs the dispatch as it was first outlined on the values that the module gave it.
  Verdict compare(const Dispatch &dispatch, const hal::DispatchCall &call) {
    std::unique_ptr<Kernel> kernel = kernelAt(dispatch, dispatch.steps[0]);
    if (!kernel)
      return Verdict::NotRun;
    // What it is to write starts as the module left it, so that a part which nothing writes agrees.
    Inputs inputs;
    size_t read = 0, written = 0;
    for (auto [isRead, isWritten] : kernel->bindings) {
      if ((isRead && read == call.inputs.size()) || (isWritten && written == call.outputs.size()))
        return Verdict::NotRun;
      inputs.push_back(isRead ? call.inputs[read++] : call.outputs[written]);
      written += isWritten;
    }
    Oracle reference(kernel->program);
    if (read != call.inputs.size() || written != call.outputs.size() || !kernel->adopt(inputs) ||
        reference.run(inputs, execution.spec.limits.seconds, witness).state != ProgramRun::Finished)
      return Verdict::NotRun;
    actual = inputs;
    for (size_t i = 0, next = 0; i < actual.size(); ++i)
      if (kernel->bindings[i].isWritten)
        actual[i] = call.outputs[next++];
    if (!kernel->adopt(actual))
      return Verdict::NotRun;
    // The traced inputs have six digits, so the outputs cannot be held to the last bits.
    for (Leeway &leeway : witness.leeways)
      leeway.isTight = false;
    return differs(*kernel, actual, &reference) ? Verdict::Differs : Verdict::Agrees;
  }

  bool differs(const Kernel &kernel, const std::vector<Array> &outputs, Oracle *reference) {
    constexpr double slack = 100;
    ProgramRun run{.state = ProgramRun::Finished, .outputs = outputs};
    if (findMismatch(kernel.spec, witness, run, slack) && reference)
      reference->measure(witness);
    return findMismatch(kernel.spec, witness, run, slack).has_value();
  }

  Verdict evaluate(const Dispatch &dispatch, int step) {
    std::unique_ptr<Kernel> kernel = kernelAt(dispatch, step);
    Trial trial = witness;
    std::vector<Array> expected;
    expected.reserve(witness.expected.size());
    for (const std::optional<Array> &output : witness.expected)
      expected.push_back(output.value_or(Array()));
    if (!kernel || !kernel->adopt(trial.inputs) || !kernel->adopt(expected))
      return Verdict::NotRun;
    trial.expected = {expected.begin(), expected.end()};
    StepResult result = judgeCompiled(kernel->program, trial, nullptr);
    if (result.mismatch) {
      Mismatch named = *result.mismatch;
      named.what = concat("output of @", dispatch.name);
      result.mismatch = std::make_shared<const Mismatch>(std::move(named));
    }
    // One dispatch that is right says nothing of the step's others.
    if (result.verdict == Verdict::Differs)
      execution.steps[step] = result;
    return result.verdict;
  }

  Diagnosis narrow(const Dispatch &dispatch, const std::vector<std::string> &unchecked) {
    // A pass that runs others has the text of the last of them.
    std::vector<int> steps;
    std::set<std::string> texts;
    for (int step : dispatch.steps)
      if (SnapshotPtr function = readFunction(*trace.steps[step].ir, dispatch.lines[step]);
          texts.emplace(function->text()).second)
        steps.push_back(step);
    std::vector<int> runnable = steps;
    std::erase_if(runnable, [&](int step) { return !kernelAt(dispatch, step); });
    auto [right, wrong] = bisectSteps(runnable, [&](int step) { return evaluate(dispatch, step); });

    SnapshotPtr formed = analysis.plainSnapshot(dispatch.steps[0]);
    OpId function = dispatch.functionIn(*formed, dispatch.steps[0]);
    std::vector<PhaseSpan> phases = phasesOf(trace);
    Diagnosis diagnosis{.step = wrong == none ? last : wrong,
                        .op = {dispatch.steps[0], leadingOpOf(*formed, function)}};
    if (std::optional<Origin> origin = diagnosis.op ? originOf(analysis, diagnosis.op, stop) : std::nullopt)
      diagnosis.opReason =
          concat("The ", origin->input.name, " on line ", origin->input.where.line, " leads @", dispatch.name,
                 ". The fault may be in any op that was fused with it.");
    diagnosis.reason = concat('@', dispatch.name, " is the first dispatch that is wrong on its own inputs",
                              unchecked.empty() ? ""
                                                : concat(", of those that could be run (", unchecked.size(),
                                                         " before it could not)"),
                              ". ");
    if (auto next = std::ranges::upper_bound(steps, right); next != steps.end() && *next == wrong) {
      diagnosis.guilty = wrong;
      diagnosis.reason += concat("It is right before ", trace.steps[wrong].pass, ", in the phase ",
                                 phaseOf(phases, wrong), ", and wrong after it.");
    } else {
      diagnosis.reason +=
          concat("It is right up to step ", right, ", ", trace.steps[right].pass, ", in the phase ",
                 phaseOf(phases, right),
                 wrong == none
                     ? ". No later step of it could be run, so the fault is in one of those or in LLVM."
                     : concat(", and wrong from step ", wrong, " on. The steps between could not be run."));
    }
    return diagnosis;
  }

  const Analysis &analysis;
  const Trace &trace;
  const Routes &routes;
  Execution &execution;
  std::stop_token stop;
  int last;
  Trial witness; ///< Of the dispatch that was compared last.
  std::vector<Array> actual;
};

} // namespace

Diagnosis checkDispatches(const Analysis &analysis, const Routes &routes, StepText input,
                          Execution &execution, const std::stop_token &stop) {
  return DispatchCheck(analysis, routes, execution, stop).run(std::move(input));
}

} // namespace lowerscope
