#include "core/diff/TypeDiff.h"

#include "core/diff/Fields.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>

namespace lowerscope {

bool TypeDiff::marks(const TypePiece &piece) const {
  if (piece.dim == TypePiece::element)
    return elementChanged;
  if (piece.dim == TypePiece::layout)
    return layoutChanged;
  return piece.dim != TypePiece::other && (rankChanged || std::ranges::count(changedDims, piece.dim) > 0);
}

static TypeVerdict compareKnowledge(bool knownBefore, bool knownAfter) {
  return !knownAfter ? TypeVerdict::Lost : !knownBefore ? TypeVerdict::Refined : TypeVerdict::Conflict;
}

TypeDiff diffTypes(const Type &before, const Type &after) {
  TypeDiff diff;
  if (before.text == after.text)
    return diff;
  diff.verdict = TypeVerdict::Converted;
  if (!before.isShaped() || !after.isShaped()) {
    diff.elementChanged = !before.isShaped() && !after.isShaped();
    return diff;
  }
  auto raise = [&](TypeVerdict verdict) { diff.verdict = std::max(diff.verdict, verdict); };
  diff.elementChanged = before.element != after.element;
  diff.layoutChanged = before.layout != after.layout && before.container == after.container;
  if (before.element.empty() != after.element.empty())
    raise(compareKnowledge(!before.element.empty(), !after.element.empty()));
  diff.rankChanged = before.ranked != after.ranked || before.rank() != after.rank();
  if (diff.rankChanged) {
    raise(compareKnowledge(before.ranked, after.ranked));
    return diff;
  }
  for (int i = 0; i < before.rank(); ++i) {
    if (before.dims[i] == after.dims[i])
      continue;
    diff.changedDims.push_back(i);
    raise(compareKnowledge(before.dims[i].isStatic(), after.dims[i].isStatic()));
  }
  if (diff.changedDims.empty() && !diff.elementChanged && before.containerName() == after.containerName() &&
      before.layout == after.layout && before.memorySpace == after.memorySpace)
    diff.verdict = TypeVerdict::Same; // Only the spacing differs.
  return diff;
}

TypeDiff diffTypes(std::string_view before, std::string_view after) {
  return before == after ? TypeDiff() : diffTypes(parseType(before), parseType(after));
}

bool holdSameData(const Type &a, const Type &b) {
  auto signless = [](std::string_view element) {
    return element.starts_with("si") || element.starts_with("ui") ? element.substr(1) : element;
  };
  return a.isShaped() && b.isShaped() && diffTypes(a, b).verdict != TypeVerdict::Conflict &&
         (a.element.empty() || b.element.empty() || signless(a.element) == signless(b.element));
}

std::string_view verdictName(TypeVerdict verdict) {
  constexpr std::array<std::string_view, 5> names{"same", "converted", "refined", "lost", "conflict"};
  return names[size_t(verdict)];
}

std::string describeTypeChange(std::string_view beforeText, std::string_view afterText) {
  Type before = parseType(beforeText), after = parseType(afterText);
  TypeDiff diff = diffTypes(before, after);
  std::vector<std::string> parts;
  auto change = [&](std::string_view what, std::string_view from, std::string_view to) {
    if (from != to)
      parts.push_back(concat(what, describeFieldChanges(from, to)));
  };
  auto kind = [](const Type &type) { return type.text.substr(0, type.text.find('<')); };
  auto rank = [](const Type &type) { return type.ranked ? concat(type.rank()) : "unknown"; };
  if (!before.isShaped() || !after.isShaped()) {
    if (kind(before) == kind(after))
      change("", before.text, after.text);
    else
      change("", kind(before), kind(after));
    return join(parts, "");
  }
  change("rank: ", rank(before), rank(after));
  for (int dim : diff.changedDims)
    change(concat("dimension ", dim, ": "), before.dims[dim].text(), after.dims[dim].text());
  change("element: ", before.element, after.element);
  change("", kind(before), kind(after));
  change("layout: ", before.layout, after.layout);
  change("memory space: ", before.memorySpace, after.memorySpace);
  return join(parts, "; ");
}

} // namespace lowerscope
