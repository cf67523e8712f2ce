#include "core/values/Array.h"

#include "core/opinfo/Registry.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <random>

namespace lowerscope {
namespace {

constexpr std::array<ElementType, 15> elementTypes{{{"i1", ElementType::Bool, 1},
                                                    {"i8", ElementType::Signed, 1},
                                                    {"i16", ElementType::Signed, 2},
                                                    {"i32", ElementType::Signed, 4},
                                                    {"i64", ElementType::Signed, 8},
                                                    {"ui8", ElementType::Unsigned, 1},
                                                    {"ui16", ElementType::Unsigned, 2},
                                                    {"ui32", ElementType::Unsigned, 4},
                                                    {"ui64", ElementType::Unsigned, 8},
                                                    {"f16", ElementType::Float, 2},
                                                    {"bf16", ElementType::BrainFloat, 2},
                                                    {"f32", ElementType::Float, 4},
                                                    {"f64", ElementType::Float, 8},
                                                    {"complex<f32>", ElementType::Complex, 8},
                                                    {"complex<f64>", ElementType::Complex, 16}}};

template <typename T> T load(const char *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T> void store(char *to, T value) {
  std::memcpy(to, &value, sizeof value);
}

long double loadFloat(const char *from, int bytes) {
  if (bytes == anyNumber.bytes)
    return static_cast<long double>(load<double>(from)) + load<double>(from + sizeof(double));
  return bytes == 2 ? double(load<_Float16>(from)) : bytes == 4 ? load<float>(from) : load<double>(from);
}

/// To the nearest number of that precision, and of two to the even one. Going by way of f32 would round
/// twice.
float rounded(long double value, int precision, int maxExponent) {
  int last = std::max(std::isnormal(value) ? std::ilogb(value) : 0, 1 - maxExponent) + 1 - precision;
  return float(std::ldexp(std::nearbyint(std::ldexp(value, -last)), last));
}

void storeFloat(char *to, int bytes, long double value) {
  if (bytes == anyNumber.bytes)
    store(to + sizeof(double), std::isfinite(value) ? double(value - double(value)) : 0.0);
  bytes == 2   ? store(to, _Float16(rounded(value, 11, 15)))
  : bytes == 4 ? store(to, float(value))
               : store(to, double(value));
}

std::string shortest(long double value, int bytes) {
  if (bytes == anyNumber.bytes && std::isfinite(value) && value != double(value))
    return value < 0 ? concat(int64_t(value)) : concat(uint64_t(value));
  std::array<char, 40> digits{};
  char *end = bytes <= 4 ? std::to_chars(digits.begin(), digits.end(), float(value)).ptr
                         : std::to_chars(digits.begin(), digits.end(), double(value)).ptr;
  return {digits.data(), end};
}

} // namespace

int ElementType::precision() const {
  int size = kind == Complex ? bytes / 2 : bytes;
  return kind == BrainFloat ? 8 : size == 2 ? 11 : size == 4 ? 24 : 53;
}

int ElementType::maxExponent() const {
  return precision() == 11 ? 15 : precision() == 53 ? 1023 : 127;
}

std::pair<long double, long double> ElementType::range() const {
  if (!isExact()) {
    long double most = std::ldexp(2 - std::ldexp(1.0L, 1 - precision()), maxExponent());
    return {-most, most};
  }
  long double count = kind == Bool ? 2 : std::ldexp(1.0L, 8 * bytes);
  return kind == Signed ? std::pair(-count / 2, (count / 2) - 1) : std::pair(0.0L, count - 1);
}

ElementType ElementType::widened() const {
  return isExact() ? *this : elementTypeNamed(kind == Complex ? "complex<f64>" : "f64").value_or(*this);
}

std::optional<ElementType> elementTypeNamed(std::string_view name) {
  if (const TypeInfo *own = name.starts_with('!') ? typeInfo(name) : nullptr)
    name = own->element;
  name = name == "index" ? "i64" : name.substr(name.starts_with("si"));
  const auto *found = std::ranges::find(elementTypes, name, &ElementType::name);
  return found == elementTypes.end() ? std::nullopt : std::optional(*found);
}

std::optional<ElementType> elementTypeOf(ElementType::Kind kind, int bytes) {
  for (const ElementType &type : elementTypes)
    if (type.kind == kind && type.bytes == bytes)
      return type;
  return std::nullopt;
}

std::string shapeText(const Shape &shape) {
  return shape.empty() ? "scalar" : join(shape, "x");
}

std::string indexText(const Shape &shape, int64_t flat) {
  Shape index(shape.size());
  for (size_t dim = shape.size(); dim-- > 0; flat /= shape[dim])
    index[dim] = flat % shape[dim];
  return concat('[', join(index, ", "), ']');
}

Array Array::sized(ElementType type, Shape shape) {
  long double bytes = type.bytes;
  for (int64_t size : shape)
    bytes *= size;
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }) || bytes > limits::arrayBytes)
    throw UserError(concat("An array of ", shapeText(shape), " is beyond the limit of ",
                           limits::arrayBytes >> 30, " GB."));
  return {type, std::move(shape), std::string(size_t(bytes), '\0')};
}

