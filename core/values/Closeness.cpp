#include "core/values/Closeness.h"

#include "core/support/Text.h"

#include <charconv>
#include <cmath>

namespace lowerscope {
namespace {

constexpr long double endless = std::numeric_limits<long double>::infinity();

std::pair<double, double> usualTolerance(ElementType type) {
  return type.isExact()           ? std::pair(0.0, 0.0)
         : type.precision() == 8  ? std::pair(4e-2, 1e-2)
         : type.precision() == 11 ? std::pair(1e-2, 1e-3)
         : type.precision() == 24 ? std::pair(1e-4, 1e-5)
                                  : std::pair(1e-5, 1e-8);
}

long double magnitude(Element value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

bool isNan(Element value) {
  return std::isnan(value.real()) || std::isnan(value.imag());
}

long double distance(Element a, Element b) {
  if (a == b || (isNan(a) && isNan(b)))
    return 0;
  long double error = magnitude(a - b);
  return std::isfinite(error) ? error : endless;
}

bool areOppositeZeros(Element a, Element b) {
  return a == Element() && b == Element() && std::signbit(a.real()) != std::signbit(b.real());
}

/// The lower quartile, rounded down to a power of ten, and the largest. Neither zeros nor a mask's huge
/// values set the scale.
std::pair<double, double> scaleOf(const Array &array) {
  constexpr int64_t samples = 1000;
  constexpr double masking = 1e4;
  std::vector<double> sizes;
  for (int64_t i = 0; i < array.size(); i += 1 + (array.size() / samples))
    if (auto size = double(magnitude(array.at(i))); size > 0 && size < masking)
      sizes.push_back(size);
  if (sizes.empty())
    return {};
  std::ranges::sort(sizes);
  return {std::pow(10, std::floor(std::log10(sizes[(sizes.size() - 1) / 4]))), sizes.back()};
}

void setTolerance(Mismatch &mismatch, Tolerance tolerance, const Leeway &leeway) {
  auto [relative, absolute] =
      std::max(usualTolerance(mismatch.actual.type), usualTolerance(mismatch.expected.type));
  bool isGiven = tolerance.relative || tolerance.absolute;
  mismatch.isMeasured = !isGiven && leeway.isTight && !leeway.rounding.empty();
  if (mismatch.isMeasured)
    return;
  // Where large terms cancel, a sum is as far off as its terms were, however small it is itself.
  if (!tolerance.relative && relative > 0) {
    auto [typical, largest] = scaleOf(mismatch.expected);
    absolute =
        std::max(relative * typical, leeway.rounding.empty() ? std::min(absolute, relative * largest) : 0);
  }
  double slack = mismatch.actual.type.isExact() ? 1 : tolerance.slack;
  mismatch.relative = slack * tolerance.relative.value_or(relative);
  mismatch.absolute = slack * tolerance.absolute.value_or(absolute);
}

} // namespace

void Leeway::measure(const Array &own, const Array &wide, std::span<const Array> noisy) {
  if (wide.size() != own.size() ||
      std::ranges::any_of(noisy, [&](const Array &run) { return run.size() != own.size(); }))
    return;
  // The noise is some times what rounding does. A short float has no digits for a wider margin.
  double far = own.type.isExact() ? 1 : own.type.precision() < 24 ? 4 : 16;
  double unit = own.type.isExact() || own.type == anyNumber ? 0 : std::ldexp(1, -own.type.precision());
  long double largest = own.type.range().second;
  auto narrowed = [&](Element value) {
    return !own.type.isExact() && std::abs(value.real()) > largest ? Element(value.real() * endless) : value;
  };
  rounding.resize(own.size());
  for (int64_t i = 0; i < own.size(); ++i) {
    Element truth = narrowed(wide.at(i));
    long double error =
        std::max(distance(own.at(i), truth), std::isfinite(magnitude(truth)) ? unit * magnitude(truth) : 0);
    for (const Array &run : noisy)
      error =
          std::max(error, areOppositeZeros(run.at(i), own.at(i)) ? std::numeric_limits<double>::denorm_min()
                                                                 : distance(narrowed(run.at(i)), truth));
    rounding[i] = double(far * error);
  }
}

long double Mismatch::errorAt(int64_t index) const {
  return distance(expected.at(index), actual.at(index));
}

std::optional<Mismatch> findMismatch(std::string what, const Array &expected, const Array &actual,
                                     Tolerance tolerance, const Leeway &leeway) {
  if (expected == actual)
    return std::nullopt;
  Mismatch mismatch{.what = std::move(what), .expected = expected, .actual = actual};
  // A signless result has the sign of what is expected of it.
  if (expected.type.isInteger() && actual.type.isInteger() && expected.type.bytes == actual.type.bytes)
    mismatch.actual.type = expected.type;
  if (mismatch.isOfShape())
    return mismatch;
  setTolerance(mismatch, tolerance, leeway);

  bool usesRounding = !tolerance.relative && !tolerance.absolute && leeway.rounding.size() == expected.size();
  mismatch.isWrong.resize(expected.size());
  // So much rounding comes of terms that are large enough to overflow in another order.
  long double nearOverflow = expected.type.isExact()
                                 ? endless
                                 : std::ldexp(expected.type.range().second, -expected.type.precision() - 6);
  for (int64_t i = 0; i < expected.size(); ++i) {
    long double error = mismatch.errorAt(i), rounding = usesRounding ? leeway.rounding[i] : 0;
    bool isFar =
        error == endless
            ? rounding < nearOverflow
            : error > rounding && error > mismatch.absolute + (mismatch.relative * magnitude(expected.at(i)));
    bool losesSign = mismatch.isMeasured && leeway.keepsZeroSigns && rounding == 0 &&
                     areOppositeZeros(expected.at(i), actual.at(i));
    if ((!isFar && !losesSign) || (i < leeway.isUndefined.size() && leeway.isUndefined[i]))
      continue;
    mismatch.isWrong[i] = true;
    if (mismatch.count++ == 0)
      mismatch.first = mismatch.worst = i;
    if (error > mismatch.errorAt(mismatch.worst))
      mismatch.worst = i;
  }
  if (mismatch.count == 0)
    return std::nullopt;
  if (mismatch.isMeasured && usesRounding)
    mismatch.absolute = leeway.rounding[mismatch.first];
  return mismatch;
}

double relativeError(const Array &expected, const Array &actual, const Leeway &leeway) {
  if (expected.size() != actual.size())
    return INFINITY;
  long double error = 0, largest = 0;
  for (int64_t i = 0, size = expected.bytes == actual.bytes ? 0 : expected.size(); i < size; ++i) {
    if ((i < leeway.isUndefined.size() && leeway.isUndefined[i]) ||
        (i < leeway.rounding.size() && std::isinf(leeway.rounding[i])))
      continue;
    error = std::max(error, distance(expected.at(i), actual.at(i)));
    if (long double size = magnitude(expected.at(i)); std::isfinite(size))
      largest = std::max(largest, size);
  }
  return double(largest == 0 ? error : error / largest);
}

Printout Printout::of(std::string_view text) {
  Printout printout;
  std::vector<long double> numbers;
  for (std::string_view token : splitAtAny(text, " \t\r\n,()[]=")) {
    double value = 0;
    uint64_t size = 0;
    auto parses = [&](std::string_view digits, auto &number) {
      auto [rest, error] = std::from_chars(digits.begin(), digits.end(), number);
      return error == std::errc() && rest == digits.end();
    };
    bool isNegative = token.starts_with('-'), isWhole = parses(token.substr(isNegative), size);
    if (isWhole || parses(token, value)) {
      numbers.push_back(isWhole ? static_cast<long double>(size) * (isNegative ? -1 : 1) : value);
      printout.isWhole.push_back(isWhole);
    } else if (!token.starts_with("0x")) {
      printout.words += token;
    }
  }
  bool areWhole =
      std::ranges::count(printout.isWhole, false) == 0 && std::ranges::all_of(numbers, [](long double value) {
        return value >= INT64_MIN && value <= INT64_MAX;
      });
  printout.numbers = Array::sized(areWhole ? elementTypeNamed("i64").value_or(anyNumber) : anyNumber,
                                  {int64_t(numbers.size())});
  for (size_t i = 0; i < numbers.size(); ++i)
    printout.numbers.set(i, numbers[i]);
  return printout;
}

std::optional<Mismatch> findMismatch(const Printout &expected, const Printout &actual, Tolerance tolerance,
                                     Leeway leeway) {
  // A float is printed with six digits, so it is no better than an f32. An integer is printed whole.
  constexpr double ofFloat = 1e-4;
  const Array &wanted = expected.numbers;
  double floor = leeway.rounding.empty() ? ofFloat * scaleOf(wanted).first : 0;
  leeway.rounding.resize(wanted.size());
  for (int64_t i = 0; i < wanted.size() && i < actual.isWhole.size(); ++i)
    if (long double value = wanted.at(i).real();
        std::isfinite(value) && (!actual.isWhole[i] || value != std::trunc(value)))
      leeway.rounding[i] =
          std::max(leeway.rounding[i], tolerance.slack * double(floor + (ofFloat * std::abs(value))));
  leeway.isTight = true;
  leeway.keepsZeroSigns = false;
  std::optional<Mismatch> found = findMismatch("printed output", wanted.convertedTo(anyNumber),
                                               actual.numbers.convertedTo(anyNumber), tolerance, leeway);
  if (found) {
    std::tie(found->expected, found->actual) = std::pair(wanted, actual.numbers);
    found->isMeasured = false;
  } else if (!expected.words.empty() && expected.words != actual.words) {
    return Mismatch{.what = concat("printed text, '", shorten(actual.words, 60), "' for '",
                                   shorten(expected.words, 60), "',"),
                    .expected = wanted,
                    .actual = wanted};
  }
  return found;
}

} // namespace lowerscope
