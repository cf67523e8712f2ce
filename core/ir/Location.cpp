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

} // namespace lowerscope
