#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// How the links that are inferred from bare text compare with those that the compiler gave.
/// Links of ops that stayed as they were are left out, and so are merges that no replay can show.
struct Accuracy {
  int replayed = 0, found = 0; ///< The compiler's links, and how many of them were inferred too.
  int inferred = 0, right = 0; ///< The inferred links, and how many of them the compiler gave too.
  int calledExact = 0;
  /// Such as "canonicalize: missed tensor.cast -> arith.constant", with how often.
  std::map<std::string, int> mistakes;

  double precision() const { return double(right) / inferred; }
  double recall() const { return double(found) / replayed; }
  /// Adds every step of a recording that has a tool. The steps keep their locations only where that is asked
  /// for.
  void add(const Analysis &recording, bool keepsLocations = false);
};

/// Holds the origin of every op of every step against the op's own location.
struct OriginCheck {
  int located = 0;  ///< The ops whose location names a place that an op of the input has.
  int borrowed = 0; ///< Of those, the ones that were found to have their operand's, or their function's.
  std::map<std::string, int> contradictions;

  void add(const Analysis &recording);
};

/// GPT-2 to linalg, and every case that ends by itself.
Recipe gpt2Recipe(std::string_view preset = "torch-to-linalg");
Accuracy accuracyOnCases();

} // namespace lowerscope
