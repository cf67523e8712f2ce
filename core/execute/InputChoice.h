// Draws inputs that are likely to show a bug. The same seed gives the same inputs.
#pragma once

#include "core/execute/ExecutionSpec.h"

#include <random>

namespace lowerscope {

/// The numbers that a program's text has. Its bugs lie at them and beside them.
struct ProgramConstants {
  std::vector<long double> numbers;
  std::vector<int64_t> sizes; ///< Of its types' dimensions, and its small whole numbers.
  std::vector<Shape> shapes;  ///< Of its static types.

  /// `lowered` adds the numbers that passes brought in.
  static ProgramConstants of(const Snapshot &program, std::string_view lowered);
};

/// In the order in which inputs are tried, so that a fault is shown by the plainest that has it.
enum class ValueClass { Ordinary, Extreme, Special };
ValueClass classOf(const Inputs &inputs);

using Shapes = std::vector<Shape>; ///< By argument.
Shapes shapesOf(const Inputs &inputs);

/// Seeded inputs and shapes for one function. The engine's numbers are the same in every library and a
/// distribution's are not, so none is used.
class InputChoice {
public:
  InputChoice(const ExecutionSpec &spec, ProgramConstants constants);

  /// Those that a program is most likely meant for: all dynamic dimensions alike, primes by position, and
  /// sizes from its constants. Every argument is given the same, so that none is broadcast against another.
  std::vector<Shapes> alignedShapes() const;
  /// One of `valid` with some of its equal sizes made another; or any sizes, if none is known to be valid.
  Shapes otherShapes(const std::vector<Shapes> &valid);

  /// As `Array::random`.
  Inputs tame(const Shapes &shapes) const;
  /// Each kind of value in turn, and then mixtures, and changes to inputs that are known to be defined.
  Inputs next(const std::vector<Shapes> &shapes, const std::vector<Trial> &defined);

  /// Without checks nothing would tell an undefined input, so only floats are varied, and not far.
  bool staysSafe = false;
  /// Large integers have made loops that do not end in time.
  bool avoidsLargeIntegers = false;

private:
  enum Style {
    Small,
    Positive,
    Negative,
    AboveOne,
    Nonzero,
    Ties,
    Zero,
    Index,
    SignedIndex,
    Constants,
    Moderate,
    Tiny,
    Large,
    Extremes,
    Special,
    StyleCount
  };

  uint64_t below(uint64_t end) { return engine() % end; }
  long double between(long double low, long double high) {
    return low + ((high - low) * (engine() >> 11) / 0x1p53L);
  }
  long double eitherSign(long double value) { return below(2) == 0 ? value : -value; }
  template <typename List> auto pick(const List &list) {
    return *std::next(std::begin(list), below(std::size(list)));
  }

  Style anyStyle() { return Style(below(StyleCount)); }
  long double drawInteger(Style style, ElementType type, int64_t size);
  long double drawFloat(Style style, ElementType type);
  void draw(Array &array, Style style, int64_t from, int64_t to);
  void planSweep();
  Shapes withSizes(const std::function<int64_t(int fromEnd, const Port &port)> &sizeOf) const;

  const ExecutionSpec &spec;
  ProgramConstants constants;
  std::mt19937_64 engine;
  int made = 0;
  /// Values that no argument may miss by bad luck, with their argument. They are taken from the back.
  std::vector<std::pair<size_t, long double>> sweep;
};

} // namespace lowerscope
