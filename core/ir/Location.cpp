#include "core/ir/Location.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

#include <charconv>
#include <filesystem>

namespace lowerscope {

/// Reads `:123` at `at` and moves past it.
static bool takeNumber(std::string_view text, size_t &at, int &number) {
  if (at + 1 >= text.size() || text[at] != ':' || !isDigit(text[at + 1]))
    return false;
  at = std::from_chars(&text[at + 1], text.end(), number).ptr - text.begin();
  return true;
}

std::string shortPlace(const SourcePoint &point) {
  return concat(std::filesystem::path(point.file).filename().string(), ':', point.line);
}

std::vector<SourcePoint> pointsIn(std::string_view location) {
  std::vector<SourcePoint> points;
  for (size_t quote = location.find('"'); quote != npos;) {
    size_t at = skipString(location, quote);
    std::string_view file = location.substr(quote, at - quote);
    SourcePoint point;
    if (takeNumber(location, at, point.line)) {
      takeNumber(location, at, point.column);
      point.file = unquote(file);
      points.push_back(std::move(point));
    }
    quote = location.find('"', at);
  }
  return points;
}

bool isUnknownLocation(std::string_view location) {
  while (consume(location, "callsite(")) {
  }
  return location.empty() || location.starts_with("unknown");
}

std::vector<std::string_view> fusedParts(std::string_view location) {
  if (!consume(location, "fused"))
    return {};
  if (location.starts_with('<'))
    location.remove_prefix(std::min(skipBrackets(location, 0), location.size()));
  return location.empty() ? std::vector<std::string_view>() : splitTopLevel(unwrap(location, '['));
}

std::vector<std::string_view> wrappedParts(std::string_view location) {
  if (location.starts_with('"') && location.ends_with(')'))
    return {unwrap(location.substr(skipString(location, 0)), '(')};
  if (!consume(location, "callsite"))
    return {};
  constexpr std::string_view joint = " at ";
  location = unwrap(location, '(');
  size_t at = findTopLevel(location, joint);
  return at == npos ? std::vector<std::string_view>()
                    : std::vector{location.substr(0, at), location.substr(at + joint.size())};
}

} // namespace lowerscope
