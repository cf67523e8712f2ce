#include "core/reduce/Failure.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

namespace lowerscope {

Failure Failure::of(const Analysis &analysis, const Report &report, const Finding &finding) {
  const Trace &trace = analysis.trace();
  auto nameOf = [&](OpRef op) {
    return std::string(op ? analysis.plainSnapshot(op.step)->ops[op.op].name : "");
  };
  Failure failure{
      .outcome = finding.severity == Severity::Error &&
                         (trace.steps[finding.step].status != StepStatus::Done || trace.failedStep() == none)
                     ? report.outcome
                     : Outcome::Ok,
      .kind = finding.explanation.kind,
      .pass = trace.steps[finding.step].pass,
      .words = gistOf(finding.message)};
  if (finding.cause)
    failure.guiltyPass = trace.steps[finding.cause->step].pass;
  for (int step : finding.cause.value_or(Cause()).accomplices)
    failure.accomplices.push_back(trace.steps[step].pass);
  if (failure.outcome == Outcome::Hang) // Its message is the time limit.
    failure.words.clear();
  if (failure.outcome == Outcome::Crash || failure.outcome == Outcome::Hang)
    return failure;
  failure.ops = {nameOf({finding.step, finding.op}),
                 finding.cause && finding.cause->origin ? finding.cause->origin->input.name : ""};
  for (const Mention &other : finding.related)
    failure.ops.push_back(nameOf(other.op));
  return failure;
}

bool Failure::resembles(const Failure &other) const {
  return accomplices == other.accomplices &&
         std::tie(outcome, kind, pass, words, guiltyPass) ==
             std::tie(other.outcome, other.kind, other.pass, other.words, other.guiltyPass);
}

std::string gistOf(std::string_view message) {
  message = message.substr(0, std::min(message.find(": %"), message.find(": \"")));
  std::string gist;
  for (size_t at = 0, end = 0; at < message.size(); at = end) {
    char c = message[at];
    size_t closed =
        c == '<' && at > 0 && isIdentifierChar(message[at - 1]) ? skipBrackets(message, at) : npos;
    end = c == '%' || c == '@' ? skipValueName(message, at)
          : closed != npos     ? closed
          : isLetter(c)        ? skipIdentifier(message, at)
                               : at + 1;
    if (!isDigit(c))
      gist += message.substr(at, isLetter(c) ? end - at : 1);
  }
  return gist;
}

CrashSite CrashSite::in(std::string_view output) {
  constexpr size_t handlerAndTwoMore = 6, withinPage = 3;
  CrashSite site;
  for (std::string_view line : splitLines(output)) {
    line = trim(line);
    size_t address = line.find(" 0x");
    if (wording::isAssertionLine(line))
      site.assertion = gistOf(line);
    else if (address != npos && (line[0] == '#' || isDigit(line[0])) &&
             site.frames.size() < handlerAndTwoMore)
      // Where code is loaded differs from run to run, but only by whole pages.
      site.frames.emplace_back(line.substr(skipIdentifier(line, address + 2) - withinPage, withinPage));
  }
  return site;
}

} // namespace lowerscope
