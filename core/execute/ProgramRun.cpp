#include "core/execute/ProgramRun.h"

#include "core/support/Text.h"

namespace lowerscope {

bool Compared::holds() const {
  auto order = predicate.starts_with('u') ? uint64_t(left) <=> uint64_t(right) : left <=> right;
  return predicate == "ne" ? order != 0
         : order == 0      ? predicate == "eq" || predicate.ends_with('e')
                           : contains(predicate, order < 0 ? "l" : "g");
}

static const Leeway &leewayOf(const Trial &trial, size_t output) {
  static const Leeway unknown;
  return output < trial.leeways.size() ? trial.leeways[output] : unknown;
}

std::optional<Mismatch> findMismatch(const ExecutionSpec &spec, const Trial &trial, const ProgramRun &run,
                                     double slack) {
  Tolerance tolerance = spec.tolerance;
  tolerance.slack = slack;
  for (int i = 0; i < run.outputs.size() && i < trial.expected.size(); ++i)
    if (const std::optional<Array> &expected = trial.expected[i])
      if (std::optional<Mismatch> found = findMismatch(spec.signature.nameOfOutput(i), *expected,
                                                       run.outputs[i], tolerance, leewayOf(trial, i)))
        return found;
  return trial.expectedPrintout ? findMismatch(*trial.expectedPrintout, Printout::of(run.printed), tolerance,
                                               leewayOf(trial, run.outputs.size()))
                                : std::nullopt;
}

double relativeError(const Trial &trial, const ProgramRun &run) {
  double error = trial.expectedPrintout
                     ? relativeError(trial.expectedPrintout->numbers, Printout::of(run.printed).numbers,
                                     leewayOf(trial, run.outputs.size()))
                     : 0;
  for (int i = 0; i < run.outputs.size() && i < trial.expected.size(); ++i)
    if (const std::optional<Array> &expected = trial.expected[i])
      error = std::max(error, relativeError(*expected, run.outputs[i], leewayOf(trial, i)));
  return error;
}

Trial expecting(Inputs inputs, const ProgramRun &run, Route route) {
  return {.inputs = std::move(inputs),
          .expected = {run.outputs.begin(), run.outputs.end()},
          .expectedPrintout = run.printed.empty() && !run.outputs.empty()
                                  ? std::nullopt
                                  : std::optional(Printout::of(run.printed)),
          .route = route,
          .seconds = run.seconds,
          .freesArgument = run.freesArgumentAt.has_value()};
}

/// Such as "index [0, -3] into sizes [1, 12]" or "it needs 7 = 4". Empty where nothing was compared.
static std::string numbersOf(const ProgramRun &run) {
  static const std::map<std::string_view, std::string_view> signs{{"eq", "="}, {"ne", "≠"}, {"lt", "<"},
                                                                  {"le", "≤"}, {"gt", ">"}, {"ge", "≥"}};
  Shape index, sizes;
  std::vector<std::string> untrue;
  for (const Compared &pair : run.compared) {
    if (pair.predicate == "slt") {
      index.push_back(pair.left);
      sizes.push_back(pair.right);
    }
    if (!pair.holds())
      untrue.push_back(concat(pair.left, ' ',
                              signs.at(std::string_view(pair.predicate).substr(pair.predicate.size() - 2)),
                              ' ', pair.right));
  }
  if (contains(run.message, "out-of-bounds access") && !index.empty())
    return concat("index [", join(index, ", "), "] into sizes [", join(sizes, ", "), ']');
  return untrue.empty() || contains(run.message, "by zero") ? "" : "it needs " + join(untrue, " and ");
}

std::string describeStop(const ProgramRun &run) {
  std::string numbers = numbersOf(run);
  return concat(run.stop == ProgramRun::Assertion ? concat('"', run.message, '"') : run.message,
                numbers.empty() ? "" : concat(" (", numbers, ')'));
}

} // namespace lowerscope
