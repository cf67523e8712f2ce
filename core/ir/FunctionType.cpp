#include "core/ir/FunctionType.h"

#include "core/ir/OpSignature.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {

/// The types in `(%a: f32 {attribute}, i1)`, or one type by itself.
static std::vector<std::string> typesIn(const Snapshot &snapshot, std::string_view text) {
  text = trim(text);
  if (!text.starts_with('('))
    return {snapshot.aliases.expand(leadingType(text))};
  std::vector<std::string> types;
  for (std::string_view entry : splitTopLevel(unwrap(text.substr(0, skipBrackets(text, 0)), '(')))
    types.push_back(snapshot.aliases.expand(
        leadingType(entry.starts_with('%') ? entry.substr(entry.find(':') + 1) : entry)));
  return types;
}

std::optional<FunctionType> functionTypeOf(const Snapshot &snapshot, OpId op) {
  if (op == none || !snapshot.ops[op].is(Trait::Function))
    return std::nullopt;
  std::string text = snapshot.attribute(op, "function_type").value_or("");
  if (text.empty() && !snapshot.ops[op].isGeneric) {
    text = snapshot.ownText(op);
    size_t symbol = text.find('@');
    text.erase(0, symbol == npos ? npos : text.find('(', symbol + snapshot.ops[op].symbol.size()));
  }
  size_t end = text.starts_with('(') ? skipBrackets(text, 0) : npos;
  if (end == npos || contains(std::string_view(text).substr(0, end), "..."))
    return std::nullopt;
  FunctionType type{typesIn(snapshot, text)};
  if (std::string_view rest = trim(std::string_view(text).substr(end)); consume(rest, "->"))
    type.results = typesIn(snapshot, rest);
  return type;
}

} // namespace lowerscope
