// What assertions, conditions, watched values and rounding ops call while the program runs.
#include "passes/opt/run/Runtime.h"

#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <utility>

namespace lowerscope {

std::vector<Site> &sites() {
  static std::vector<Site> all;
  return all;
}

namespace probes {
namespace {

struct Branch {
  int sides = 0;              ///< Bit 0 for false, bit 1 for true.
  double distance = INFINITY; ///< Left minus right, where a comparison came nearest to a tie.
};

struct Watch {
  int64_t width = 0;                 ///< Of an integer. 0 for a float, whose value is kept as an f64.
  std::vector<int64_t> sizes, times; ///< By evaluation.
  std::vector<int64_t> values;
};

struct State {
  std::vector<Branch> branches;
  std::map<int64_t, Watch> watches;
  Watch *watching = nullptr;
  int64_t time = 0; ///< Counts the evaluations of all watched values.
  uint64_t noise = 0;
  bool regroups = false, sawPoison = false;
} state;

std::string placeOf(const Site &site) {
  return std::to_string(site.line) + ' ' + std::to_string(site.column);
}

void onCompared(int64_t predicate, int64_t left, int64_t right) {
  constexpr std::array names{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"};
  tell(std::string("compared ") + names.at(predicate) + ' ' + std::to_string(left) + ' ' +
       std::to_string(right));
}

void onFailed(int64_t number) {
  const Site &site = sites()[number];
  size_t space = site.words.find(' ');
  stopRun(site.words.substr(0, space + 1) + placeOf(site) + site.words.substr(space));
}

void onPoison(int64_t site, int64_t isDefined) {
  if (isDefined == 0 && !std::exchange(state.sawPoison, true))
    tell("poison " + std::to_string(sites()[site].line) + ' ' + sites()[site].words);
}

void onBranch(int64_t site, int64_t side, double distance) {
  Branch &branch = state.branches[site];
  branch.sides |= side != 0 ? 2 : 1;
  if (std::abs(distance) < std::abs(branch.distance))
    branch.distance = distance;
}

/// Returns the stride at which the elements are wanted. A value with more than `most` of them is sampled, and
/// an op that has given that many is heard no more.
int64_t onWatch(int64_t number, int64_t width, int64_t size, int64_t most) {
  Watch &watch = state.watches[number];
  watch.width = width;
  bool isFull = watch.values.size() >= most || watch.sizes.size() >= most;
  state.watching = isFull ? nullptr : &watch;
  if (!isFull) {
    watch.sizes.push_back(0);
    watch.times.push_back(++state.time);
  }
  return isFull ? std::max<int64_t>(size, 1) : 1 + (std::max<int64_t>(size - 1, 0) / most);
}

void onElement(int64_t bits) {
  if (state.watching) {
    state.watching->values.push_back(bits);
    ++state.watching->sizes.back();
  }
}

/// From 0.5 to 1 in size, of either sign.
double nextNoise() {
  state.noise = (state.noise * 6364136223846793005U) + 1442695040888963407U;
  double fraction = double((state.noise >> 32) & 0x7fffffff) / 0x1p32;
  return state.noise >> 63 ? -0.5 - fraction : 0.5 + fraction;
}

/// `magnitude` is the size of the terms, where they may have cancelled. A NaN stands for a value that another
/// order of the same ops could make anything.
double onRounding(double value, double magnitude, int64_t rounding, int64_t precision, int64_t maxExponent) {
  if (state.noise == 0)
    return value;
  // An infinity or a zero swallows the terms after it, which could overflow if they were taken first.
  if ((std::isinf(value) && (rounding == Reordered || rounding == Product)) ||
      (value == 0 && rounding == Product))
    return NAN;
  if (!std::isfinite(value))
    return value;
  if (rounding == Sum)
    std::tie(rounding, magnitude) =
        state.regroups ? std::pair(Approximate, magnitude) : std::pair(IfInexact, std::abs(value));
  if (rounding == EitherZero)
    return value == 0 ? std::copysign(0, nextNoise()) : value;
  int exponent = value == 0 ? 0 : std::ilogb(value);
  if (rounding == Divisor)
    return std::abs(exponent) >= maxExponent - 1 ? NAN : value;
  if (rounding == Product ? std::abs(exponent) > maxExponent / 4
                          : rounding == Reordered && magnitude > std::ldexp(0.5, int(maxExponent)))
    return NAN;
  if (exponent > maxExponent)
    return value * INFINITY;
  // An f64 has been rounded already, and is taken to be exact only where it has digits to spare.
  double digits = std::ldexp(
      value, int(std::min<int64_t>(precision, 40) - 1 - std::max<int64_t>(exponent, 1 - maxExponent)));
  if (rounding == IfInexact && digits == std::trunc(digits))
    return value;
  double noise =
      nextNoise() * std::ldexp(std::max(magnitude, std::ldexp(1, int(1 - maxExponent))), int(1 - precision));
  // No rounding turns a value round, or a zero into anything else but the other zero.
  if (magnitude == 0)
    return std::copysign(0, noise);
  return rounding != Reordered && rounding != Approximate && std::abs(noise) > std::abs(value)
             ? value * (noise > 0 ? 2 : 0)
             : value + noise;
}

} // namespace

void reset(uint64_t noiseSeed, bool regroups) {
  state = {.branches = std::vector<Branch>(sites().size()),
           .noise = noiseSeed == 0 ? 0 : std::mt19937_64(noiseSeed)() | 1,
           .regroups = regroups};
}

void tellFindings() {
  for (size_t number = 0; number < sites().size(); ++number)
    if (const Site &site = sites()[number]; site.words.starts_with("branch "))
      tell("branch " + placeOf(site) + ' ' + std::to_string(state.branches[number].sides) + ' ' +
           std::to_string(std::bit_cast<int64_t>(state.branches[number].distance)) + site.words.substr(6));
  for (auto &[number, watch] : state.watches) {
    std::string event = "watch " + std::to_string(number) + ' ' + std::to_string(watch.width) + ' ' +
                        std::to_string(watch.sizes.size());
    for (const std::vector<int64_t> *more : {&watch.times, &watch.values})
      watch.sizes.insert(watch.sizes.end(), more->begin(), more->end());
    tell(event, {reinterpret_cast<const char *>(watch.sizes.data()), watch.sizes.size() * sizeof(int64_t)});
  }
}

Hooks hooks() {
  return {{"compared", (void *)onCompared}, {"failed", (void *)onFailed},   {"branch", (void *)onBranch},
          {"watch", (void *)onWatch},       {"element", (void *)onElement}, {"rounding", (void *)onRounding},
          {"poison", (void *)onPoison}};
}

} // namespace probes
} // namespace lowerscope
