#include "core/ir/AffineMap.h"

#include "core/ir/Scan.h"
#include "core/support/Limits.h"

#include <algorithm>

namespace lowerscope {
namespace {

class Evaluator {
public:
  Evaluator(const AffineMap &map, std::string_view expression, std::span<const int64_t> point)
      : map(map), point(point), rest(expression) {}

  std::optional<int64_t> run() {
    int64_t value = sum(0);
    return failed || !trim(rest).empty() ? std::nullopt : std::optional(value);
  }

private:
  bool take(std::string_view token) {
    rest = trim(rest);
    return !failed && consume(rest, token);
  }

  int64_t sum(int depth) {
    int64_t value = product(depth);
    while (true) {
      if (take("+"))
        failed |= __builtin_add_overflow(value, product(depth), &value);
      else if (take("-"))
        failed |= __builtin_sub_overflow(value, product(depth), &value);
      else
        return value;
    }
  }

  int64_t product(int depth) {
    int64_t value = atom(depth);
    while (true) {
      if (take("*")) {
        failed |= __builtin_mul_overflow(value, atom(depth), &value);
        continue;
      }
      bool floor = take("floordiv"), ceil = !floor && take("ceildiv");
      if (!floor && !ceil && !take("mod"))
        return value;
      int64_t divisor = atom(depth);
      if (divisor <= 0) {
        failed = true;
        return 0;
      }
      int64_t quotient = value / divisor, remainder = value % divisor;
      value = floor  ? quotient - (remainder < 0)
              : ceil ? quotient + (remainder > 0)
                     : remainder + (remainder < 0 ? divisor : 0);
    }
  }

  int64_t atom(int depth) {
    failed |= depth > limits::nesting;
    int64_t value = 0;
    if (take("-")) {
      failed |= __builtin_sub_overflow(0, atom(depth + 1), &value);
    } else if (take("(")) {
      value = sum(depth + 1);
      failed |= !take(")");
    } else {
      std::string_view word = rest.substr(0, skipIdentifier(rest, 0));
      rest.remove_prefix(word.size());
      size_t dim = std::ranges::find(map.dims, word) - map.dims.begin();
      std::optional<int64_t> known =
          dim < std::min(map.dims.size(), point.size()) ? point[dim] : parseInteger(word);
      failed |= !known;
      value = known.value_or(0);
    }
    return value;
  }

  const AffineMap &map;
  std::span<const int64_t> point;
  std::string_view rest;
  bool failed = false;
};

/// Removes a leading bracketed list from `text` and appends its items.
bool takeList(std::string_view &text, char open, std::vector<std::string> &items) {
  text = trim(text);
  size_t end = text.starts_with(open) ? skipBrackets(text, 0) : npos;
  if (end == npos)
    return false;
  for (std::string_view item : splitTopLevel(text.substr(1, end - 2)))
    items.emplace_back(item);
  text = trim(text.substr(end));
  return true;
}

} // namespace

std::optional<int> AffineMap::plainDim(int result) const {
  auto found = std::ranges::find(dims, results[result]);
  return found == dims.end() ? std::nullopt : std::optional<int>(found - dims.begin());
}

bool AffineMap::mentions(int result, int dim) const {
  std::string_view expression = results[result];
  for (size_t at = 0; at < expression.size();) {
    size_t end = skipIdentifier(expression, at);
    if (expression.substr(at, end - at) == dims[dim])
      return true;
    at = end + 1;
  }
  return false;
}

std::optional<int64_t> AffineMap::evaluate(int result, std::span<const int64_t> point) const {
  return Evaluator(*this, results[result], point).run();
}

std::string AffineMap::text() const {
  std::string symbolList = symbols.empty() ? "" : concat('[', join(symbols, ", "), ']');
  return concat("affine_map<(", join(dims, ", "), ')', symbolList, " -> (", join(results, ", "), ")>");
}

std::optional<AffineMap> parseAffineMap(std::string_view text) {
  text = trim(text);
  if (!consume(text, "affine_map"))
    return std::nullopt;
  text = unwrap(text, '<');
  AffineMap map;
  if (!takeList(text, '(', map.dims))
    return std::nullopt;
  takeList(text, '[', map.symbols);
  if (!consume(text, "->") || !takeList(text, '(', map.results))
    return std::nullopt;
  return map;
}

} // namespace lowerscope
