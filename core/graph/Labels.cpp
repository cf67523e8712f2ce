#include "core/graph/Labels.h"

#include "core/edit/Weights.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/DataFile.h"
#include "core/support/Paths.h"

#include <algorithm>

namespace lowerscope {
namespace {

constexpr int widestLine = 44;

std::string withoutType(std::string_view value) {
  // A path's folders would fill the label, and go into every picture of it.
  std::string text = replaceAll(withoutPaths(attributeWithoutType(value)), "-9223372036854775808", "?");
  for (std::string_view padding : {".000000e+00", "00000e+00"})
    text = replaceAll(text, padding, padding[0] == '.' ? ".0" : "");
  return text;
}

std::string describeConstant(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  std::string_view type = snapshot.results(id)[0].type;
  constexpr int longestReadable = 400;
  std::string value;
  if (op.span.size() < longestReadable + op.location.size()) {
    value = withoutType(constantText(snapshot, id));
    if (value.empty())
      value = op.name.substr(op.name.rfind('.') + 1);
  }
  bool isData = value.empty() || value.size() > 20 || value.starts_with("dense");
  return isData && looksShaped(type) ? concat("const ", shortType(type)) : shorten(value, 20);
}

std::string describeHelper(const Snapshot &snapshot, ValueId value, const std::vector<bool> &helpers,
                           bool inList) {
  OpId id = snapshot.definer(value);
  if (id == none || !helpers[id] || isCast(snapshot.ops[id]))
    return inList ? "·" : "";
  const Op &op = snapshot.ops[id];
  if (isConstant(op))
    return describeConstant(snapshot, id);
  if (op.is(Trait::Aggregate) && !inList) {
    std::vector<std::string> items;
    for (const Operand &item : snapshot.operands(id))
      items.push_back(describeHelper(snapshot, item.value, helpers, true));
    return concat('[', join(items, ", "), ']');
  }
  if (op.is(Trait::Fill) && op.operands.size() > 0 && !inList)
    return concat("fill ", describeHelper(snapshot, snapshot.operands(id)[0].value, helpers, true));
  return std::string(isAllocation(op) ? op.mnemonic() : snapshot.values[value].name);
}

bool saysLittle(const Op &op, const Attribute &attribute) {
  const std::string &name = attribute.name, &value = attribute.value;
  return contains(name, "egment") || name == "sym_name" || (name == "name" && op.is(Trait::Placeholder)) ||
         matchesAny(name, op.info->dialect->quietAttributes) || value.ends_with("<none>") ||
         value.size() > 160 || holdsWeights(value) || value.starts_with("affine_map<() -> (0)") ||
         value.ends_with("<PROPAGATE>");
}

} // namespace

LabelLine typeLine(std::string_view type, std::string_view other, bool showOther, const AliasNamesPtr &names,
                   const AliasNamesPtr &otherNames) {
  std::string shown = withAliases(type, names);
  TypeDiff diff = other.empty() ? TypeDiff() : diffTypes(other, type);
  LabelLine line;
  bool anyMarked = false;
  for (TypePiece &piece : shortTypePieces(parseType(shown))) {
    bool marked = diff.marks(piece);
    anyMarked |= marked;
    if (!marked && !line.empty() && line.back().role == TextRole::Type)
      line.back().text += piece.text;
    else
      line.push_back({std::move(piece.text), marked ? TextRole::ChangedType : TextRole::Type});
  }
  if (anyMarked && showOther)
    line.push_back({concat("  was ", shortType(withAliases(other, otherNames))), TextRole::Detail});
  return line;
}

std::string summarizeBody(const Snapshot &snapshot, Span ops) {
  std::vector<std::string_view> computing, others;
  int loops = 0;
  for (OpId id : ops.ids()) {
    const Op &op = snapshot.ops[id];
    loops += op.hasRegions() && op.is(Trait::Loop);
    if (op.hasRegions() || isConstant(op) || isCast(op) || isTerminator(snapshot, id))
      continue;
    bool plumbing = op.is(Trait::Access) || op.is(Trait::View) || op.is(Trait::Helper) ||
                    (op.results.size() == 1 &&
                     (snapshot.results(id)[0].type == "index" || snapshot.results(id)[0].type == "i64"));
    std::vector<std::string_view> &names = plumbing ? others : computing;
    if (names.size() < 8 && std::ranges::count(names, op.name) == 0)
      names.push_back(op.name);
  }
  std::string text = join(computing.empty() ? others : computing, " ");
  if (displayWidth(text) > widestLine - 12) {
    text.clear();
    for (std::string_view name : computing.empty() ? others : computing)
      text += concat(text.empty() ? "" : " ", name.substr(name.rfind('.') + 1));
  }
  if (text.empty() && loops == 0)
    text = ops.size() == 1 && isTerminator(snapshot, ops.begin) && !isReturn(snapshot, ops.begin) &&
                   snapshot.successors(ops.begin).empty()
               ? "yields only"
               : counted(ops.size(), "op");
  return shorten(loops > 0 ? concat(counted(loops, "inner loop"), ": ", text) : text, widestLine);
}

std::string summarizeDetails(const Snapshot &snapshot, OpId op, const std::vector<bool> &helpers) {
  std::vector<std::string> parts;
  std::span<const Operand> operands = snapshot.operands(op);
  int firstOutput = operands.size() - countOutputs(snapshot, op);
  if (std::string label = snapshot.ops[op].info->label; !label.empty()) {
    for (int i = 0; i < operands.size(); ++i)
      label =
          replaceAll(label, concat('{', i, '}'), describeHelper(snapshot, operands[i].value, helpers, true));
    return shorten(contains(label, "{name}") ? replaceAll(label, "{name}", givenNameOf(snapshot, op)) : label,
                   widestLine);
  }
  // A buffer is told by the edge from its writer, not by its allocation.
  for (int i = 0; i < operands.size() && parts.size() < 12; ++i)
    if (std::string helper = describeHelper(snapshot, operands[i].value, helpers, false);
        !helper.empty() && (!isAllocation(snapshot.ops[snapshot.definer(operands[i].value)]) ||
                            operands[i].type.starts_with("tensor")))
      parts.push_back(i == firstOutput ? "outs: " + helper : helper);
  if (isConstant(snapshot.ops[op]))
    return describeConstant(snapshot, op);
  std::vector<Attribute> attributes = snapshot.attributes(op);
  for (Attribute &attribute : attributes)
    attribute.value = withAliases(attribute.value, snapshot.aliasNames);
  std::erase_if(attributes,
                [&](const Attribute &attribute) { return saysLittle(snapshot.ops[op], attribute); });
  for (const Attribute &attribute : attributes) {
    std::string value = withoutType(attribute.value);
    std::string_view name = attribute.name;
    if (name == "predicate" &&
        !snapshot.ops[op].isGeneric) // A number in generic form, a word in custom form.
      return predicateOf(snapshot, op);
    consume(name, "static_");
    parts.push_back(value.empty() ? std::string(name)
                    : attributes.size() == 1 && (value.size() > 8 || value[0] == '@')
                        ? value
                        : concat(name, ' ', value));
  }
  return shorten(join(parts, ", "), widestLine);
}

void measure(GraphNode &node) {
  int widest = 0;
  for (const LabelLine &line : node.lines) {
    int width = 0;
    for (const LabelPiece &piece : line)
      width += piece.columns();
    // The first line leaves room for the sign of the node's mark.
    bool hasSign = &line == node.lines.data() && (node.mark != NodeMark::Same || node.isFailing);
    widest = std::max(widest, width + (hasSign ? 3 : 0));
  }
  node.box.width = widest * metrics::charWidth + 2 * metrics::padX;
  node.box.height = double(node.lines.size()) * metrics::lineHeight + 2 * metrics::padY;
}

std::string GraphNode::text() const {
  std::string all;
  for (const LabelLine &line : lines) {
    for (const LabelPiece &piece : line)
      all += piece.text;
    all += '\n';
  }
  return all;
}

} // namespace lowerscope
