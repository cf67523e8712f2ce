#include "core/ir/Constants.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

std::optional<Integers> parseIntegers(std::string_view attribute) {
  constexpr int64_t longestSplat = 64;
  std::string_view body = attribute;
  int64_t repeats = 1;
  if (consume(body, "array<")) {
    body = body.substr(0, body.find('>'));
    body = contains(body, ":") ? body.substr(body.find(':') + 1) : "";
  } else if (consume(body, "dense<")) {
    body = body.substr(0, body.find('>'));
    std::string_view type = trim(attribute.substr(attribute.find(':') + 1));
    if (!contains(body, "["))
      repeats = std::min(elementCount(parseType(type.substr(0, type.find('>') + 1)).dims).value_or(1),
                         longestSplat);
  } else if (!body.starts_with('[')) {
    return std::nullopt;
  }
  std::string flat(body);
  std::erase_if(flat, [](char c) { return c == '[' || c == ']'; });
  Integers numbers;
  for (std::string_view item : splitTopLevel(flat)) {
    std::optional<int64_t> number = parseInteger(trim(item.substr(0, item.find(':'))));
    if (!number)
      return std::nullopt;
    numbers.insert(numbers.end(), repeats, *number);
  }
  return numbers;
}

std::optional<Integers> integersAttribute(const Snapshot &snapshot, OpId op, std::string_view name) {
  return parseIntegers(snapshot.attribute(op, name).value_or(""));
}

ValueId behindIntegerCasts(const Snapshot &snapshot, ValueId value) {
  for (OpId op; (op = snapshot.definer(value = behindCasts(snapshot, value))) != none;) {
    if (!snapshot.ops[op].is(Trait::KeepsInteger) || snapshot.operands(op).size() != 1 ||
        snapshot.definer(snapshot.operands(op)[0].value) >= op)
      break;
    value = snapshot.operands(op)[0].value;
  }
  return value;
}

std::optional<int64_t> constantInteger(const Snapshot &snapshot, ValueId value) {
  OpId op = snapshot.definer(behindIntegerCasts(snapshot, value));
  if (op == none || !isConstant(snapshot.ops[op]))
    return std::nullopt;
  std::string payload = constantText(snapshot, op);
  return parseInteger(std::string_view(payload).substr(0, payload.find_first_of(" :)\n")));
}

std::optional<MixedIntegers> constantList(const Snapshot &snapshot, ValueId value) {
  OpId op = snapshot.definer(behindCasts(snapshot, value));
  if (op == none)
    return std::nullopt;
  MixedIntegers list;
  if (isAggregate(snapshot, op) || snapshot.ops[op].is(Trait::FromElements)) {
    for (const Operand &entry : snapshot.operands(op))
      list.push_back(constantInteger(snapshot, entry.value));
    return list;
  }
  std::optional<Integers> numbers =
      isConstant(snapshot.ops[op]) ? parseIntegers(constantText(snapshot, op)) : std::nullopt;
  return numbers ? std::optional(MixedIntegers(numbers->begin(), numbers->end())) : std::nullopt;
}

std::optional<MixedIntegers> targetShapeOf(const Snapshot &snapshot, OpId reshape) {
  if (std::optional<Integers> written = integersAttribute(snapshot, reshape, "new_shape"))
    return MixedIntegers(written->begin(), written->end());
  std::span<const Operand> operands = snapshot.operands(reshape);
  return operands.size() == 2 ? constantList(snapshot, operands[1].value) : std::nullopt;
}

std::string listText(const MixedIntegers &list) {
  auto spell = [](const std::optional<int64_t> &entry) { return entry ? concat(*entry) : "?"; };
  return concat('[', join(list | std::views::transform(spell), ", "), ']');
}

} // namespace lowerscope
