// Typed answers about one op, from whichever form it was printed in. They are the only way for other folders
// to learn what an op's own text says, and none of them throws on invalid IR.
#pragma once

#include "core/ir/Constants.h"

namespace lowerscope {

/// The entries of an attribute in `[ ]`. Nothing where the op lacks it.
std::optional<std::vector<std::string>> listAttribute(const Snapshot &snapshot, OpId op,
                                                      std::string_view name);
/// The bytes of one such entry in the step's text. Empty where it is not written there.
Span spanOfListEntry(const Snapshot &snapshot, OpId op, std::string_view name, int index);
/// `[1, 2]` for `array<i64: 1, 2>` or `dense<[1, 2]> : ...`, and `3` for `3 : i64`.
std::string attributeWithoutType(std::string_view value);

/// What a constant holds, as it is printed. Empty for one that prints nothing, such as `ub.poison`.
std::string constantText(const Snapshot &snapshot, OpId op);
/// The same for constants of any two dialects that hold the same data.
std::string constantKey(const Snapshot &snapshot, OpId op);
/// Such as `slt`. Empty in generic form, which has only a number.
std::string predicateOf(const Snapshot &snapshot, OpId op);

/// The symbol that a call names, or empty.
std::string calleeOf(const Snapshot &snapshot, OpId op);
/// The name that an op such as an instance gives itself, with the symbol that it refers to. Failing that, the
/// name of its result unless that is a number. It may be empty.
std::string givenNameOf(const Snapshot &snapshot, OpId op);
/// How many of the op's last operands are its `outs`, or 0.
int countOutputs(const Snapshot &snapshot, OpId op);
/// How many of a two-way branch's operands go to its first successor.
size_t countOfFirstSuccessor(const Snapshot &snapshot, OpId op);
/// The first list in `[ ]` of an op in custom form, with a gap for each entry that is not a number.
MixedIntegers bracketedIndices(const Snapshot &snapshot, OpId op);

/// Whether the op has this keyword, attribute or value, such as `private` or `volatile`.
bool hasKeyword(const Snapshot &snapshot, OpId op, std::string_view word);
/// Whether the op has an attribute of this name; or, for a text with `@` or `#` in front, names such a symbol
/// or attribute.
bool mentions(const Snapshot &snapshot, OpId op, std::string_view name);

/// The dialects' types and attributes that it names, such as `!torch.int`, in order and without parameters.
std::vector<std::string> dialectTypesIn(const Snapshot &snapshot, OpId op);
std::vector<int64_t> distinctIdsOf(const Snapshot &snapshot, OpId op);
/// For showing, and not for parsing: the op on one line, without the content of its regions.
std::string oneLineText(const Snapshot &snapshot, OpId op);
/// Likewise its first line, from its name on.
std::string_view firstLineFromName(const Snapshot &snapshot, OpId op);

/// The parts of an op in generic form that a snapshot keeps only as text.
struct GenericParts {
  std::vector<std::string> successors;
  std::vector<Attribute> properties, attributes; ///< With their names as they are spelled.
  std::string opaqueProperties;                  ///< Those that are not a dictionary, with their brackets.
};
GenericParts genericPartsOf(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
