// Reads what one-shot bufferization decides, from the attributes with which its analysis marks the IR.
#pragma once

#include "core/docs/Reference.h"
#include "core/ir/Snapshot.h"

namespace lowerscope::bufferization {

struct Definition {
  OpId op = none;
  int argument = none; ///< Of the op's body. None for a result.

  bool operator==(const Definition &) const = default;
};

/// A write that would change a tensor before it is read.
struct Conflict {
  Definition definition;
  OpId write = none, read = none;
  int written = none; ///< The write's operand.
};

struct Decisions {
  std::multimap<OpId, int> outOfPlace; ///< The operands that get buffers of their own.
  std::vector<Conflict> conflicts;
  std::vector<Definition> readOnly;
  std::string options; ///< Those that the pass decided so with.
  IrTextPtr located;   ///< Where they had to be guessed: the result, with locations in the step before.
};

/// Whether the pass can stop after its analysis, and mark the conflicts.
bool canMark(const Doc &pass);
/// What a pass may have been given, where a log does not say.
std::vector<std::string> likelyOptions();
/// A sentence on an option of the pass that is behind a copy, or empty.
std::string blameOption(std::string_view options, bool isOfArgument);
/// Its options, with those that make it do so.
std::string withMarking(std::string_view options);
/// `marked` is the result in generic form, with locations in `original`. The ops are those of that.
Decisions readMarks(const Snapshot &marked, const Snapshot &original);

} // namespace lowerscope::bufferization
