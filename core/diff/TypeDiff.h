// Compares two types dimension by dimension. Types without a shape compare as text.
#pragma once

#include "core/ir/Type.h"

namespace lowerscope {

/// How one value's type changed across a step.
enum class TypeVerdict {
  Same,
  Converted, ///< The same shape in another container, element type or layout.
  Refined,   ///< A size, the rank or the element type has become known.
  Lost,      ///< The reverse. It outweighs a refinement of another dimension.
  Conflict,  ///< Known sizes or ranks disagree, so no value has both types.
};

struct TypeDiff {
  TypeVerdict verdict = TypeVerdict::Same;
  std::vector<int> changedDims; ///< Only where the ranks are equal.
  bool rankChanged = false;
  bool elementChanged = false;
  bool layoutChanged = false;

  /// Whether a piece of either type's short form shows something that changed.
  bool marks(const TypePiece &piece) const;
};

/// Compares two types dimension by dimension. Types without a shape compare as text.
TypeDiff diffTypes(const Type &before, const Type &after);
TypeDiff diffTypes(std::string_view before, std::string_view after);

/// Whether two shaped types could describe the same data, whatever their containers and signs.
bool holdSameData(const Type &a, const Type &b);
std::string_view verdictName(TypeVerdict verdict);

/// In words, such as "dimension 0: 1 → ?".
std::string describeTypeChange(std::string_view before, std::string_view after);

} // namespace lowerscope
