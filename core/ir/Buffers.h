// Follows data through memory, where it no longer flows along SSA edges. OpInfo says which types are buffers
// and what each op writes.
#pragma once

#include "core/ir/Snapshot.h"

/// After bufferization, data flows through memory and not along SSA edges.
namespace lowerscope {

bool isBuffer(std::string_view type);

/// The buffer that `value` is a view of, or `value`.
ValueId underlyingBuffer(const Snapshot &snapshot, ValueId value);

/// The buffer operands that the op itself writes to.
std::vector<ValueId> writtenBuffers(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
