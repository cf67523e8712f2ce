#include "core/ir/Accessors.h"

#include "core/ir/Distinct.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// An op's own text after its name.
std::string afterName(const Snapshot &snapshot, OpId id) {
  std::string own = snapshot.ownText(id);
  size_t name = own.starts_with('%') ? own.find_first_not_of(" \t\r\n", own.find('=') + 1) : 0;
  return name == npos ? "" : own.substr(own[name] == '"' ? skipString(own, name) : skipIdentifier(own, name));
}

std::optional<Integers> segmentSizes(const Snapshot &snapshot, OpId op) {
  std::optional<Integers> sizes = integersAttribute(snapshot, op, "operandSegmentSizes");
  return sizes ? sizes : integersAttribute(snapshot, op, "operand_segment_sizes");
}

std::vector<Attribute> entriesOf(std::string_view dictionary) {
  std::vector<Attribute> entries;
  for (std::string_view entry : splitTopLevel(unwrap(dictionary, '{'))) {
    size_t equals = findTopLevel(entry, " = ");
    entries.push_back(
        {std::string(entry.substr(0, equals)), equals == npos ? "" : std::string(entry.substr(equals + 3))});
  }
  return entries;
}

/// Removes a pair of these brackets from the front of `text`, if one is there, and returns it.
std::string_view takeBrackets(std::string_view &text, char open) {
  text = trim(text);
  std::string_view taken = text.substr(0, text.starts_with(open) ? skipBrackets(text, 0) : 0);
  text.remove_prefix(taken.size());
  return taken;
}

} // namespace

std::optional<std::vector<std::string>> listAttribute(const Snapshot &snapshot, OpId op,
                                                      std::string_view name) {
  std::optional<std::string> list = snapshot.attribute(op, name);
  if (!list)
    return std::nullopt;
  std::vector<std::string_view> entries = splitTopLevel(unwrap(*list, '['));
  return std::vector<std::string>(entries.begin(), entries.end());
}

Span spanOfListEntry(const Snapshot &snapshot, OpId op, std::string_view name, int index) {
  std::string_view text = snapshot.text().substr(0, snapshot.ops[op].span.end);
  size_t at = text.find(name, snapshot.ops[op].span.begin);
  for (Span region : snapshot.regions(op))
    if (region.begin <= at && at < region.end)
      at = text.find(name, region.end);
  size_t open = text.find('[', at), close = open == npos ? npos : skipBrackets(text, open);
  if (close == npos)
    return {};
  std::vector<std::string_view> entries = splitTopLevel(text.substr(open + 1, close - open - 2));
  if (index >= entries.size())
    return {};
  int begin = entries[index].data() - text.data();
  return {begin, begin + int(entries[index].size())};
}

std::string attributeWithoutType(std::string_view value) {
  value = trim(value.substr(0, findTopLevel(value, ":")));
  if (consume(value, "array") && contains(value, ":"))
    return concat('[', trim(value.substr(value.find(':') + 1, value.size() - value.find(':') - 2)), ']');
  if (consume(value, "dense<"))
    value.remove_suffix(value.ends_with('>'));
  return std::string(value);
}

std::string constantText(const Snapshot &snapshot, OpId op) {
  for (Attribute &attribute : snapshot.attributes(op))
    if (attribute.name == "value" || attribute.name == "values")
      return std::move(attribute.value);
  std::string own = snapshot.ops[op].isGeneric ? "" : stripLocations(afterName(snapshot, op));
  std::string_view rest = trim(own);
  return std::string(rest.starts_with('(') ? unwrap(takeBrackets(rest, '('), '(') : rest);
}

std::string constantKey(const Snapshot &snapshot, OpId op) {
  std::string own = afterName(snapshot, op);
  std::string_view text = own;
  if (size_t dense = text.find("dense"); dense != npos)
    return std::string(text.substr(dense, text.find('>', dense) - dense));
  text.remove_prefix(std::min(text.find_first_not_of(" ("), text.size()));
  return std::string(text.substr(0, text.find_first_of(" )")));
}

std::string predicateOf(const Snapshot &snapshot, OpId op) {
  std::string own = snapshot.ops[op].isGeneric ? "" : afterName(snapshot, op);
  size_t word = own.find_first_not_of(" \"");
  return word == npos ? "" : own.substr(word, skipIdentifier(own, word) - word);
}

std::string calleeOf(const Snapshot &snapshot, OpId op) {
  std::string own = snapshot.ops[op].is(Trait::Call) ? snapshot.ownText(op) : "";
  size_t at = own.find('@');
  if (at == npos || at + 1 == own.size())
    return {};
  return own.substr(at + 1, (own[at + 1] == '"' ? skipString(own, at + 1) : skipValueName(own, at)) - at - 1);
}

