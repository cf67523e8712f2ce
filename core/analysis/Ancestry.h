// Follows an op from step to step along the links, back to the input and on to the end.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// The steps that lead to `step` and on from it to the end, in order. Child steps are entered only
/// on the way to `step`, and a missing input is left out.
std::vector<int> wayThrough(const Trace &trace, int step);

/// The step from which an op is followed to this one. That is the one that it started from; or its last
/// child, where no replay can leap over the children.
int predecessorOf(const Analysis &analysis, int step, const std::stop_token &stop);

/// The ops of one step that an op was, or became.
struct AncestryEntry {
  int step = 0;
  std::vector<OpId> ops;           ///< In the order of the text.
  std::vector<Evidence> evidences; ///< For each op: of the whole way from the op that was asked about.
  OpId principal = none;           ///< None once all are gone.
  /// In a whole compiler: the ops beside the principal in its kernel, without those that only launch it. Else
  /// all.
  std::vector<OpId> chiefOps;
  std::string kernel;     ///< The symbol of that kernel, or empty.
  std::string name, type; ///< The principal's.
  bool typeIsGuessed = false;
  Evidence evidence = Evidence::Exact; ///< The principal's.
  bool touched = false;                ///< The ops first appear in this step, or its pass changed one.
};

struct Origin {
  InputOp input;
  Evidence evidence = Evidence::Exact;
};

struct Ancestry {
  /// Every step from the one in which the ops first are, to the last or the one that removed them. A child
  /// step off that way is here if it touched them.
  std::vector<AncestryEntry> steps;
  std::vector<Origin> origins; ///< The chief one first.
};

/// Follows some ops of one step both ways, many to many. The first of them leads.
Ancestry ancestryOf(const Analysis &analysis, int step, const std::vector<OpId> &ops,
                    const std::stop_token &stop);

/// The op that stands for `op` in another step, or none.
OpId followOp(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop);

/// The op of the user's file that `op` was chiefly made from.
std::optional<Origin> originOf(const Analysis &analysis, OpRef op, const std::stop_token &stop);

/// The first step in which the op has its name: the input, or the pass that made it.
OpRef birthOf(const Analysis &analysis, OpRef op, const std::stop_token &stop);

/// The closest link from an op. Of several ops made from it, it is the link to the principal.
std::optional<Link> mainTarget(const Lineage &lineage, const Snapshot &after, OpId from);
/// The closest link to an op. An inlined op is made from its original and from the call, and was the
/// original.
std::optional<Link> mainSource(const Lineage &lineage, const Snapshot &before, OpId to);

} // namespace lowerscope
