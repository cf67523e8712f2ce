// The indices of torch's gathers, for the check of their bounds.
#include "core/explain/Accesses.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::vector<Access> readAccesses(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].mnemonic();
  if (name == "aten.embedding")
    return gatherAccess(snapshot, op, 0, 1, false);
  if (snapshot.operands(op).size() < 2 ||
      !isOneOf(name, {"aten.select.int", "aten.index_select", "aten.gather"}))
    return {};
  return gatherAccess(snapshot, op, constantInteger(snapshot, snapshot.operands(op)[1].value), 2,
                      name == "aten.select.int");
}

const Registered<AccessReader> accesses({"torch", readAccesses});

} // namespace
} // namespace lowerscope
