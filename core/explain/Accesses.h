// The indices with which an op reaches into its operands, as far as they are constants. The check for bad
// indices holds them against the operands' sizes.
#pragma once

#include "core/ir/Constants.h"
#include "core/ir/Type.h"
#include "core/support/Registered.h"

namespace lowerscope {

/// Indices that an op uses along one dimension of one operand.
struct Access {
  int operand = 0; ///< The one that has the indices.
  int dim = 0;
  Dim size;
  MixedIntegers indices;
  bool countsFromEnd = false; ///< Where it is negative.
};

/// For the ops that a dialect file's `indexes` cannot describe. Register one under the dialect's name.
struct AccessReader {
  std::string_view name;
  std::vector<Access> (*read)(const Snapshot &snapshot, OpId op);
};

/// For an op with one scalar index for each dimension, right after the operand that is `indexed`.
std::vector<Access> elementAccesses(const Snapshot &snapshot, OpId op, int indexed);
/// For an op whose operand `at` is one index, or a tensor of them, into one dimension of its first operand.
std::vector<Access> gatherAccess(const Snapshot &snapshot, OpId op, std::optional<int64_t> dim, int at,
                                 bool countsFromEnd);
std::vector<Access> accessesOf(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
