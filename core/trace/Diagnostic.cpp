#include "core/trace/Diagnostic.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

#include <array>

namespace lowerscope {

static SourcePoint parsePlace(std::string_view place) {
  if (std::vector<SourcePoint> points = pointsIn(place); !points.empty())
    return points[0];
  std::array<int, 2> numbers{};
  int found = 0;
  for (size_t colon; found < 2 && (colon = place.rfind(':')) != npos; ++found) {
    std::optional<int64_t> number = parseInteger(place.substr(colon + 1));
    if (!number)
      break;
    numbers = {int(*number), numbers[0]};
    place = place.substr(0, colon);
  }
  if (place == "<unknown>" || found == 0)
    return {};
  return {std::string(place), numbers[0], numbers[1]};
}

/// Removes `loc(...): ` from the front, and returns what is between the brackets.
static std::string_view takeNamedLocation(std::string_view &words) {
  size_t end = words.starts_with("loc(") ? skipBrackets(words, 3) : npos;
  if (end == npos || !words.substr(end).starts_with(": "))
    return {};
  std::string_view location = words.substr(4, end - 5);
  words.remove_prefix(end + 2);
  return location;
}

static std::string messageIn(std::string_view words) {
  takeNamedLocation(words);
  return std::string(trim(words));
}

std::string Diagnostic::namedLocation() const {
  std::string_view rest = text, first = takeLine(rest);
  first.remove_prefix(std::min(first.find("loc("), first.size()));
  return where.line > 0 ? "" : std::string(takeNamedLocation(first));
}

std::optional<Diagnostic> parseDiagnosticLine(std::string_view line) {
  // An op starts so too, but has a space before any colon that a number follows.
  bool isOp = startsWithAny(line, {"%", "\""}) && parsePlace(line.substr(0, line.find(' ') - 1)).column == 0;
  if (line.empty() || isSpace(line[0]) || isOp)
    return std::nullopt;
  constexpr std::array<std::string_view, 4> words{"error: ", "warning: ", "remark: ", "note: "};
  for (size_t at = 0;;) {
    for (size_t i = 0; i < words.size(); ++i)
      if (line.substr(at).starts_with(words[i]))
        return Diagnostic{.severity = Severity(i),
                          .where = parsePlace(line.substr(0, at == 0 ? 0 : at - 2)),
                          .message = messageIn(line.substr(at + words[i].size())),
                          .text = concat(line, '\n')};
    at = line.find(": ", at);
    if (at == npos)
      return std::nullopt;
    at += 2;
  }
}

std::string Diagnostic::currentOperation() const {
  constexpr std::string_view marker = ": see current operation:";
  size_t at = text.find(marker);
  if (at == npos)
    return {};
  std::vector<std::string_view> lines;
  for (std::string_view line : splitLines(trim(std::string_view(text).substr(at + marker.size())))) {
    if (parseDiagnosticLine(line))
      break;
    if (trim(line) == "^" && lines.size() > 1) { // The caret under a quoted source line.
      lines.pop_back();
      break;
    }
    lines.push_back(line);
  }
  return join(lines, "\n");
}

} // namespace lowerscope
