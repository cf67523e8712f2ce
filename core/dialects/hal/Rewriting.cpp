#include "core/dialects/hal/Rewriting.h"

#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include <utility>

namespace lowerscope::hal {

OpText::OpText(const Snapshot &snapshot, OpId op) {
  std::string_view text = snapshot.text(snapshot.ops[op].span);
  size_t name = std::min(text.find(snapshot.ops[op].name), text.size());
  results = trim(text.substr(0, std::min(text.find('='), name)));
  text.remove_prefix(std::min(name + snapshot.ops[op].name.size(), text.size()));
  size_t colon = npos;
  for (size_t at = 0; (at = findTopLevel(text, " : ", at)) != npos; ++at)
    colon = at;
  head = text.substr(0, colon);
  types = colon == npos ? "" : trim(text.substr(colon + 3));
  for (const Operand &operand : snapshot.operands(op))
    operands.emplace_back(operand.name);
}

std::string passOn(const OpText &op, const std::vector<std::string> &values, std::string_view types) {
  return concat(op.results, " = scf.execute_region -> (", types, ") { scf.yield ", join(values, ", "), " : ",
                types, " }");
}

std::string withoutSizes(std::string_view type) {
  return std::string(trim(type.substr(0, findTopLevel(type, "{"))));
}

std::string rewriteBody(const Snapshot &snapshot, OpId op,
                        const std::function<std::optional<std::string>(OpId)> &replace) {
  std::string out;
  Span body = snapshot.regions(op)[0];
  for (OpId inner = op + 1; inner < snapshot.ops[op].end && snapshot.ops[inner].span.begin < body.end;) {
    std::optional<std::string> text = replace(inner);
    if (text)
      out += concat(snapshot.text({std::exchange(body.begin, snapshot.ops[inner].span.end),
                                   snapshot.ops[inner].span.begin}),
                    *text);
    inner = text ? snapshot.ops[inner].end : inner + 1;
  }
  return concat(out, snapshot.text(body));
}

std::optional<std::string> asUpstream(std::string text) {
  for (size_t at = 0; (at = text.find(", #hal.descriptor_type<", at)) != npos;)
    text.erase(at, text.find('>', at) + 1 - at);
  for (size_t at = 0; (at = text.find("#iree_", at)) != npos;) {
    size_t equals = text.rfind(" = ", at), value = equals + 3;
    if (equals == npos || at > value + 1)
      return std::nullopt;
    size_t end = text[value] == '[' ? value : skipIdentifier(text, value + 1);
    end = contains("[<", text.substr(end, 1)) ? skipBrackets(text, end) : end;
    // An attribute of another name takes its place, so that the commas stay right.
    text.replace(equals, end - equals, "_dropped");
    at = equals;
  }
  SnapshotPtr result = readIr(verbatim(text));
  bool isIrees = containsAny(text, {"!hal.", "!iree_", "!stream.", "!util."}) ||
                 std::ranges::any_of(result->ops, [](const Op &op) {
                   return startsWithAny(op.name, {"hal.", "flow.", "stream.", "util.", "iree_"});
                 });
  return isIrees ? std::nullopt : std::optional(std::move(text));
}

} // namespace lowerscope::hal
