#pragma once

#include "test/support/Support.h"

namespace lowerscope {

/// One of the mistakes that the plugin in test/mutants can make.
struct Mutant {
  std::string program; ///< A file in test/mutants/programs.
  int number = 0, line = 0;
  std::string description;

  /// As test/mutants/harmless.txt lists it.
  std::string name() const;
  /// It cannot change a result.
  bool isHarmless() const;
};

std::vector<std::string> mutatedPrograms();
/// A seeded choice of at most so many.
std::vector<Mutant> mutantsOf(const std::string &program, size_t most, uint64_t seed);

struct MutantScore {
  bool isFound = false; ///< And blamed on the pass.
  int blamedLine = 0;
  std::string outcome;
};
/// With `tidies`, the pass canonicalizes the program as well.
MutantScore hunt(const Mutant &mutant, bool tidies);

} // namespace lowerscope
