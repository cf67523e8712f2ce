// What is known of an op, a type and a dialect, by name. Every question about an op's meaning is asked of
// these records, and never of its spelling. Registry.h hands them out, and they last as long as the process.
#pragma once

#include "core/opinfo/Traits.h"

#include <bitset>
#include <climits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lowerscope {

/// Stands for all of an op's operands, in a count or in a list of positions.
inline constexpr int allOperands = INT_MAX;

/// How the operands of an elementwise op may differ in shape.
enum class Broadcasting {
  None,
  Sizes, ///< A size of 1 stretches.
  Ranks, ///< And a lower rank is aligned at the last dimension.
};

/// What the terminators in an op's regions must hand over.
enum class Yields {
  Unknown,
  Results,
  Carried,     ///< The results, which a counted loop also takes as its last operands and arguments.
  WhileLoop,   ///< The first region hands on the results, and the second the operands.
  Elements,    ///< One element of each result.
  Outputs,     ///< One element of each of the `outs`.
  Reduced,     ///< One element of each operand in the second half.
  AllOperands, ///< As for Outputs, and the body takes one element of each operand.
};

/// How `execute` takes a dialect's ops to those that `lowerscope-run` can lower.
struct DialectRoute {
  std::string passes;
  std::string compiler;                 ///< Whose tool has the passes. Empty for the tool of the step.
  bool isInRunner = false;              ///< `lowerscope-run` has them itself.
  bool hasBarriers = false;             ///< Its ops are hidden from each other's folds.
  std::string title;                    ///< For messages.
  std::string staticShapes;             ///< The passes that carry static sizes through a function.
  std::vector<std::string> staticMarks; ///< Text of the ops for which that is worth doing.
  std::string framework; ///< The Python package that its ops are those of, and that can run them.
  std::string planner;   ///< The registered code that chooses among several attempts.
  std::map<std::string, std::string> parts; ///< Further pipelines, for that code.
};

struct DialectInfo {
  /// Where it stands in a lowering.
  enum Level {
    Source, ///< It is meant to be converted away.
    Common, ///< It stays until the IR goes to a final dialect.
    Final,  ///< It leaves MLIR from there.
    Script, ///< It tells passes what to do, and is no part of the program.
  };

  std::string name, title;
  Level level = Source;
  std::optional<uint32_t> colour;
  /// These four name passes. They say what cannot be measured where a pass had nothing to do, or in a log.
  std::vector<std::string> converters, partialConverters;
  std::vector<std::string> producers;        ///< They make its ops on purpose, also after a converter.
  std::vector<std::string> finalizers;       ///< They remove its last materializations.
  std::vector<std::string> companions;       ///< Patterns of the dialects that are translated along with it.
  std::vector<std::string> quietAttributes;  ///< Patterns of those that a node's label leaves out.
  std::string elementConversion;             ///< Its op that gives a tensor another element type.
  std::map<std::string, std::string> advice; ///< By the kind of finding.
  bool isHighLevel = false;                  ///< Its ops leave their formulas to their lowerings.
  bool hasAliases = false;        ///< Its types and attributes are shown by the aliases that the tool prints.
  std::vector<std::string> marks; ///< Text that only IR with this dialect has.
  std::optional<DialectRoute> route;

  bool occursIn(std::string_view ir) const;
};

struct TypeInfo {
  enum Memory {
    Value,
    Buffer,    ///< Data flows through it, from the ops that write it to those that use it next.
    Reference, ///< An op may change what it refers to, but the graph does not follow that.
  };

  Memory memory = Value;
  std::string shapeSyntax; ///< The registered reader of its shape. Empty for a type without one.
  std::string label;       ///< What its short form starts with.
  std::string element;     ///< For a scalar, the builtin number that it holds.
  /// These four name ops that take a value of the type.
  std::string cast, elementConversion, toBuiltin, fromBuiltin;
};

struct OpInfo {
  /// Where its custom form has the type of its result, if not after an arrow.
  enum ResultSyntax { Unstated, LastType, ElementOfLastType, ParameterOfLastType, Boolean, Fixed };

  std::string name;

  const DialectInfo *dialect = nullptr; ///< Never null in a record from the registry.
  bool isGuessed = false;               ///< Nothing describes the op, so all of this comes from its name.
  std::bitset<traitNames.size()> traits;
  /// Positions of operands, which count from the end where they are negative.
  std::vector<int> reads, writes;
  std::vector<std::string> effectWords; ///< It has a side effect where its text has one of these.
  std::vector<std::string> converters;  ///< The passes that are to remove every op of this name.

  int elementwise = 0; ///< How many of its first operands it combines element by element.
  int moves = 0;       ///< How many of them it only moves the elements of.
  int indexes = -1;    ///< The operand that its next operands index, one for each dimension.
  Broadcasting broadcasting = Broadcasting::None;
  Yields yields = Yields::Unknown;
  ResultSyntax resultSyntax = Unstated;
  std::string resultType; ///< Where that is fixed.
  std::string label;      ///< A node's second line, in which `{0}` is the first operand.
  std::string computes;   ///< The kind of layer that it is a sign of, such as "attention".

  bool is(Trait trait) const { return traits[size_t(trait)]; }
  void set(Trait trait, bool holds = true) { traits[size_t(trait)] = holds; }
};

} // namespace lowerscope
