// Lines up the texts of two steps for a side-by-side view, with every line shown exactly once.
#pragma once

#include "core/diff/StepDiff.h"

namespace lowerscope {

enum class LineStatus { Same, Removed, Added, Changed, Moved };

/// One row of the side-by-side text. Lines count from 1; 0 leaves that side blank.
struct TextRow {
  int before = 0, after = 0;
  LineStatus beforeStatus = LineStatus::Same, afterStatus = LineStatus::Same;
};

/// Every line of both steps, once and in order, with each op beside what it became.
std::vector<TextRow> alignText(const StepDiff &diff);

/// The bytes of `line` that `other` lacks, by token. Value and block names do not count.
/// An alias counts as what it stands for in its own step.
std::vector<Span> differingTokens(std::string_view line, std::string_view other,
                                  const AliasNamesPtr &names = nullptr,
                                  const AliasNamesPtr &otherNames = nullptr);

} // namespace lowerscope
