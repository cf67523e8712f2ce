#include "core/values/Closeness.h"

#include "core/support/Text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace lowerscope {
namespace {

constexpr long double endless = std::numeric_limits<long double>::infinity();

std::pair<double, double> usualTolerance(ElementType type) {
  int bytes = type.kind == ElementType::Complex ? type.bytes / 2 : type.bytes;
  return type.isExact()                         ? std::pair(0.0, 0.0)
         : type.kind == ElementType::BrainFloat ? std::pair(4e-2, 1e-2)
         : bytes == 2                           ? std::pair(1e-2, 1e-3)
         : bytes == 4                           ? std::pair(1e-4, 1e-5)
                                                : std::pair(1e-5, 1e-8);
}

long double magnitude(Element value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

/// The lower quartile, rounded down to a power of ten. A mask's huge values must not set the scale.
double typicalMagnitude(const Array &array) {
  constexpr int64_t samples = 1000;
  constexpr double masking = 1e4;
  std::vector<double> sizes;
  for (int64_t i = 0; i < array.size(); i += 1 + (array.size() / samples))
    if (auto size = double(magnitude(array.at(i))); size < masking)
      sizes.push_back(size);
  if (sizes.empty())
    return 0;
  auto quartile = sizes.begin() + (sizes.size() - 1) / 4;
  std::ranges::nth_element(sizes, quartile);
  return std::pow(10, std::floor(std::log10(*quartile)));
}

long double errorAt(const Mismatch &mismatch, int64_t index) {
  Element want = mismatch.expected.at(index), got = mismatch.actual.at(index);
  if (want == got || (std::isnan(magnitude(want)) && std::isnan(magnitude(got))))
    return 0;
  long double error = magnitude(got - want);
  return std::isfinite(error) ? error : endless;
}

} // namespace

long double Mismatch::excess(int64_t index) const {
  long double error = errorAt(*this, index);
  return error == 0 || error == endless ? error
                                        : error / (absolute + (relative * magnitude(expected.at(index))));
}

std::optional<Mismatch> findMismatch(std::string what, const Array &expected, const Array &actual,
                                     Tolerance tolerance) {
  if (expected == actual)
    return std::nullopt;
  Mismatch mismatch{std::move(what), expected, actual};
  // A signless result has the sign of what is expected of it.
  if (expected.type.isInteger() && actual.type.isInteger() && expected.type.bytes == actual.type.bytes)
    mismatch.actual.type = expected.type;
  auto [relative, absolute] = std::max(usualTolerance(actual.type), usualTolerance(expected.type));
  // Where large terms cancel, a sum is as far off as its terms were, however small it is itself.
  if (!tolerance.relative && relative > 0)
    absolute = std::max(absolute, relative * typicalMagnitude(expected));
  double slack = actual.type.isExact() ? 1 : tolerance.slack;
  mismatch.relative = slack * tolerance.relative.value_or(relative);
  mismatch.absolute = slack * tolerance.absolute.value_or(absolute);
  if (mismatch.isOfShape())
    return mismatch;
  for (int64_t i = 0; i < expected.size(); ++i) {
    if (mismatch.excess(i) <= 1)
      continue;
    if (mismatch.count++ == 0)
      mismatch.first = mismatch.worst = i;
    if (errorAt(mismatch, i) > errorAt(mismatch, mismatch.worst))
      mismatch.worst = i;
  }
  return mismatch.count == 0 ? std::nullopt : std::optional(std::move(mismatch));
}

Printout Printout::of(std::string_view text) {
  std::vector<double> numbers;
  std::string words;
  bool areWhole = true;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = std::max(at + 1, std::min(text.find_first_of(" \t\r\n,()[]=", at), text.size()));
    std::string_view token = text.substr(at, end - at);
    double value = 0;
    if (auto [rest, error] = std::from_chars(token.begin(), token.end(), value);
        error == std::errc() && rest == token.end()) {
      numbers.push_back(value);
      areWhole &= parseInteger(token).has_value();
    } else if (!token.starts_with("0x") && !isSpace(token[0])) {
      words += token;
    }
  }
  // A float is printed with six digits, so it is no better than an f32.
  Printout printout{Array::sized(elementTypeNamed(areWhole ? "i64" : "f32").value_or(ElementType()),
                                 {int64_t(numbers.size())}),
                    words};
  for (size_t i = 0; i < numbers.size(); ++i)
    printout.numbers.set(i, numbers[i]);
  return printout;
}

HeatMap HeatMap::of(const Mismatch &mismatch) {
  constexpr int64_t mostRows = 12, mostColumns = 24;
  const Shape &shape = mismatch.expected.shape;
  if (mismatch.isOfShape() || mismatch.expected.size() < 2)
    return {};
  int64_t columns = shape.back(), rows = mismatch.expected.size() / columns;
  HeatMap map{int(std::min(rows, mostRows)), int(std::min(columns, mostColumns))};
  map.cells.resize(size_t(map.rows) * map.columns);
  long double worst = errorAt(mismatch, mismatch.worst);
  for (int64_t i = 0; i < mismatch.expected.size(); ++i) {
    if (mismatch.excess(i) <= 1)
      continue;
    long double share = errorAt(mismatch, i) == worst ? 1 : errorAt(mismatch, i) / worst;
    int &cell =
        map.cells[(i / columns * map.rows / rows * map.columns) + (i % columns * map.columns / columns)];
    cell = std::max(cell, 1 + (share > 0.01) + (share > 0.25) + (share > 0.75));
  }
  map.caption =
      concat("The error over ", shapeText(shape), shape.size() > 1 ? ", with the last dimension across" : "",
             map.cells.size() < mismatch.expected.size() ? "; each cell is the worst of a block" : "", ". ",
             glyph(0), " is close, ", glyph(levels - 1), " is the worst.");
  return map;
}

std::string_view HeatMap::glyph(int level) {
  constexpr std::array<std::string_view, levels> glyphs{"·", "░", "▒", "▓", "█"};
  return glyphs.at(level);
}

} // namespace lowerscope