std::string givenNameOf(const Snapshot &snapshot, OpId op) {
  std::string own = stripLocations(afterName(snapshot, op));
  std::string_view text = trim(own),
                   result = snapshot.results(op).empty() ? "%" : snapshot.results(op)[0].name;
  std::vector<std::string> parts;
  if (text.starts_with('"'))
    parts.emplace_back(text.substr(0, skipString(text, 0)));
  for (const Attribute &attribute : snapshot.attributes(op))
    if (parts.empty() && isOneOf(attribute.name, {"name", "instanceName"}) && attribute.value.size() > 2)
      parts.push_back(attribute.value);
  // Symbols before the operands are its own.
  if (size_t at = text.substr(0, snapshot.ops[op].isGeneric ? npos : text.find('(')).rfind('@'); at != npos)
    parts.emplace_back(text.substr(at, skipValueName(text, at) - at));
  return parts.empty() && result.size() > 1 && !isDigit(result[1]) ? std::string(result.substr(1))
                                                                   : join(parts, " ");
}

int countOutputs(const Snapshot &snapshot, OpId op) {
  const Op &target = snapshot.ops[op];
  if (!target.isGeneric) {
    std::string own = snapshot.ownText(op);
    size_t outs = findTopLevel(own, "outs");
    size_t open = outs == npos ? npos : own.find('(', outs);
    if (open == npos)
      return 0;
    int named = std::ranges::count(std::string_view(own).substr(open, own.find(':', open) - open), '%');
    return std::min(named, target.operands.size());
  }
  // Other ops in destination style, such as an insert, do not have their destination last.
  if (!target.is(Trait::DestinationStyle) || !target.is(Trait::ScalarBody))
    return 0;
  std::optional<Integers> sizes = segmentSizes(snapshot, op);
  return std::clamp<int64_t>(sizes && !sizes->empty() ? sizes->back() : std::max(1, target.results.size()), 0,
                             target.operands.size());
}

size_t countOfFirstSuccessor(const Snapshot &snapshot, OpId op) {
  if (std::optional<Integers> sizes = segmentSizes(snapshot, op); sizes && sizes->size() > 1)
    return (*sizes)[1];
  std::string own = snapshot.ownText(op);
  size_t first = std::min(own.find('^'), own.size());
  return std::ranges::count(own.substr(first, own.find('^', first + 1) - first), '%');
}

MixedIntegers bracketedIndices(const Snapshot &snapshot, OpId op) {
  std::string own = snapshot.ownText(op);
  std::string_view rest = std::string_view(own).substr(std::min(own.find('['), own.size()));
  MixedIntegers indices;
  std::ranges::transform(splitTopLevel(unwrap(takeBrackets(rest, '['), '[')), std::back_inserter(indices),
                         parseInteger);
  return indices;
}

bool hasKeyword(const Snapshot &snapshot, OpId op, std::string_view word) {
  std::string own = stripLocations(afterName(snapshot, op));
  for (size_t at = own.find(word); at != npos; at = own.find(word, at + 1))
    if (at == 0 || (!isIdentifierChar(own[at - 1]) && own[at - 1] != '@' && own[at - 1] != '%'))
      return true;
  return false;
}

bool mentions(const Snapshot &snapshot, OpId op, std::string_view name) {
  if (!snapshot.ops[op].hasRegions() && !contains(snapshot.text(snapshot.ops[op].span), name))
    return false;
  std::string text = snapshot.ownText(op);
  if (startsWithAny(name, {"@", "#"}))
    return contains(text, name);
  for (size_t at = 1; (at = text.find(name, at)) != npos; ++at)
    if (std::string_view rest = std::string_view(text).substr(at + name.size());
        contains("{<. ", text.substr(at - 1, 1)) && (rest.starts_with(" = ") || rest.starts_with('}')))
      return true;
  return false;
}

std::vector<std::string> dialectTypesIn(const Snapshot &snapshot, OpId op) {
  std::string own = snapshot.ownText(op);
  std::vector<std::string> names;
  for (size_t at = 0; (at = own.find_first_of("!#", at + 1)) != npos;)
    if (std::string name = own.substr(at, skipIdentifier(own, at + 1) - at); contains(name, "."))
      names.push_back(std::move(name));
  return names;
}

std::vector<int64_t> distinctIdsOf(const Snapshot &snapshot, OpId op) {
  return distinctIdsIn(stripLocations(snapshot.ownText(op)));
}

std::string oneLineText(const Snapshot &snapshot, OpId op) {
  return join(splitAtAny(snapshot.ownText(op), " \n"), " ");
}

std::string_view firstLineFromName(const Snapshot &snapshot, OpId op) {
  std::string_view text = snapshot.text(snapshot.ops[op].span), line = takeLine(text);
  return trim(line.substr(line.starts_with('%') ? line.find('=') + 1 : 0));
}

GenericParts genericPartsOf(const Snapshot &snapshot, OpId op) {
  std::string own = afterName(snapshot, op);
  std::string_view text = own;
  GenericParts parts;
  takeBrackets(text, '(');
  for (std::string_view label : splitTopLevel(unwrap(takeBrackets(text, '['), '[')))
    parts.successors.emplace_back(label);
  if (std::string_view properties = takeBrackets(text, '<'); properties.starts_with("<{"))
    parts.properties = entriesOf(unwrap(properties, '<'));
  else
    parts.opaqueProperties = properties;
  takeBrackets(text, '(');
  parts.attributes = entriesOf(takeBrackets(text, '{'));
  return parts;
}

} // namespace lowerscope
