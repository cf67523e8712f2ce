#include "core/execute/Shrink.h"

#include <cmath>
#include <deque>
#include <numeric>

namespace lowerscope {
namespace {

int64_t sizeOf(const Shapes &shapes) {
  int64_t sum = 0;
  for (const Shape &shape : shapes)
    sum += std::reduce(shape.begin(), shape.end(), int64_t(1), std::multiplies());
  return sum;
}

Inputs cropped(Inputs inputs, const Shapes &shapes) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    Array smaller = Array::sized(inputs[i].type, shapes[i]);
    for (int64_t at = 0; at < smaller.size() && inputs[i].size() > 0; ++at)
      smaller.set(at, inputs[i].at(at % inputs[i].size()));
    inputs[i] = std::move(smaller);
  }
  return inputs;
}

bool isPlain(Element value) {
  return value == Element(1) || (value == Element() && !std::signbit(value.real()));
}

class Shrinker {
public:
  Inputs inputs;
  const std::function<bool(const Inputs &)> &shows;

  void flatten(size_t argument) {
    std::deque<std::pair<int64_t, int64_t>> ranges{{0, inputs[argument].size()}};
    for (int tries = 0; !ranges.empty() && tries < mostTries; ranges.pop_front(), ++tries) {
      auto [from, to] = ranges.front();
      bool isDone =
          from > 0 || to < inputs[argument].size()
              ? std::ranges::all_of(
                    std::views::iota(from, to), [&](int64_t i) { return isPlain(inputs[argument].at(i)); })
              : false;
      if (!isDone && !attempt(argument, from, to, 0) && !attempt(argument, from, to, 1) && to - from > 1)
        ranges.insert(ranges.end(), {{from, std::midpoint(from, to)}, {std::midpoint(from, to), to}});
    }
  }

  void shorten(size_t argument) {
    for (int64_t i = 0, tries = 0; i < inputs[argument].size() && tries < mostTries / 4; ++i) {
      Element was = inputs[argument].at(i);
      if (isPlain(was))
        continue;
      ++tries;
      for (long double value : plainerThan(was.real(), inputs[argument].type))
        if (Element(value) == was || attempt(argument, i, i + 1, value))
          break;
    }
  }

  /// A splat is the shortest to write.
  void spread(size_t argument) {
    constexpr int mostValues = 4;
    for (int64_t i = 0, tries = 0, size = inputs[argument].size(); i < size && tries < mostValues; ++i)
      if (Element value = inputs[argument].at(i);
          !isPlain(value) && (++tries, attempt(argument, 0, size, value.real())))
        return;
  }

private:
  static constexpr int mostTries = 256;

  /// The plainest first.
  static std::vector<long double> plainerThan(long double value, ElementType type) {
    std::vector<long double> values{-1, 2, -2, 3};
    if (!type.isExact())
      values.insert(values.end(), {0.5, -0.5});
    if (!std::isfinite(value) || value == 0)
      return values;
    int exponent = int(std::floor(std::log10(std::abs(value))));
    for (int digits : {1, 2, 3})
      if (long double unit = std::pow(10.0L, exponent + 1 - digits); unit >= 1 || !type.isExact())
        for (long double rounded :
             {std::trunc(value / unit) * unit, (std::trunc(value / unit) + (value < 0 ? -1 : 1)) * unit})
          if (rounded >= type.range().first && rounded <= type.range().second)
            values.push_back(rounded);
    return values;
  }

  bool attempt(size_t argument, int64_t from, int64_t to, long double value) {
    Array &array = inputs[argument];
    std::string old = array.bytes;
    for (int64_t i = from; i < to; ++i)
      array.set(i, value);
    if (array.bytes == old || shows(inputs))
      return true;
    array.bytes = std::move(old);
    return false;
  }
};

} // namespace

Inputs shrink(Inputs inputs, const std::vector<Shapes> &smaller,
              const std::function<bool(const Inputs &)> &shows) {
  std::vector<Shapes> bySize = smaller;
  std::ranges::stable_sort(bySize, {}, sizeOf);
  for (const Shapes &shapes : bySize)
    if (sizeOf(shapes) < sizeOf(shapesOf(inputs)))
      if (Inputs less = cropped(inputs, shapes); shows(less))
        inputs = std::move(less);

  Shrinker shrinker{std::move(inputs), shows};
  for (auto pass : {&Shrinker::flatten, &Shrinker::shorten, &Shrinker::spread})
    for (size_t argument = 0; argument < shrinker.inputs.size(); ++argument)
      (shrinker.*pass)(argument);
  return std::move(shrinker.inputs);
}

} // namespace lowerscope
