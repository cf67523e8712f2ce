#include "core/ir/Buffers.h"

#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

bool isBuffer(std::string_view type) {
  const TypeInfo *info = typeInfo(type);
  return info && info->memory == TypeInfo::Buffer;
}

ValueId underlyingBuffer(const Snapshot &snapshot, ValueId value) {
  while (true) {
    OpId view = snapshot.definer(value);
    if (view == none || snapshot.ops[view].hasRegions() || snapshot.operands(view).empty())
      return value;
    const Operand &source = snapshot.operands(view)[0];
    // An op without effects cannot make a new buffer, so the one that it gives is the one that it took.
    const Op &op = snapshot.ops[view];
    bool aliases = op.is(Trait::View) || op.is(Trait::Cast) || op.is(Trait::Pure) ||
                   (op.info->isGuessed && !op.is(Trait::Call) && !op.is(Trait::Allocation));
    if (source.value == none || source.value >= value || !isBuffer(source.type) || !aliases)
      return value;
    value = source.value;
  }
}

std::vector<ValueId> writtenBuffers(const Snapshot &snapshot, OpId op) {
  std::span<const Operand> operands = snapshot.operands(op);
  if (std::ranges::none_of(operands, [](const Operand &operand) { return isBuffer(operand.type); }))
    return {};
  const std::vector<int> &positions = snapshot.ops[op].info->writes;
  int count = operands.size(), firstOutput = positions.empty() ? count - countOutputs(snapshot, op) : count;
  std::vector<ValueId> written;
  for (int i = 0; i < count; ++i) {
    auto isThis = [&](int position) {
      return position == allOperands || position == i || position == i - count;
    };
    if (operands[i].value != none && isBuffer(operands[i].type) &&
        (i >= firstOutput || std::ranges::any_of(positions, isThis)))
      written.push_back(operands[i].value);
  }
  return written;
}

} // namespace lowerscope
