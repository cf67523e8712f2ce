// Holds the answer to "why is this op here, and like this?". Each reason says whether the compiler gave it,
// or it was inferred from the IR.
#pragma once

#include "core/explain/Findings.h"
#include "core/graph/Graph.h"
#include "core/support/Registered.h"

namespace lowerscope {

struct Reason {
  std::string_view kind; ///< Static text, and part of the JSON.
  std::string explanation;
  Evidence evidence = Evidence::Inferred;
  std::vector<Mention> related;
  /// Where the related ops form a chain: by op, the label of the edge from the one before.
  std::vector<std::string> links;
  std::vector<PatternSource> patterns;
  std::string before, after; ///< IR, or a piece of it.
};

struct Answer {
  OpRef op; ///< Without an op, it is about the step.
  std::vector<Reason> reasons;
  std::vector<std::string> notes; ///< What could not be asked, in whole sentences.
};

struct Question {
  const Analysis &analysis;
  OpRef op;
  std::stop_token stop;

  Mention mention(OpRef other, std::string role) const {
    return lowerscope::mention(analysis, other, std::move(role), stop);
  }
  /// Such as "the linalg.generic from line 5", by the line of the input.
  std::string name(OpRef other) const;
  /// The last step up to the op's whose pass is in the list, or else the first after it. None if there is
  /// none.
  int nearestStep(const std::function<bool(const Step &)> &isWanted) const;
  /// The op in another step, where it still has its name.
  OpRef sameOpIn(int step) const;
  /// Adds the patterns that the step's pass tries on the op, and a sentence that names them.
  void addPatterns(Reason &reason, int step, OpRef subject) const;
};

/// Gives reasons from the IR and the analysis alone. Each registers itself, as an explainer does.
struct WhyRule {
  std::string_view name;
  std::vector<Reason> (*ask)(const Question &question);
};

/// The parts that the reasons' ops have, for the graph of a diff.
std::vector<GraphRole> rolesIn(const Analysis &analysis, const Answer &answer, const StepDiff &diff,
                               const std::stop_token &stop);

} // namespace lowerscope
