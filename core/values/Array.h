// Holds a program's input or output as bytes, so that no value is rounded on the way.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lowerscope {

struct ElementType {
  enum Kind { Bool, Signed, Unsigned, Float, BrainFloat, Complex };
  std::string_view name; ///< As MLIR's signless or unsigned type.
  Kind kind = Float;
  int bytes = 0;

  bool isInteger() const { return kind == Signed || kind == Unsigned; }
  bool isExact() const { return kind == Bool || isInteger(); }
  /// The bits of a float's significand, and its largest exponent.
  int precision() const;
  int maxExponent() const;
  /// The smallest and the largest finite value.
  std::pair<long double, long double> range() const;
  /// f64 for a float, and likewise for a complex number.
  ElementType widened() const;
  bool operator==(const ElementType &) const = default;
};

/// For a type of MLIR or of torch-mlir. Nothing for one that has no place in an array.
std::optional<ElementType> elementTypeNamed(std::string_view name);
std::optional<ElementType> elementTypeOf(ElementType::Kind kind, int bytes);

/// Holds any integer and any f64, for a program that prints both.
inline constexpr ElementType anyNumber{"number", ElementType::Float, 16};

using Shape = std::vector<int64_t>;
/// Such as `5x3x4`, or `scalar`.
std::string shapeText(const Shape &shape);
/// Such as `[0, 2, 1]`.
std::string indexText(const Shape &shape, int64_t flat);

/// Wide enough for every element type.
using Element = std::complex<long double>;

/// Values in row-major order, little-endian.
struct Array {
  ElementType type;
  Shape shape;
  std::string bytes;

  /// Of zeros. Throws UserError beyond the limit.
  static Array sized(ElementType type, Shape shape);
  /// Floats from -1 to 1, and bytes of almost any value, but never 0. Wider integers are 1 or 2, which can be
  /// divided by and are indices into most tables.
  static Array random(ElementType type, Shape shape, uint64_t seed);
  /// Reads what `text` writes. A single element stands for all. Throws UserError.
  static Array parse(std::string_view text);

  int64_t size() const { return int64_t(bytes.size()) / type.bytes; }
  Element at(int64_t index) const;
  void set(int64_t index, Element value);
  /// With as many digits as tell it from its neighbours.
  std::string textAt(int64_t index) const;
  /// Such as `2x3xf32`.
  std::string typeText() const;
  /// Such as `2xf32=0.5 1`, which IREE's tools read too.
  std::string text() const;
  Array convertedTo(ElementType other) const;
  bool operator==(const Array &) const = default;
};

} // namespace lowerscope
