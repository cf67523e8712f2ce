#include "core/explain/Declines.h"

#include "core/ir/OpTraits.h"
#include "core/patterns/ActionLog.h"
#include "core/support/Text.h"

namespace lowerscope {

OpRef sameOpIn(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop) {
  OpRef other{step, step == none || analysis.trace().steps[step].isMissing
                        ? none
                        : followOp(analysis, op, step, stop)};
  return other && analysis.plainSnapshot(step)->ops[other.op].name ==
                      analysis.plainSnapshot(op.step)->ops[op.op].name
             ? other
             : OpRef();
}

OpRef declinedOpOf(const Analysis &analysis, const Finding &finding, const std::stop_token &stop) {
  if (!finding.cause || !finding.cause->op ||
      !isOneOf(finding.explanation.kind, {FindingKind::Unconverted, FindingKind::Leftover,
                                          FindingKind::Materialization, FindingKind::UnknownDialect}))
    return {};
  OpRef op = sameOpIn(analysis, finding.cause->op, analysis.trace().steps[finding.cause->step].before, stop);
  SnapshotPtr snapshot = op ? analysis.plainSnapshot(op.step) : nullptr;
  return op && !snapshot->ops[op.op].is(Trait::Function) && !isCast(snapshot->ops[op.op]) ? op : OpRef();
}

static std::string listPatterns(const std::vector<std::string> &patterns) {
  constexpr size_t mostNamed = 4;
  if (patterns.size() == 1)
    return patterns[0].empty() ? "a pattern that has no name" : "the pattern " + patternTitle(patterns[0]);
  return concat("the patterns ",
                join(patterns | std::views::take(mostNamed) | std::views::transform(patternTitle), ", "),
                patterns.size() > mostNamed ? concat(" and ", patterns.size() - mostNamed, " more") : "");
}

std::string describeDecline(const Decline &decline, const Trace &trace, int step, const Op &op) {
  const std::string &pass = trace.steps[step].pass;
  std::string out;
  if (decline.isLogged && decline.patterns.empty() && decline.general.empty())
    out = concat(pass, " has no pattern for ", op.name,
                 ": it tried none on it. Add one, or have another pass lower or decompose the op first.");
  else if (decline.isLogged && decline.patterns.empty())
    out =
        concat(pass, " has no pattern for ", op.name, " alone. It tried only ", listPatterns(decline.general),
               ", as on any op, which has no case for this one or declined it.");
  else if (decline.isLogged && op.is(Trait::Placeholder) && !decline.nearest)
    out = concat(pass, " tried ", listPatterns(decline.patterns), ", as on every ", op.registeredName(),
                 ". That has no case for ", op.name, ", or the case declined this one.");
  else if (decline.isLogged)
    out = concat(pass, " tried ", listPatterns(decline.patterns), " on it, which declined.");
  if (!out.empty() && trace.provenance == Provenance::Dumps && trace.steps[step].options.empty())
    out += " That is with its default options, since the log has none.";
  if (decline.nearest)
    out += concat(" It lowers ", decline.nearest->change,
                  decline.nearest->right.empty() && decline.nearest->wrong.empty() ? '.' : ':');
  else if (decline.lowersAlone)
    out += " Alone in a function it lowers, so the reason lies in the ops around it.";
  else if (decline.wasVaried && !decline.patterns.empty())
    out += " No other rank, element type, attribute or constant that was tried makes it lower.";
  if (!decline.otherPass.empty())
    out += concat(' ', decline.otherPass, ", which is not in the pipeline, lowers it.");
  return std::string(trim(out));
}

void explainDecline(const Analysis &analysis, Finding &finding, const std::stop_token &stop) {
  OpRef op = declinedOpOf(analysis, finding, stop);
  if (!op || !finding.cause)
    return;
  Decline decline = analysis.decline(finding.cause->step, op.op, true, stop);
  Explanation &out = finding.explanation;
  if (decline.patterns.empty() && !decline.nearest && !out.isVague)
    return;
  SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
  std::string words = describeDecline(decline, analysis.trace(), finding.cause->step, snapshot->ops[op.op]);
  if (words.empty())
    return;
  out.advice = out.isVague ? words : concat(out.advice, ' ', words);
  for (std::string &pattern : decline.patterns)
    finding.patterns.push_back({std::move(pattern)});
  finding.nearest = decline.nearest;
  if (decline.nearest)
    std::tie(out.wrong, out.right) = std::pair(decline.nearest->wrong, decline.nearest->right);
}

std::optional<Cause> blameDecliner(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  constexpr size_t mostAsked = 12;
  const Trace &trace = analysis.trace();
  std::vector<int> steps = trace.route(0, op.step);
  for (int step : steps | std::views::reverse | std::views::take(mostAsked)) {
    OpRef former = sameOpIn(analysis, op, trace.steps[step].before, stop);
    if (!former)
      break;
    // It has patterns for nearly every op, and is to remove none.
    if (trace.steps[step].pass == "canonicalize" ||
        analysis.decline(step, former.op, false, stop).patterns.empty())
      continue;
    if (step == op.step)
      break;
    if (analysis.decline(step, former.op, true, stop).nearest)
      return Cause{.step = step,
                   .origin = originOf(analysis, op, stop),
                   .op = former,
                   .reason = concat(trace.steps[step].pass, " lowers ops like this ",
                                    analysis.plainSnapshot(op.step)->ops[op.op].name,
                                    ", but left it and said nothing. ", trace.steps[op.step].pass,
                                    " only trips over it.")};
  }
  return std::nullopt;
}

} // namespace lowerscope
