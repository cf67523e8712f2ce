// Puts one op in a function of its own, so that a pipeline can be tried on it alone.
#pragma once

#include "core/analysis/Replayer.h"
#include "core/ir/Snapshot.h"
#include "core/ir/Type.h"

#include <functional>
#include <string>
#include <vector>

namespace lowerscope {

/// Writes the op that makes a constant, without its result's name. Each gives empty text for a type of
/// another dialect. A dialect registers one, so that probes can try its ops with constant operands.
struct ConstantBuilder {
  std::string_view name;
  std::string (*scalar)(std::string_view type, int value);
  /// `elements` is such as `dense<1> : tensor<2xi32>`.
  std::string (*tensor)(const Type &type, const std::string &elements);
};

/// One op by itself, in a function of its own, to see whether a pipeline can lower it. The constants and
/// lists that it uses come along, and all else that it uses becomes an argument.
class Probe {
public:
  /// `generic` is a step in generic form. Nothing for an op that means nothing alone, such as a constant, a
  /// terminator or a call.
  static std::optional<Probe> of(const Snapshot &generic, OpId op);

  /// The same for the op of a step that the tool's generic print, with its locations, has a twin of.
  static std::optional<Probe> ofTwin(const Snapshot &generic, const Op &op);

  /// A module whose function has a name that `numberIn` finds again.
  std::string text(int number) const;
  /// The same with a function that is named after an op, for people.
  std::string textFor(std::string_view op) const;
  /// Of the probe that some printed IR came from, or none.
  static int numberIn(std::string_view printed);
  /// Equal for probes that a compiler treats alike.
  std::string key() const;

  /// Each is nothing where it would change nothing.
  std::optional<Probe> withStaticShapes(int size) const;
  std::optional<Probe> withStaticOperands(int size) const;
  std::optional<Probe> withConstantScalars(int value) const;
  /// With an operand that is a tensor of static shape as a constant.
  std::optional<Probe> withConstantTensor(int operand) const;

  /// These are in Variants.cpp.
  struct Variant;
  /// Forms that differ in one thing, the least change first. Many of them do not verify.
  std::vector<Variant> variants() const;
  /// Another op on the same operands, without attributes; then with them, with fewer or more operands, and
  /// with fewer results.
  std::vector<Probe> renamings(std::string_view from, std::string_view to) const;

private:
  class Varier;
  std::string text(std::string_view function) const;

  struct Argument {
    std::string name, type;
    int operand = none; ///< Where the op itself uses it.
  };
  class Builder;

  std::optional<Probe> withConstants(const std::function<std::string(const Argument &)> &definitionOf) const;

  std::string moduleAttributes, functionAttributes, body;
  std::vector<Argument> arguments, results;
  bool isGlobal = false; ///< The op stands beside the function, which is empty.
};

struct Probe::Variant {
  Probe probe;
  NearForm form;
};

} // namespace lowerscope
