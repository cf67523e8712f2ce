#include "passes/execute/Search.h"

#include "core/support/Text.h"

#include <cmath>

namespace lowerscope {
namespace {

using Clock = std::chrono::steady_clock;

class Search {
public:
  Search(Oracle &reference, const ProgramConstants &constants)
      : reference(reference), spec(reference.program.spec), choice(spec, constants) {}

  Sample run() {
    std::vector<Shapes> aligned = spec.given ? std::vector<Shapes>() : choice.alignedShapes();
    if (!spec.examples.empty()) {
      std::erase(aligned, shapesOf(spec.examples));
      aligned.insert(aligned.begin(), shapesOf(spec.examples));
    }
    sample.probed = spec.given               ? spec.given->inputs
                    : !spec.examples.empty() ? spec.examples
                                             : choice.tame(aligned.at(0));
    // A made-up bound may be why a loop does not end, and then other inputs should get their turn.
    bool mayLoop = !spec.given && std::ranges::any_of(spec.signature.arguments, [](const Port &port) {
      return port.dims.empty() && port.element.isInteger();
    });
    sample.probe = reference.program.run(
        Instrumentation::None, sample.probed,
        {.seconds = mayLoop ? std::min(spec.limits.seconds, 1.0) : spec.limits.seconds});
    if (sample.probe.state == ProgramRun::NotRun)
      return std::move(sample);
    constexpr double checksCost = 40;
    sample.isHeavy = choice.staysSafe = checksCost * sample.probe.seconds > spec.limits.budget;
    if (sample.isHeavy)
      reference.checks = Instrumentation::None;

    bool hangs = sample.probe.state == ProgramRun::Stopped && sample.probe.stop == ProgramRun::Hang;
    if (hangs)
      sample.firstStop = sample.probe;
    else
      attempt(sample.probed, std::min(spec.limits.seconds, 2 + (5 * checksCost * sample.probe.seconds)));
    if (spec.given)
      return std::move(sample);

    deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(spec.limits.budget / 6));
    chooseShapes(aligned);
    drawInputs();
    aimAtConditions();
    if (sample.trials.empty() && hangs && mayLoop) {
      sample.probe =
          reference.program.run(Instrumentation::None, sample.probed, {.seconds = spec.limits.seconds});
      if (sample.probe.state == ProgramRun::Finished)
        sample.trials.push_back(expecting(sample.probed, sample.probe, reference.program.route));
    }
    std::vector<std::vector<Trial>> byClass(int(ValueClass::Special) + 1);
    for (Trial &trial : std::exchange(sample.trials, {}))
      byClass[int(classOf(trial.inputs))].push_back(std::move(trial));
    std::ranges::move(byClass | std::views::join, std::back_inserter(sample.trials));
    return std::move(sample);
  }

private:
  /// Only as long as the next run would end in time too.
  bool hasTime() const {
    constexpr size_t mostBytes = size_t(512) << 20;
    return Clock::now() + Seconds(slowest) < deadline && bytes < mostBytes;
  }

  double usualLimit() const { return std::min(spec.limits.seconds, std::max(0.05, 20 * slowest)); }

  /// Returns the run, after which the input is a trial if it is defined and `keeps` says so.
  std::optional<ProgramRun> attempt(const Inputs &inputs, double seconds,
                                    const std::function<bool(const ProgramRun &)> &keeps = {}) {
    uint64_t hash = 0;
    for (const Array &input : inputs)
      hash = hashText(input.bytes, hashText(shapeText(input.shape), hash));
    if (!tried.insert(hash).second && !keeps)
      return std::nullopt;
    Trial trial;
    ProgramRun run = reference.run(inputs, seconds, trial);
    if (run.state != ProgramRun::Finished) {
      constexpr int patience = 6;
      ++sample.discarded;
      sample.firstStop = sample.firstStop.value_or(run);
      if (run.stop == ProgramRun::Memory && !sample.memoryFault)
        sample.memoryFault = run;
      choice.avoidsLargeIntegers |= run.stop == ProgramRun::Hang && ++hangCount > patience;
      return std::nullopt;
    }
    if (keeps && !keeps(run))
      return run;
    if (sample.trials.empty() || isChoosingShapes)
      slowest = std::max(slowest, run.seconds);
    noteBranches(run);
    for (const std::vector<Array> *arrays : {&inputs, &std::as_const(run.outputs)})
      for (const Array &array : *arrays)
        bytes += array.bytes.size();
    sample.trials.push_back(std::move(trial));
    return run;
  }

  void noteBranches(const ProgramRun &run) {
    if (sample.branches.empty()) {
      sample.branches = run.branches;
      nearest.assign(run.branches.size(), sample.trials.size());
    }
    for (size_t i = 0; i < run.branches.size(); ++i) {
      Branch &all = sample.branches[i];
      all.wasFalse |= run.branches[i].wasFalse;
      all.wasTrue |= run.branches[i].wasTrue;
      if (std::abs(run.branches[i].distance) < std::abs(all.distance))
        std::tie(all.distance, nearest[i]) = std::pair(run.branches[i].distance, sample.trials.size());
    }
  }

