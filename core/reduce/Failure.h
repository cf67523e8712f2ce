// Decides what is the same failure while the input and the pipeline shrink.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// What makes a finding the same one in another input, with other sizes and another pipeline.
struct Failure {
  Outcome outcome = Outcome::Ok; ///< Ok for a warning.
  FindingKind kind = FindingKind::Error;
  std::string pass;
  std::string words; ///< See `gistOf`.
  std::optional<std::string> guiltyPass;
  /// By name: the op that shows it, the op of the input that is to blame, and those that have a part in it.
  std::vector<std::string> ops;
  std::vector<std::string> accomplices; ///< The passes of the cause's.

  static Failure of(const Analysis &analysis, const Report &report, const Finding &finding);

  /// The same but for the ops, whose names depend on the step that a run starts from.
  bool resembles(const Failure &other) const;
  bool operator==(const Failure &) const = default;
};

/// A message without what changes as its input shrinks: numbers, shapes, names of values and symbols, and
/// the op that it quotes.
std::string gistOf(std::string_view message);

/// Tells two crashes of one tool apart by what it printed: its assertion, and its innermost frames.
struct CrashSite {
  std::string assertion;
  std::vector<std::string> frames;

  static CrashSite in(std::string_view output);
};

} // namespace lowerscope
