#include "core/trace/Wording.h"

#include "core/support/Text.h"

namespace lowerscope::wording {

/// From after `opening` up to the next `close`. Empty without the opening.
static std::string_view between(std::string_view text, std::string_view opening, char close) {
  size_t at = text.find(opening);
  if (at == npos)
    return {};
  text.remove_prefix(at + opening.size());
  return text.substr(0, text.find(close));
}

size_t findDumpHeader(std::string_view text) {
  return std::min(text.find(dumpHeaders[0]), text.find(dumpHeaders[1]));
}

bool hasDumpBefore(std::string_view output) {
  return contains(output, concat(dumpHeaders[0], "Before"));
}

bool startsPrintedPipeline(std::string_view line) {
  return line.starts_with("Pass Manager with ");
}

bool isAboutOp(std::string_view message) {
  return contains(message, "' op ");
}

std::string_view opNameIn(std::string_view message) {
  return std::ranges::count(message, '\'') < 2 ? std::string_view() : between(message, "'", '\'');
}

std::string_view undefinedSymbolIn(std::string_view message) {
  return consume(message, "undefined symbol: ") ? trim(message) : std::string_view();
}

std::optional<int> operandIn(std::string_view message) {
  for (std::string_view phrase : {"op operand #", "return operand ", "operand #"}) {
    std::string_view rest = between(message, phrase, ' ');
    if (std::optional<int64_t> number = parseInteger(rest.substr(0, rest.find_first_not_of("0123456789"))))
      return int(std::min<int64_t>(*number, INT32_MAX));
  }
  return std::nullopt;
}

bool speaksOfLegality(std::string_view message) {
  return containsAny(message, {"legalize", "not bufferized", "materializ", "failed to bufferize"});
}

bool speaksOfBufferization(std::string_view message) {
  return contains(message, "bufferize");
}

bool speaksOfLoopBuffers(std::string_view message) {
  return contains(message, "iter bbArg");
}

bool speaksOfCheck(std::string_view message) {
  return limitIn(message) ||
         containsAny(message, {"unexpected during", "illegal for this phase", "expected no unbounded stack"});
}

std::optional<Limit> limitIn(std::string_view message) {
  auto after = [&](std::string_view words) { return parseInteger(between(message, words, ' ')); };
  if (std::optional<int64_t> bytes = after("stack allocation limit of "))
    return Limit{Limit::Stack, *bytes, after("Got ")};
  if (std::optional<int64_t> bytes = after("shared memory; exceeded the limit of "))
    return Limit{Limit::SharedMemory, *bytes, after(" uses ")};
  if (std::optional<int64_t> bytes = after("large vector sizes ("))
    return Limit{Limit::Vector, *bytes, {}};
  return std::nullopt;
}

bool speaksOfUnknownDialect(std::string_view message) {
  return contains(message, "ialect") && containsAny(message, {"not found", "unregistered"});
}

bool speaksOfUnknownName(std::string_view message) {
  return containsAny(message, {"ialect", "unknown", "unregistered"});
}

std::string_view unknownPassIn(std::string_view output) {
  size_t close = output.find("' does not refer to a registered pass");
  size_t open = close == npos || close == 0 ? npos : output.rfind('\'', close - 1);
  return open == npos ? std::string_view() : output.substr(open + 1, close - open - 1);
}

std::string_view unknownFlagIn(std::string_view output) {
  return between(output, "Unknown command line argument '", '\'');
}

std::string_view requiredAnchorIn(std::string_view output) {
  return between(output, "restricted to '", '\'');
}

bool speaksOfTranslation(std::string_view message) {
  return containsAny(message, {"Translation", "translat", "cannot be converted to LLVM IR"});
}

bool speaksOfNesting(std::string_view output) {
  return containsAny(output,
                     {"restricted to '", "to schedule", "intended to run on", "was scheduled to run under"});
}

std::string_view failedAdditionIn(std::string_view output) {
  output.remove_prefix(std::min(output.find("failed to add "), output.size()));
  return takeLine(output);
}

std::string_view afterErrorMark(std::string_view line) {
  constexpr std::string_view mark = "error: ";
  return contains(line, mark) ? line.substr(line.rfind(mark) + mark.size()) : line;
}

bool startsStackTrace(std::string_view line) {
  return line.starts_with("Stack dump");
}

bool reportsCrash(std::string_view output) {
  return containsAny(output, {"Stack dump", "PLEASE submit a bug report", "Fatal Python error"}) ||
         isAssertionLine(output);
}

bool isAssertionLine(std::string_view line) {
  return containsAny(
      line, {"Assertion `", "Assertion '", "Assertion failed: ", "LLVM ERROR:", "UNREACHABLE executed"});
}

std::string_view fromCrashOn(std::string_view output) {
  std::string_view previous;
  for (std::string_view rest = output; !rest.empty();) {
    std::string_view line = takeLine(rest);
    // A pass often prints its reason by itself, and then gives up.
    bool leadsUp = !previous.empty() && isLetter(previous[0]) &&
                   !containsAny(previous, {"error: ", "note: ", "arning: ", "remark: "}) &&
                   !previous.ends_with('{') && !reportsCrash(previous);
    if (isAssertionLine(line))
      return output.substr((leadsUp ? previous : line).data() - output.data());
    previous = line;
  }
  return output;
}

std::string crashCauseIn(std::string_view output) {
  if (!isAssertionLine(output))
    return {};
  output = fromCrashOn(output);
  std::string_view first = trim(takeLine(output));
  return isAssertionLine(first) ? std::string(first)
                                : concat(first, first.ends_with('.') ? " " : ". ", trim(takeLine(output)));
}

bool onlyReportsFailure(std::string_view message) {
  return message.starts_with("Failures have been detected while processing");
}

std::string_view failedPassIn(std::string_view text) {
  return between(text.substr(std::min(text.find("Pipeline failed while executing"), text.size())), "`", '`');
}

bool speaksOfMissingInclude(std::string_view output) {
  return contains(output, "find include file");
}

bool reportsFullDisk(std::string_view output) {
  return contains(output, "No space left on device");
}

bool logsPass(std::string_view actionLog) {
  return contains(actionLog, "pass-execution");
}

bool logsGreedyDriver(std::string_view actionLog) {
  return contains(actionLog, "GreedyPatternRewriteIteration");
}

bool isOverheadRow(std::string_view name) {
  return isOneOf(name, {"Parser", "Output", "Rest"});
}

} // namespace lowerscope::wording
