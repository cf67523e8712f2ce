// Holds what the sources say of one pattern, for a finding or an answer that names it.
#pragma once

#include "core/ir/Location.h"

namespace lowerscope {

/// A message with which a pattern can decline an op.
struct FailureMessage {
  int line = 0;
  std::string text;
};

/// All but the name stay empty until a source root has the pattern.
struct PatternSource {
  std::string spelled; ///< As the compiler spells its class.
  std::optional<SourcePoint> place;
  std::vector<FailureMessage> failures;
  std::string code;
};

} // namespace lowerscope
