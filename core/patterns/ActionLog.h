// Reads a tool's action log, which names each pattern that was tried and its op, but not whether it matched.
#pragma once

#include "core/ir/Location.h"

namespace lowerscope {

/// Consecutive attempts on one op. A driver goes on until a pattern matches, so only the last can have.
struct Visit {
  std::vector<std::string_view> patterns; ///< As the compiler spells their classes.
  int attemptsSoFar = 0;                  ///< Up to and with its last, as a debug counter counts them.
  bool isGreedy = false;                  ///< Otherwise a conversion or a plain walk made it.
  std::string_view op;                    ///< In generic form, with its location. Empty in a profile.

  std::string opName() const;
  SourcePoint where() const;
};

struct ActionLog {
  std::vector<Visit> visits;  ///< In the order of their last attempts.
  bool ranConversion = false; ///< Known only from MLIR 22 on.
};

/// Reads what `--log-actions-to` or `--profile-actions-to` wrote. The result points into `text`.
ActionLog readActionLog(std::string_view text);

/// `Folder` for `(anonymous namespace)::Folder<mlir::tensor::CastOp>`.
std::string patternClass(std::string_view spelled);
/// `Folder<CastOp>` for the same.
std::string patternTitle(std::string_view spelled);

} // namespace lowerscope
