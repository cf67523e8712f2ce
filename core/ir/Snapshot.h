// Holds one step's IR as flat arrays of ops, values and blocks. Once it is read it never changes, so any
// thread may use it.
#pragma once

#include "core/dialects/builtin/Names.h"
#include "core/ir/Aliases.h"
#include "core/ir/IrText.h"
#include "core/opinfo/OpInfo.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>
#include <span>
#include <unordered_set>

namespace lowerscope {

using OpId = int;
using ValueId = int;
using BlockId = int;
inline constexpr int none = -1;

/// A half-open range of bytes or of ids.
struct Span {
  int begin = 0;
  int end = 0;
  int size() const { return end - begin; }
  auto ids() const { return std::views::iota(begin, end); }
  bool operator==(const Span &) const = default;
};

/// What follows a guessed type wherever one is shown.
inline constexpr std::string_view guessMark = " (guessed)";

struct Operand {
  ValueId value = none; ///< None where invalid IR names a value that is not in scope.
  std::string_view name;
  std::string_view type; ///< Empty where the text does not say.
};

struct Value {
  std::string_view name;
  std::string_view type; ///< Empty where the text does not say.
  OpId op = none;        ///< The op that has it as a result, or
  BlockId block = none;  ///< the block that has it as an argument.
  int index = 0;
  bool isGuessed = false; ///< The type is only the last that its op prints, and nothing has confirmed it.
};

struct Block {
  std::string_view label;
  OpId parent = none;
  int region = 0;
  int index = 0; ///< Within its region.
  Span arguments;
  Span ops; ///< With everything nested in them.
};

/// Ops are numbered in the order of the text, so an op's descendants follow it directly.
struct Op {
  std::string_view name;        ///< With its dialect, even where the text leaves that out.
  std::string_view symbol;      ///< As spelled after the `@`.
  const OpInfo *info = nullptr; ///< Never null in a snapshot.
  OpId parent = none;
  BlockId block = none;
  OpId end = 0; ///< One past its last descendant.
  Span span;
  int line = 0, lastLine = 0;
  int nameLine = 0, nameColumn = 0; ///< Where MLIR's parser locates the op.
  Span results, operands, successors, regions;
  bool isGeneric = false;
  /// Hashes of the op's text without value names, regions and locations; 0 where a form is unknown.
  uint64_t customHash = 0, genericHash = 0;
  uint64_t weightsHash = 0;           ///< Of its data that the text leaves out; 0 where that is not known.
  std::string_view genericAttributes; ///< Properties and attributes as `a = 1, b`, from the generic form.
  std::string_view location;          ///< What is within `loc(...)`. It may hold aliases.

  bool is(Trait trait) const { return info->is(trait); }
  bool hasRegions() const { return regions.size() > 0; }
  /// What the tool calls it. That is not `name` for a placeholder, which goes by the op that it stands for.
  std::string_view registeredName() const { return is(Trait::Placeholder) ? info->name : name; }
  std::string_view dialect() const { return registeredName().substr(0, registeredName().find('.')); }
  /// The name without its dialect.
  std::string_view mnemonic() const { return name.substr(name.find('.') + 1); }
};

struct Use {
  OpId op;
  int operand;
};

struct Attribute {
  std::string name;
  std::string value; ///< Aliases are written out. Empty for a unit attribute.
};

/// One step's text with its ops and values. Shared only as const, from any thread.
struct Snapshot {
  IrTextPtr ir;
  std::vector<Op> ops;
  std::vector<Value> values;
  std::vector<Block> blocks;
  std::vector<Operand> allOperands;
  std::vector<BlockId> allSuccessors;
  std::vector<Span> allRegions; ///< The bytes between each region's braces.
  Aliases aliases;
  AliasNamesPtr aliasNames; ///< For showing its types and its text. It may be null.

  Snapshot() = default;
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;

  std::string_view text() const { return ir->text; }
  std::string_view text(Span span) const { return text().substr(span.begin, span.size()); }

  std::span<const Operand> operands(OpId op) const { return slice(allOperands, ops[op].operands); }
  std::span<const Value> results(OpId op) const { return slice(values, ops[op].results); }
  std::span<const BlockId> successors(OpId op) const { return slice(allSuccessors, ops[op].successors); }
  std::span<const Span> regions(OpId op) const { return slice(allRegions, ops[op].regions); }
  std::span<const Use> uses(ValueId value) const {
    return slice(allUses, {useStarts[value], useStarts[value + 1]});
  }

  /// None for a block argument or an unknown value.
  OpId definer(ValueId value) const { return value == none ? none : values[value].op; }
  /// Whether `inner` is `outer` or lies within it.
  bool encloses(OpId outer, OpId inner) const { return inner >= outer && inner < ops[outer].end; }
  /// The module around everything. It is not counted or listed as an op.
  bool isRoot(OpId op) const {
    return op == 0 && ops[0].end == ops.size() && ops[0].name == builtin::moduleOp;
  }

  std::vector<OpId> children(OpId op) const;
  std::vector<BlockId> blocksOf(OpId op) const;
  /// The arguments of the op's first block, such as a function's.
  Span entryArguments(OpId op) const;
  /// The innermost op whose text covers the line.
  OpId opAtLine(int line) const;
  /// The op that MLIR's parser locates at exactly this point.
  OpId opAt(int line, int column) const;

  /// The op's text without the content of its regions. Only this folder parses it: Accessors.h has the
  /// answers.
  std::string ownText(OpId op) const;
  /// From the generic form where that is known, otherwise from the custom form's dictionaries.
  std::vector<Attribute> attributes(OpId op) const;
  std::optional<std::string> attribute(OpId op, std::string_view name) const;

  /// A copy in which the op has these operands, as many as its own. It must not outlive this snapshot.
  std::unique_ptr<const Snapshot> withOperands(OpId op, std::span<const Operand> operands) const;

  /// Keeps a string that is not part of the text alive for the views above.
  std::string_view keep(std::string_view text);
  /// Call after changing operands.
  void indexUses();

private:
  template <typename T> static std::span<const T> slice(const std::vector<T> &all, Span span) {
    return std::span(all).subspan(span.begin, span.size());
  }

  std::vector<Use> allUses;
  std::vector<int> useStarts;
  std::deque<std::string> kept;
  std::unordered_set<std::string_view> keptViews;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// A step and an op in it: the only handle that layers share.
struct OpRef {
  int step = none;
  OpId op = none;
  explicit operator bool() const { return op != none; }
  bool operator==(const OpRef &) const = default;
};

} // namespace lowerscope