  void chooseShapes(const std::vector<Shapes> &aligned) {
    constexpr size_t mostAligned = 20, most = 48, mostTries = 300;
    if (aligned.size() == 1 && !spec.shapes.empty()) {
      sample.shapes = aligned;
      sample.refusedShapes = sample.trials.empty() ? aligned : sample.refusedShapes;
      return;
    }
    isChoosingShapes = true;
    auto isValid = [&](const Shapes &shapes) {
      return shapes == aligned[0] ? !sample.trials.empty() && shapesOf(sample.trials[0].inputs) == shapes
                                  : attempt(choice.tame(shapes), std::max(usualLimit(), 0.5)).has_value();
    };
    for (const Shapes &shapes : aligned)
      if (sample.shapes.size() < mostAligned && (hasTime() || shapes == aligned[0]))
        (isValid(shapes) ? sample.shapes : sample.refusedShapes).push_back(shapes);
    for (size_t tries = 0; tries < mostTries && sample.shapes.size() < most && hasTime(); ++tries)
      if (Shapes shapes = choice.otherShapes(sample.shapes); shapes != aligned[0] && isValid(shapes))
        sample.shapes.push_back(shapes);
    isChoosingShapes = false;
    // It may be the tame values that no shape would take.
    if (sample.shapes.empty())
      sample.shapes.assign(aligned.begin(), aligned.begin() + std::min<size_t>(aligned.size(), 4));
    sample.discarded = sample.trials.empty() ? sample.discarded : 0;
  }

  void drawInputs() {
    constexpr int triesForEach = 5;
    for (int64_t tries = 0; tries < triesForEach * int64_t(spec.limits.trials) &&
                            sample.trials.size() < spec.limits.trials && hasTime();
         ++tries)
      attempt(choice.next(sample.shapes, sample.trials), usualLimit());
  }

  static bool isSettled(const Branch &branch) {
    return (branch.wasFalse && branch.wasTrue && branch.distance == 0) || !std::isfinite(branch.distance);
  }

  /// A tie, or the other side of a comparison, may take one value in billions. Where the two sides depend
  /// smoothly on an argument, the secant method finds it.
  void aimAtConditions() {
    constexpr int rounds = 3, mostRuns = 600;
    for (int round = 0, runs = 0; round < rounds; ++round)
      for (size_t site = 0; site < sample.branches.size(); ++site)
        for (size_t argument = 0; argument < spec.signature.arguments.size() &&
                                  !isSettled(sample.branches[site]) && runs < mostRuns && hasTime();
             ++argument)
          runs += aim(site, argument, round == 0);
  }

  int aim(size_t site, size_t argument, bool movesAll) {
    constexpr int steps = 8;
    Inputs inputs = sample.trials[nearest[site]].inputs;
    Array &moved = inputs[argument];
    if (moved.size() == 0 || moved.type.kind == ElementType::Bool)
      return 0;
    int runs = 0;
    auto distanceAt = [&](long double &value) -> long double {
      auto [lowest, highest] = moved.type.range();
      for (int64_t i = 0; i < (movesAll ? moved.size() : 1); ++i)
        moved.set(i, std::clamp(moved.type.isExact() ? std::round(value) : value, lowest, highest));
      value = moved.at(0).real();
      ++runs;
      std::optional<ProgramRun> run = attempt(inputs, usualLimit(), [&](const ProgramRun &found) {
        return !std::ranges::equal(found.branches, sample.branches, [](const Branch &now, const Branch &all) {
          return now.wasFalse <= all.wasFalse && now.wasTrue <= all.wasTrue &&
                 (now.distance != 0 || all.distance == 0);
        });
      });
      return run ? run->branches[site].distance : NAN;
    };
    long double x0 = std::isfinite(moved.at(0).real()) ? moved.at(0).real() : 0, d0 = distanceAt(x0);
    long double x1 = x0 + std::max(1.0L, std::abs(x0) / 64), d1 = distanceAt(x1);
    for (int step = 0; step < steps && std::isfinite(d0) && std::isfinite(d1) && d1 != 0 && d1 != d0;
         ++step) {
      x0 = std::exchange(x1, x1 - (d1 * (x1 - x0) / (d1 - d0)));
      d0 = std::exchange(d1, distanceAt(x1));
    }
    for (long double side : {-1, 1})
      if (long double beside = x1 + (side * std::max(moved.type.isExact() ? 1 : 1e-3L, std::abs(x1) / 64));
          !isSettled(sample.branches[site]))
        distanceAt(beside);
    return runs;
  }

  Oracle &reference;
  const ExecutionSpec &spec;
  InputChoice choice;
  Sample sample;
  std::set<uint64_t> tried;
  std::vector<size_t> nearest; ///< By branch: the trial that came nearest to a tie.
  Clock::time_point deadline;
  double slowest = 0; ///< Of the tame inputs.
  size_t bytes = 0;
  int hangCount = 0;
  bool isChoosingShapes = false;
};

} // namespace

Sample sampleInputs(Oracle &reference, const ProgramConstants &constants) {
  return Search(reference, constants).run();
}

} // namespace lowerscope