Array Array::random(ElementType type, Shape shape, uint64_t seed) {
  Array array = sized(type, std::move(shape));
  // The engine's numbers are the same in every library, and a distribution's are not.
  std::mt19937_64 engine(seed);
  auto fraction = [&] { return ((engine() >> 40) / 0x1p23L) - 1; };
  // Every other byte has its top bit set, so that even a short array shows a mistake of sign.
  auto whole = [&](int64_t i) {
    return type.isInteger() && type.bytes == 1 ? 1 + (engine() % 127) + (i % 2 == 0 ? 128 : 0)
                                               : (engine() & 1) + type.isInteger();
  };
  for (int64_t i = 0; i < array.size(); ++i)
    array.set(i, type.isExact() ? Element(whole(i)) : Element{fraction(), fraction()});
  return array;
}

Array Array::parse(std::string_view text) {
  std::string_view head = text.substr(0, text.find('='));
  Shape shape;
  for (size_t x; (x = head.find('x')) != npos && parseInteger(head.substr(0, x)); head.remove_prefix(x + 1))
    shape.push_back(parseInteger(head.substr(0, x)).value_or(0));
  std::optional<ElementType> type = head == anyNumber.name ? anyNumber : elementTypeNamed(head);
  UserError malformed(concat("'", shorten(text, 60), "' is not an array such as 2x2xf32=1 2 3 4."));
  if (!type || !contains(text, "="))
    throw UserError(malformed);
  Array array = sized(*type, shape);
  std::string numbers(text.substr(text.find('=') + 1));
  const char *at = numbers.data(), *end = at + numbers.size();
  auto next = [&] {
    long double value = 0;
    auto [rest, error] =
        std::from_chars(std::find_if_not(at, end, [](char c) { return c == ' ' || c == ','; }), end, value);
    if (error != std::errc())
      throw UserError(malformed);
    at = rest;
    return value;
  };
  Element value;
  bool isSplat = false;
  for (int64_t i = 0; i < array.size(); ++i) {
    isSplat |= i == 1 && trim({at, end}).empty();
    if (!isSplat)
      value = type->kind == ElementType::Complex ? Element{next(), next()} : Element(next());
    array.set(i, value);
    if (type->isExact() && array.at(i) != value)
      throw UserError(
          concat("Element ", i, " of '", shorten(text, 60), "' is not a value of ", type->name, '.'));
  }
  if (!trim({at, end}).empty())
    throw UserError(malformed);
  return array;
}

Element Array::at(int64_t index) const {
  const char *from = bytes.data() + (index * type.bytes);
  if (type.kind == ElementType::Complex)
    return {loadFloat(from, type.bytes / 2), loadFloat(from + (type.bytes / 2), type.bytes / 2)};
  if (type.kind == ElementType::Float)
    return loadFloat(from, type.bytes);
  uint64_t bits = 0;
  std::memcpy(&bits, from, type.bytes);
  int spare = 64 - (8 * type.bytes);
  return type.kind == ElementType::BrainFloat ? Element(std::bit_cast<float>(uint32_t(bits << 16)))
         : type.kind == ElementType::Signed   ? Element(int64_t(bits << spare) >> spare)
                                              : Element(type.kind == ElementType::Bool ? bits & 1 : bits);
}

void Array::set(int64_t index, Element value) {
  char *to = bytes.data() + (index * type.bytes);
  if (type.kind == ElementType::Complex) {
    storeFloat(to, type.bytes / 2, value.real());
    return storeFloat(to + (type.bytes / 2), type.bytes / 2, value.imag());
  }
  if (type.kind == ElementType::Float)
    return storeFloat(to, type.bytes, value.real());
  long double whole =
      std::isnan(value.real()) ? 0 : std::clamp<long double>(value.real(), INT64_MIN, UINT64_MAX);
  uint64_t bits =
      type.kind == ElementType::BrainFloat
          ? std::bit_cast<uint32_t>(rounded(value.real(), type.precision(), type.maxExponent())) >> 16
      : whole < 0 ? uint64_t(int64_t(whole))
                  : uint64_t(whole);
  bits &= type.kind == ElementType::Bool ? 1 : UINT64_MAX;
  std::memcpy(to, &bits, type.bytes);
}

std::string Array::textAt(int64_t index) const {
  Element value = at(index);
  if (type.isExact())
    return value.real() < 0 ? concat(int64_t(value.real())) : concat(uint64_t(value.real()));
  return type.kind == ElementType::Complex
             ? concat(shortest(value.real(), type.bytes / 2), ',', shortest(value.imag(), type.bytes / 2))
             : shortest(value.real(), type.bytes);
}

std::string Array::typeText() const {
  return concat(join(shape, "x"), shape.empty() ? "" : "x", type.name);
}

std::string Array::text() const {
  std::string out = typeText() + '=';
  constexpr int64_t fewEnough = 16;
  if (size() > fewEnough && std::equal(bytes.begin() + type.bytes, bytes.end(), bytes.begin()))
    return out + textAt(0);
  for (int64_t i = 0; i < size(); ++i)
    out += concat(i == 0 ? "" : " ", textAt(i));
  return out;
}

Array Array::convertedTo(ElementType other) const {
  if (other == type)
    return *this;
  Array converted = sized(other, shape);
  for (int64_t i = 0; i < size(); ++i)
    converted.set(i, at(i));
  return converted;
}

} // namespace lowerscope
