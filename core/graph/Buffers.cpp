#include "core/graph/Buffers.h"

#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

bool isBuffer(std::string_view type) {
  return type.starts_with("memref");
}

ValueId underlyingBuffer(const Snapshot &snapshot, ValueId value) {
  while (true) {
    OpId view = snapshot.definer(value);
    if (view == none || snapshot.ops[view].hasRegions() || snapshot.operands(view).empty())
      return value;
    const Operand &source = snapshot.operands(view)[0];
    if (source.value == none || source.value >= value || !isBuffer(source.type) ||
        contains(snapshot.ops[view].name, "call"))
      return value;
    value = source.value;
  }
}

std::vector<ValueId> writtenBuffers(const Snapshot &snapshot, OpId op) {
  std::span<const Operand> operands = snapshot.operands(op);
  if (std::ranges::none_of(operands, [](const Operand &operand) { return isBuffer(operand.type); }))
    return {};
  std::string_view mnemonic = snapshot.ops[op].mnemonic();
  bool writesAll = contains(mnemonic, "store") || contains(mnemonic, "write") ||
                   contains(mnemonic, "atomic") || contains(mnemonic, "scatter") ||
                   contains(mnemonic, "call");
  size_t count = writesAll ? operands.size() : mnemonic == "copy" ? 1 : countOutputs(snapshot, op);
  std::vector<ValueId> written;
  for (const Operand &operand : operands.last(count))
    if (operand.value != none && isBuffer(operand.type))
      written.push_back(operand.value);
  return written;
}

} // namespace lowerscope
