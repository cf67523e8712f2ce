#include "core/trace/Diagnostic.h"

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

std::optional<Diagnostic> parseDiagnosticLine(std::string_view line) {
  if (line.empty() || isSpace(line[0]) || line[0] == '%' || line[0] == '"')
    return std::nullopt;
  constexpr std::array<std::string_view, 4> words{"error: ", "warning: ", "remark: ", "note: "};
  for (size_t at = 0;;) {
    for (size_t i = 0; i < words.size(); ++i)
      if (line.substr(at).starts_with(words[i]))
        return Diagnostic{.severity = Severity(i),
                          .where = parsePlace(line.substr(0, at == 0 ? 0 : at - 2)),
                          .message = std::string(trim(line.substr(at + words[i].size()))),
                          .text = concat(line, '\n')};
    at = line.find(": ", at);
    if (at == npos)
      return std::nullopt;
    at += 2;
  }
}

std::string Diagnostic::currentOperation() const {
  constexpr std::string_view marker = "note: see current operation:";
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
