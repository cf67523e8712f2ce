// Describes what happened within one pass: its rewrites, and what its conversion tried on each op.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/patterns/ActionLog.h"

namespace lowerscope {

/// Stands for all that a greedy driver does without a pattern. The compiler does not report those one by one.
inline constexpr std::string_view foldingEntry = "(folding)";

/// A pattern that changed the IR.
struct Rewrite {
  std::string pattern; ///< As the compiler spells it.
  OpId op = none; ///< In the step before: the op that it matched, or that this was made from within the pass.
  std::string opName;                  ///< Of the op that it matched.
  std::string removed, added;          ///< The lines that differ.
  bool breaks = false;                 ///< The first after which the IR does not verify.
  Evidence evidence = Evidence::Exact; ///< Exact where the pass was stopped before and after it.
};

enum class ConversionVerdict {
  Converted,
  Declined,   ///< There are patterns for the op, and none took it.
  NoPattern,  ///< None was tried, or only such as are tried on any op.
  RolledBack, ///< The conversion failed at another op, and its log does not say what matched until then.
};
std::string_view conversionVerdictName(ConversionVerdict verdict);

/// What a conversion did with one op of the step before.
struct Conversion {
  OpId op = none;
  ConversionVerdict verdict = ConversionVerdict::NoPattern;
  std::vector<std::string> tried; ///< In order.
  bool isFailingOp = false;
};
/// One sentence.
std::string describeConversion(const Conversion &conversion);

/// What happened within one step's pass.
struct PassInside {
  int step = 0;
  int attempts = 0;
  std::vector<Rewrite> rewrites;
  std::vector<Conversion> conversions;
  bool isComplete = true;         ///< No rewrite is missing from the list.
  std::vector<std::string> notes; ///< What the tool cannot tell, in whole sentences.
};

/// Such as "3 rewrites in 59 attempts".
std::string describeTally(const PassInside &inside);

/// Fills a rewrite's lines from the diff of the IR before it and after it.
void quoteChanges(Rewrite &rewrite, const StepDiff &diff);

/// Adds what the visits that are not greedy show, with the help of the step's diff. `failing` is the
/// op that the step's error names, in the step itself. `only` limits all to one op of the step before.
void addConversions(PassInside &inside, const ActionLog &log, const StepDiff &diff, OpId failing,
                    bool isRolledBack, OpId only);

} // namespace lowerscope
