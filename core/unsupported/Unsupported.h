// Holds the list of ops that a pipeline cannot lower, with the reason for each.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

enum class Obstacle {
  NoPattern,
  Declined,
  Unconverted, ///< One of the two above: the tool cannot tell which.
  InvalidIr,
  Crash,     ///< Or a hang.
  LeavesOps, ///< It is converted, to ops that stay and should not.
};

/// Such as "no pattern".
std::string_view obstacleName(Obstacle obstacle);

/// Ops of one name and the same types, which fail in the same way.
struct UnsupportedUse {
  std::string types; ///< Of the results, and of the operands that are tensors or not constant.
  Obstacle obstacle = Obstacle::Unconverted;
  std::string message; ///< The compiler's words, or the ops that are left.
  std::string hint;    ///< What was seen to make it lower, or empty.
  std::vector<Mention> ops;
  std::string alone; ///< The first of them in a module of its own, in generic form.
};

struct UnsupportedOp {
  std::string name;
  std::vector<UnsupportedUse> uses; ///< The most frequent first.

  int count() const;
  /// The obstacles and hints of all its uses, in words.
  std::string reason() const;
};

struct UnsupportedOps {
  int step = 0;                   ///< The ops are those of this step.
  int probed = 0;                 ///< How many were lowered alone.
  std::vector<UnsupportedOp> ops; ///< The most frequent first.
  bool runFailed = false;
  int stage = 0; ///< They were lowered from this one on.

  /// The row that `name` or `name#2` stands for, or two nulls where no row has that name. Throws UserError.
  std::pair<const UnsupportedOp *, const UnsupportedUse *> row(std::string_view selector) const;
  /// One sentence on all of them.
  std::string summary() const;
};

} // namespace lowerscope
