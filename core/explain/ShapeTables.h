// Gives explainers their shared pieces: tables of shapes and types, and suggested types that are known to be
// well formed.
#pragma once

#include "core/explain/Explanation.h"
#include "core/ir/Strides.h"
#include "core/ir/Type.h"
#include "core/support/Registered.h"

namespace lowerscope {

/// A type, short enough for a sentence.
std::string spellType(std::string_view type);
/// The type with other sizes, and its encoding and memory space. A memref that has a layout needs the new
/// one. Empty where no type can be vouched for.
std::string withDims(const Type &type, const std::vector<Dim> &dims,
                     const std::optional<Strides> &layout = {});
/// Ends the advice with `lead` and a correction, unless `right` is empty.
void suggestType(Explanation &out, std::string_view lead, const Type &wrong, std::string right);
/// Names the op of a dialect that turns one builtin number into another, or gives empty text.
struct NumberConverter {
  std::string_view name;
  std::string (*opFor)(std::string_view from, std::string_view to);
};
/// How values of this type get another element type, such as " with arith.extf"; or empty.
std::string howToConvert(const Type &type, std::string_view from, std::string_view to);
/// The element type of a shaped type; any other type itself.
std::string_view elementOf(const Type &type);

struct ShapeRow {
  std::string label;
  Type type;
  bool isFaulty = false;
};
/// A row for each type and a column for each dimension, aligned at the first or, as in a broadcast, the last.
Table shapeTable(const std::vector<ShapeRow> &rows, bool alignsLast = false);

/// Values that are handed over, and the types that are waited for.
struct Handover {
  FindingKind kind = FindingKind::Verifier;
  std::string giver, taker; ///< With their verbs: "The return gives", "@f is declared to return".
  std::vector<std::string> given, expected;
  int firstOperand = none; ///< Where `given` starts among the operands of the op that is explained.
};
/// The first place in which they differ. A type that is not known differs from nothing.
std::optional<Explanation> explainHandover(const Handover &handover);

template <typename Range> std::vector<std::string> typesOf(const Snapshot &snapshot, const Range &values) {
  std::vector<std::string> types;
  types.reserve(values.size());
  for (const auto &value : values)
    types.push_back(snapshot.aliases.expand(value.type));
  return types;
}
std::vector<std::string> argumentTypes(const Snapshot &snapshot, BlockId block);

} // namespace lowerscope
