// Reads a type's shape, and spells its short form. A type that is not understood is simply one without a
// shape.
#pragma once

#include "core/opinfo/OpInfo.h"
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

enum class Container { None, Tensor, MemRef, Vector, OfDialect };

struct Dim {
  static constexpr int64_t dynamic = -1;
  int64_t size = dynamic;
  bool scalable = false;

  bool isStatic() const { return size != dynamic; }
  std::optional<int64_t> known() const { return isStatic() ? std::optional(size) : std::nullopt; }
  bool conflictsWith(const Dim &other) const { return isStatic() && other.isStatic() && size != other.size; }
  std::string text() const;
  bool operator==(const Dim &) const = default;
};

/// A type, by dimension where it has a shape. Its views point into the text that it was read from.
struct Type {
  std::string_view text;
  Container container = Container::None;
  bool ranked = false;
  std::vector<Dim> dims;
  std::string_view element; ///< Empty where torch does not know it.
  std::string_view layout;  ///< A memref's layout or a tensor's encoding.
  std::string_view memorySpace;
  const TypeInfo *info = nullptr; ///< Only of a dialect's shaped type.

  bool isShaped() const { return container != Container::None; }
  /// Such as `tensor` or `!torch.vtensor`.
  std::string_view containerName() const { return text.substr(0, text.find('<')); }
  int rank() const { return dims.size(); }
  /// Whether a size or the rank is left to run time.
  bool isDynamic() const;
};

/// How a dialect's type spells its shape. Register one under the name that the type's `shape` gives.
struct ShapeSyntax {
  std::string_view name;
  /// `parameters` are those within the type's `< >`, and there is at least one.
  void (*read)(Type &type, const std::vector<std::string_view> &parameters);
  /// The type with other sizes. Null where it is spelled as a tensor is.
  std::string (*print)(const Type &type, const std::vector<Dim> &dims) = nullptr;
};
/// Null for a builtin type.
const ShapeSyntax *shapeSyntaxOf(const Type &type);

/// Nothing where a size is dynamic, or the product overflows.
std::optional<int64_t> elementCount(const std::vector<Dim> &dims);

/// What a value of a shaped type takes without padding. Nothing where a size or the element's width is
/// unknown.
std::optional<int64_t> byteSize(const Type &type);

/// Never fails: what is not understood is a type without a shape.
Type parseType(std::string_view text);

/// Whether `parseType` could find a shape, decided without parsing.
bool looksShaped(std::string_view type);

/// One piece of a type's short form.
struct TypePiece {
  std::string text;
  static constexpr int other = -1, element = -2, rank = -3, layout = -4;
  int dim = other; ///< The dimension that the piece shows, or one of the roles above.
};

/// The short form for graphs and tables, such as `1×?×7 f32`, in pieces that can be marked.
std::vector<TypePiece> shortTypePieces(const Type &type);
std::string shortType(std::string_view type);

} // namespace lowerscope
