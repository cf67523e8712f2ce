// Finds the user's place again in a later run of the same pipeline, and says how the two runs differ.
#pragma once

#include "core/compare/Comparison.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// A step, and perhaps an op in it or in another.
struct Place {
  int step = 0;
  OpRef op;
  bool operator==(const Place &) const = default;
};

/// The same place in a later run of the same pipeline, whose input or tool may have changed. Nothing if that
/// run does not get so far. An op that the later run lacks is left out.
std::optional<Place> placeInRerun(const Analysis &earlier, Place place, const Analysis &later,
                                  const std::stop_token &stop);

/// How run B differs from run A before it: whether the verdict is another, and where they first part.
std::string describeRerun(const Comparison &runs, const Report &a, const Report &b,
                          const std::stop_token &stop);

} // namespace lowerscope
