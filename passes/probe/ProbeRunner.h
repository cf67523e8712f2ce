// Runs probes through a recipe's tools. One that crashes the tool does not lose the results of the others.
#pragma once

#include "core/unsupported/Probe.h"
#include "core/unsupported/Unsupported.h"
#include "passes/driver/Process.h"
#include "passes/driver/Tool.h"

#include <set>

namespace lowerscope {

/// What became of a probe.
struct Verdict {
  enum Kind { Lowered, Refused, Failed } kind = Lowered; ///< Refused: the probe itself is not valid.
  Obstacle obstacle = Obstacle::Unconverted;
  std::string message;
};

/// Lowers many probes in few runs of the tools, by giving them as the chunks of one file.
class ProbeRunner {
public:
  /// The probes enter at stage `first`. A live op in the result is a failure, if `unwanted` has its name or
  /// its dialect.
  ProbeRunner(const Recipe &recipe, int first, std::set<std::string> unwanted, std::stop_token stop);

  std::vector<bool> lowers(const std::vector<Probe> &probes) const;
  /// By their numbers, what those that lower become.
  std::map<int, std::string> results(const std::vector<Probe> &probes) const;
  /// Runs the probe alone, to hear what the tools say. `name` is its op's.
  Verdict judge(const Probe &probe, std::string_view name) const;
  /// The names of the ops on which a conversion tries a pattern that is meant for them alone. Nothing where
  /// the tool cannot tell.
  std::optional<std::set<std::string>> opsWithPatterns(const std::vector<Probe> &probes) const;

private:
  using Texts = std::map<int, std::string>; ///< By the number of the probe.

  static Texts textsOf(const std::vector<Probe> &probes);
  ProcessResult run(int stage, const Texts &texts, std::vector<std::string> flags) const;
  /// The results of those that the stage lowered.
  Texts lower(int stage, const Texts &texts) const;
  /// The names of the ops in a stage's result that should not be there.
  std::set<std::string> leftIn(int stage, const std::string &result) const;

  std::vector<Stage> stages;
  std::vector<ToolPtr> tools;
  std::set<std::string> unwanted;
  std::stop_token stop;
};

} // namespace lowerscope
