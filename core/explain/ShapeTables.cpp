#include "core/explain/ShapeTables.h"

#include "core/diff/TypeDiff.h"
#include "core/ir/Number.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

std::string withoutSpaces(std::string text) {
  std::erase_if(text, isSpace);
  return text;
}

/// What would turn a value of the one type into the other.
std::string bridge(const std::string &givenText, const std::string &expectedText) {
  Type given = parseType(givenText), expected = parseType(expectedText);
  if (given.container != expected.container || given.info != expected.info)
    return "These are different kinds of type, as when a conversion changes one side and not the other. "
           "Convert both sides in the same pass, or put a materialization between them.";
  if (elementOf(given) != elementOf(expected)) {

    return concat("Nothing converts numbers implicitly. Convert ", elementOf(given), " to ",
                  elementOf(expected), howToConvert(given, elementOf(given), elementOf(expected)),
                  " first, or change the expected type.");
  }
  if (diffTypes(given, expected).verdict == TypeVerdict::Conflict || given.container == Container::Vector)
    return "No value has both shapes, so a cast will not do. Reshape the value, or correct one of the types.";
  if (given.memorySpace != expected.memorySpace)
    return concat("The memory spaces differ, which ", given.containerName(), ".cast cannot change. Use ",
                  given.containerName(), ".memory_space_cast, or copy the data.");
  if (std::optional<Strides> has = stridesOf(given), wants = stridesOf(expected);
      given.ranked && expected.ranked && given.container == Container::MemRef &&
      given.layout != expected.layout && (!has || !wants || has->conflictsWith(*wants, given)))
    return "The layouts differ, and a cast moves no data. Copy into a new buffer, or correct one of the "
           "types.";
  const TypeInfo *info = typeInfo(given.text);
  std::string_view cast = info && !info->cast.empty() ? std::string_view(info->cast) : "cast";
  return concat("The types must be equal, even where one only knows more than the other. Put a ", cast,
                " to ", spellType(expectedText), " in between.");
}

} // namespace

std::string spellType(std::string_view type) {
  return shorten(type, 80);
}

void suggestType(Explanation &out, std::string_view lead, const Type &wrong, std::string right) {
  if (right.empty())
    return;
  out.advice += concat(out.advice.empty() ? "" : " ", lead);
  out.wrong = wrong.text;
  out.right = std::move(right);
}

std::string withDims(const Type &type, const std::vector<Dim> &dims, const std::optional<Strides> &layout) {
  std::string_view container = type.containerName();
  auto sizes = dims | std::views::transform(&Dim::text);
  if (const ShapeSyntax *own = shapeSyntaxOf(type); own && own->print)
    return own->print(type, dims);
  if (!layout && !type.layout.empty() && (type.container == Container::MemRef || dims.size() != type.rank()))
    return {};
  std::string tail = layout ? layout->text() : std::string(type.layout);
  return concat(container, '<', join(sizes, "x"), dims.empty() ? "" : "x", type.element,
                tail.empty() ? "" : ", ", tail, type.memorySpace.empty() ? "" : ", ", type.memorySpace, '>');
}

std::string howToConvert(const Type &type, std::string_view from, std::string_view to) {
  if (type.info)
    return type.info->elementConversion.empty() ? "" : " with " + type.info->elementConversion;
  std::string op;
  for (const NumberConverter &converter : Registered<NumberConverter>::all())
    op = op.empty() ? converter.opFor(from, to) : op;
  return op.empty()
             ? ""
             : concat(" with ", op,
                      type.container == Container::MemRef ? ", element by element into a new buffer," : "");
}

std::string_view elementOf(const Type &type) {
  return type.isShaped() ? type.element : type.text;
}

Table shapeTable(const std::vector<ShapeRow> &rows, bool alignsLast) {
  int rank = 0;
  for (const ShapeRow &row : rows)
    rank = std::max(rank, row.type.rank());
  Table table{{""}};
  for (int dim = 0; dim < rank; ++dim)
    table.header.push_back(concat(dim));
  table.header.emplace_back("of");
  for (const auto &[label, type, isFaulty] : rows) {
    std::vector<std::string> cells(rank + 2, type.isShaped() && !type.ranked ? "*" : "·");
    cells.front() = label;
    cells.back() = shorten(elementOf(type), 30);
    std::ranges::transform(type.dims, cells.begin() + 1 + (alignsLast ? rank - type.rank() : 0), &Dim::text);
    table.rows.push_back({std::move(cells), isFaulty});
  }
  return table;
}

std::optional<Explanation> explainHandover(const Handover &handover) {
  const auto &[kind, giver, taker, given, expected, firstOperand] = handover;
  Explanation out{.kind = kind, .table = {{"#", "given", "expected"}}};
  int first = none;
  for (size_t i = 0; i < std::max(given.size(), expected.size()); ++i) {
    std::string has = i < given.size() ? given[i] : "nothing",
                wants = i < expected.size() ? expected[i] : "nothing";
    bool differs = !has.empty() && !wants.empty() && withoutSpaces(has) != withoutSpaces(wants);
    out.table.rows.push_back({{concat(i), spellType(has), spellType(wants)}, differs});
    if (differs && first == none)
      first = i;
    if (differs && firstOperand != none && i < given.size())
      out.operands.push_back(firstOperand + i);
  }
  if (given.size() != expected.size()) {
    out.headline = concat(giver, ' ', counted(given.size(), "value"), "; ", taker, ' ', expected.size(), '.');
    out.advice = "Values are matched by position. Whatever adds or drops one must do so on both sides.";
    return out;
  }
  if (first == none)
    return std::nullopt;
  out.headline =
      concat(giver, ' ', spellType(given[first]), given.size() > 1 ? concat(" as value ", first) : "", "; ",
             taker, ' ', spellType(expected[first]), '.');
  out.advice = bridge(given[first], expected[first]);
  return out;
}

std::vector<std::string> argumentTypes(const Snapshot &snapshot, BlockId block) {
  Span arguments = snapshot.blocks[block].arguments;
  return typesOf(snapshot, std::span(snapshot.values).subspan(arguments.begin, arguments.size()));
}

} // namespace lowerscope
