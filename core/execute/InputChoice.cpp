#include "core/execute/InputChoice.h"

#include "core/ir/Scan.h"

#include <charconv>
#include <cmath>
#include <numeric>

namespace lowerscope {
namespace {

/// Of one argument whose sizes are chosen. Larger ones show little more, and are slow.
constexpr int64_t mostElements = 1 << 15;

template <typename T> void addOnce(std::vector<T> &list, const T &value, size_t most) {
  if (list.size() < most && std::ranges::find(list, value) == list.end())
    list.push_back(value);
}

long double countOf(const Shape &shape) {
  return std::reduce(shape.begin(), shape.end(), 1.0L, std::multiplies());
}

/// The next value of the type in that direction.
long double neighbour(long double value, ElementType type, int direction) {
  int exponent = std::max(value == 0 ? INT_MIN : std::ilogb(value), 1 - type.maxExponent());
  return value + (direction * std::ldexp(1.0L, exponent + 1 - type.precision()));
}

} // namespace

ProgramConstants ProgramConstants::of(const Snapshot &program, std::string_view lowered) {
  constexpr size_t most = 96;
  ProgramConstants found;
  for (const Value &value : program.values) {
    Shape shape;
    std::vector<Dim> dims = parseType(value.type).dims;
    for (Dim dim : dims)
      if (dim.size > 0)
        addOnce(found.sizes, shape.emplace_back(dim.size), most);
    if (!shape.empty() && shape.size() == dims.size())
      addOnce(found.shapes, shape, most);
  }
  for (std::string_view text : {program.text(), lowered})
    for (size_t at = 0; at < text.size() && found.numbers.size() < most;) {
      char c = text[at];
      long double number = 0;
      size_t end = isDigit(c) || c == '-'
                       ? std::from_chars(text.begin() + at, text.end(), number).ptr - text.begin()
                       : at;
      if (end > at && (end == text.size() || !isLetter(text[end])) && std::isfinite(number)) {
        addOnce(found.numbers, number, most);
        if (number >= 1 && number <= mostElements && number == std::trunc(number))
          addOnce(found.sizes, int64_t(number), most);
      }
      at = std::max({at + 1, end,
                     c == '"'               ? skipString(text, at)
                     : c == '%' || c == '^' ? skipValueName(text, at)
                     : isLetter(c)          ? skipIdentifier(text, at)
                                            : at});
    }
  addOnce(found.numbers, 1.0L, most);
  addOnce(found.sizes, int64_t(4), most);
  return found;
}

ValueClass classOf(const Inputs &inputs) {
  ValueClass found = ValueClass::Ordinary;
  for (const Array &input : inputs) {
    auto [lowest, highest] = input.type.range();
    long double smallest = std::ldexp(1.0L, 1 - input.type.maxExponent());
    for (int64_t i = 0; i < input.size() && input.type.kind != ElementType::Bool; ++i)
      for (Element element = input.at(i); long double value : {element.real(), element.imag()}) {
        if (!std::isfinite(value) || (value == 0 && std::signbit(value)))
          return ValueClass::Special;
        if (value != 0 && (value == lowest || value == highest || std::abs(value) < smallest))
          found = ValueClass::Extreme;
      }
  }
  return found;
}

Shapes shapesOf(const Inputs &inputs) {
  Shapes shapes;
  std::ranges::transform(inputs, std::back_inserter(shapes), &Array::shape);
  return shapes;
}

InputChoice::InputChoice(const ExecutionSpec &spec, ProgramConstants constants)
    : spec(spec), constants(std::move(constants)), engine(spec.seed) {
  planSweep();
}

void InputChoice::planSweep() {
  constexpr size_t mostConstants = 16;
  std::vector<std::vector<long double>> byArgument;
  for (const Port &port : spec.signature.arguments) {
    ElementType type = port.element;
    auto [lowest, highest] = type.range();
    std::vector<long double> &values = byArgument.emplace_back();
    values = type.isExact()
                 ? std::vector{lowest, highest, -1.0L, 0.0L}
                 : std::vector<long double>{NAN, INFINITY, -INFINITY, -0.0, 0, lowest, highest, 0.5, -2.5};
    for (long double number : constants.numbers | std::views::take(mostConstants))
      for (int side : {0, 1, -1})
        values.push_back(type.isExact() ? std::trunc(number) + side : neighbour(number, type, side));
  }
  for (size_t turn = 0;
       std::ranges::any_of(byArgument, [&](const auto &values) { return turn < values.size(); }); ++turn)
    for (size_t argument = 0; argument < byArgument.size(); ++argument)
      if (turn < byArgument[argument].size())
        sweep.emplace_back(argument, byArgument[argument][turn]);
  std::ranges::reverse(sweep);
}

Shapes InputChoice::withSizes(const std::function<int64_t(int, const Port &)> &sizeOf) const {
  Shapes shapes;
  for (const Port &port : spec.signature.arguments) {
    Shape &shape = shapes.emplace_back(port.shape());
    for (int fromEnd = 0; fromEnd < shape.size(); ++fromEnd)
      if (!port.dims[shape.size() - 1 - fromEnd].isStatic())
        shape[shape.size() - 1 - fromEnd] = sizeOf(fromEnd, port);
  }
  return shapes;
}

std::vector<Shapes> InputChoice::alignedShapes() const {
  if (!spec.shapes.empty())
    return {spec.shapes};
  constexpr size_t most = 120;
  std::vector<Shapes> all;
  Shapes least = withSizes([](int, const Port &) { return 1; });
  auto add = [&](const std::function<int64_t(int, const Port &)> &sizeOf) {
    Shapes shapes = withSizes(sizeOf);
    for (size_t i = 0; i < shapes.size(); ++i)
      if (countOf(shapes[i]) > std::max<long double>(mostElements, 3 * countOf(least[i])))
        return;
    addOnce(all, shapes, most);
  };
  auto addCycle = [&](const Shape &sizes) {
    add([&](int fromEnd, const Port &) { return sizes[fromEnd % sizes.size()]; });
  };
  for (const Shape &sizes : {Shape{3}, {1}, {5, 3, 2, 7}, {2}})
    addCycle(sizes);
  // Beyond a byte; and none at all, which for a tensor many an op leaves undefined.
  addCycle({259, 2, 2, 2});
  if (std::ranges::all_of(spec.signature.arguments,
                          [](const Port &port) { return port.kind == Port::Buffer || !port.isDynamic(); }))
    addCycle({0, 3, 3, 3});
  for (const Shape &shape : constants.shapes) {
    // As many elements as a static type has: all in the last dynamic dimension, or some in the first.
    for (int64_t split : {1, 2})
      add([&](int fromEnd, const Port &port) {
        auto dynamic = [&](int from, int to) {
          return std::any_of(port.dims.rbegin() + from, port.dims.rbegin() + to,
                             [](Dim dim) { return !dim.isStatic(); });
        };
        bool isLast = !dynamic(0, fromEnd), isFirst = !dynamic(fromEnd + 1, int(port.dims.size()));
        long double wanted = std::min<long double>(
            countOf(shape) / countOf(least[&port - spec.signature.arguments.data()]), 2 * mostElements);
        return isLast ? std::max<int64_t>(1, int64_t(wanted) / (isFirst ? 1 : split)) : isFirst ? split : 1;
      });
    addCycle({shape.rbegin(), shape.rend()});
  }
  for (const Shape &sizes :
       {Shape{8}, {13}, {17, 11}, {2, 3, 5, 7}, {1, 5}, {7, 1}, {16}, {37}, {37, 3, 3}, {67}})
    addCycle(sizes);
  for (int64_t size : constants.sizes)
    for (int64_t near : {size, size + 1, 2 * size, std::max<int64_t>(size - 1, 1)})
      addCycle({near});
  return all;
}

Shapes InputChoice::otherShapes(const std::vector<Shapes> &valid) {
  constexpr int64_t largest = 64;
  auto anySize = [&] {
    return below(3) != 0 ? pick(std::array<int64_t, 8>{1, 2, 3, 5, 7, 11, 13, 19})
                         : 1 + ((pick(constants.sizes) - 1) % largest);
  };
  std::array<int64_t, 3> sizes{anySize(), anySize(), anySize()};
  if (valid.empty())
    return withSizes([&](int, const Port &) { return pick(sizes); });
  Shapes shapes = pick(valid);
  std::vector<int64_t *> open;
  for (size_t i = 0; i < shapes.size(); ++i)
    for (size_t dim = 0; dim < shapes[i].size(); ++dim)
      if (!spec.signature.arguments[i].dims[dim].isStatic())
        open.push_back(&shapes[i][dim]);
  for (int64_t old = *pick(open); int64_t *size : open)
    if (*size == old && below(2) == 0)
      *size = sizes[0];
  return std::ranges::all_of(shapes, [](const Shape &shape) { return countOf(shape) <= mostElements; })
             ? shapes
             : valid[0];
}

long double InputChoice::drawInteger(Style style, ElementType type, int64_t size) {
  auto [lowest, highest] = type.range();
  if (type.kind == ElementType::Bool)
    return style == Zero ? 0 : style == Negative ? 1 : below(2);
  if (avoidsLargeIntegers && style >= Moderate)
    style = Small;
  switch (style) {
  case Positive:
    return below(10);
  case Negative:
    return -1.0L - below(100);
  case AboveOne:
    return 2 + below(120);
  case Nonzero:
    return eitherSign(1 + below(12));
  case Ties:
    return below(3);
  case Zero:
    return 0;
  case Index:
    return below(size);
  case SignedIndex:
    return static_cast<long double>(below((2 * size) + 3)) - size - 1;
  case Constants:
    return (std::trunc(pick(constants.numbers)) * pick(std::array{1, 1, 1, 1, -1, 2})) +
           pick(std::array{0, 0, 1, -1});
  case Moderate:
    return eitherSign(1 + (engine() >> (64 - 1 - below((8 * type.bytes) - 1))));
  case Tiny:
    return eitherSign(std::ldexp(1.0L, int(below(uint64_t(8) * type.bytes)))) + pick(std::array{0, 1, -1});
  case Large:
    return engine();
  case Extremes:
  case Special:
    return pick(std::array{lowest, lowest, highest, highest, lowest + 1, highest - 1, -1.0L, 1.0L, 2.0L});
  default:
    return static_cast<long double>(below(19)) - 9;
  }
}

long double InputChoice::drawFloat(Style style, ElementType type) {
  long double highest = type.range().second, smallest = std::ldexp(1.0L, 1 - type.maxExponent());
  auto scaled = [&](long double low, long double high) { return eitherSign(std::exp2(between(low, high))); };
  switch (style) {
  case Positive:
    return between(0.05, 1);
  case Negative:
    return between(-4, -0.05);
  case AboveOne:
    return between(1, 10);
  case Nonzero:
    return eitherSign(1 + below(12));
  case Ties:
    return (static_cast<long double>(below(13)) - 6) / 2;
  case Zero:
    return 0;
  case Index:
    return below(4);
  case SignedIndex:
    return between(-40, 40);
  case Constants: {
    long double value = pick(constants.numbers) * pick(std::array{1, 1, 1, -1});
    return pick(std::array{value, value, neighbour(value, type, 1), neighbour(value, type, -1), value + 0.5L,
                           value - 1, value * 2});
  }
  case Moderate:
    return scaled(-10, 10);
  case Tiny:
    return scaled(-std::min(type.maxExponent(), 60), -8);
  case Large:
    return scaled(6, below(2) == 0 ? std::min(type.maxExponent(), 34) : type.maxExponent());
  case Extremes:
    return eitherSign(
        pick(std::array{highest, smallest, neighbour(0, type, 1), std::ldexp(1.0L, type.precision()) - 1,
                        neighbour(0.5, type, -1), 1.0L}));
  case Special:
    return pick(std::array<long double, 8>{NAN, NAN, INFINITY, -INFINITY, -0.0, -0.0, 0, between(-2, 2)});
  default:
    return between(-8, 8);
  }
}

void InputChoice::draw(Array &array, Style style, int64_t from, int64_t to) {
  if (staysSafe && array.type.isInteger())
    return;
  style = staysSafe ? Style(style % AboveOne) : style;
  int64_t size =
      below(3) == 0 && !array.shape.empty() ? std::max<int64_t>(pick(array.shape), 1) : pick(constants.sizes);
  for (int64_t i = from; i < to; ++i)
    array.set(i, array.type.isExact() ? Element(drawInteger(style, array.type, size))
                 : array.type.kind == ElementType::Complex
                     ? Element{drawFloat(style, array.type), drawFloat(style, array.type)}
                     : Element(drawFloat(style, array.type)));
}

Inputs InputChoice::tame(const Shapes &shapes) const {
  Inputs inputs;
  for (size_t i = 0; i < shapes.size(); ++i)
    inputs.push_back(
        Array::random(spec.signature.arguments[i].element, shapes[i], hashText(concat(i), spec.seed)));
  return inputs;
}

Inputs InputChoice::next(const std::vector<Shapes> &shapes, const std::vector<Trial> &defined) {
  enum { Alike, EachItsOwn, Mixed, OneAnew, FewAnew, Equal } way = Alike;
  int number = made++;
  if (number >= StyleCount && number % 3 == 0 && !sweep.empty() && !defined.empty() && !staysSafe) {
    Inputs inputs = defined[0].inputs;
    auto [argument, value] = sweep.back();
    sweep.pop_back();
    // In some elements only, since one extreme tends to drown what the others would show.
    for (int64_t i = 0, size = inputs[argument].size(), stride = 1 + below(size + 1); i < size; i += stride)
      inputs[argument].set((i + number) % size, value);
    return inputs;
  }
  if (number >= 2 * StyleCount)
    way = decltype(way)(defined.empty() ? pick(std::array{EachItsOwn, EachItsOwn, Mixed})
                                        : pick(std::array{EachItsOwn, EachItsOwn, Mixed, OneAnew, OneAnew,
                                                          FewAnew, FewAnew, Equal}));
  if (way < OneAnew) {
    Inputs inputs = tame(shapes[number % shapes.size()]);
    for (Array &input : inputs) {
      int64_t run = way == Mixed ? 1 + (input.size() / 256) : input.size();
      for (int64_t from = 0; from < input.size(); from += run)
        draw(input, way == Alike ? Style(number % StyleCount) : anyStyle(), from,
             std::min(from + run, input.size()));
    }
    return inputs;
  }

  Inputs inputs = defined[below(defined.size())].inputs;
  Array &chosen = inputs[below(inputs.size())];
  if (const Array &other = inputs[below(inputs.size())];
      way == Equal && other.type == chosen.type && other.size() > 0 && !staysSafe)
    for (int64_t i = 0; i < chosen.size(); ++i)
      chosen.set(i, other.at(&other == &chosen ? 0 : i % other.size()));
  else if (way == OneAnew)
    draw(chosen, anyStyle(), 0, chosen.size());
  else
    for (uint64_t left = chosen.size() == 0 ? 0 : 1 + below(3); left > 0; --left) {
      auto at = int64_t(below(chosen.size()));
      draw(chosen, anyStyle(), at, at + 1);
    }
  return inputs;
}

} // namespace lowerscope
