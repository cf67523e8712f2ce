// Finds the data in some text that may be a model's weights, and replaces it. It errs towards finding too
// much.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// Data in some text that may be a model's weights: more than 16 numbers, in any spelling. Wide integers are
/// as a rule shapes or indices, and count from 65 on.
struct Weights {
  enum Kind {
    Elements, ///< `dense<...>` or `sparse<...>`.
    Resource, ///< `dense_resource<...>`, which only names its data.
    Numbers,  ///< A list, an `array<...>`, or the scales of a quantized type.
    Bytes,    ///< A string, with its quotes.
  } kind;
  std::string_view text;
  std::string_view type; ///< Of elements and resources, where the line says it.
};

/// In IR, or in any text that quotes IR, also where that is cut short.
std::vector<Weights> findWeights(std::string_view text);
bool holdsWeights(std::string_view text);
/// The same, and quicker, for a tool's print: that has each constant on one line.
bool printHoldsWeights(std::string_view printed);

/// `replace` is given each of `weights`, which point into `text`, with its place in that list.
std::string replaceWeights(std::string_view text, const std::vector<Weights> &weights,
                           const std::function<std::string(const Weights &, size_t)> &replace);

/// Data of the same type and size that owes nothing to the original. Each `seed` gives other data.
std::string madeUp(const Weights &weights, int seed);
/// A splat of a small number from 1 on, where the type has one. Otherwise made-up data.
std::string splatFor(const Weights &weights, int seed);

/// For text that is only to be read: an ellipsis in the place of each.
std::string elideWeights(std::string_view text);
/// Whether `other` is `text` with any data in the place of its weights.
bool sameButForWeights(std::string_view text, std::string_view other);

/// An attribute with a splat of ones in the place of a constant that is longer than `longest`, or a resource.
std::string asSplat(std::string_view attribute, size_t longest);

} // namespace lowerscope
