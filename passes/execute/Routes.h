// Takes a step's IR through the tools that must lower it before it can be run.
#pragma once

#include "core/edit/MutableModule.h"
#include "core/execute/InputChoice.h"
#include "core/execute/RoutePlan.h"
#include "core/support/Memo.h"
#include "passes/execute/Framework.h"
#include "passes/execute/WeightFiles.h"

namespace lowerscope {

/// Compilers that agree may still round differently, and nobody has said which of them is right.
inline constexpr double slackBetweenRoutes = 100;

/// IR, and the stage whose tool can read it.
struct StepText {
  std::string ir;
  Stage stage;
  bool lacksWeights = false; ///< Other steps run with the real ones, so it cannot be held against them.
};

/// IR that the embedded runner may be able to read, or why there is none.
struct Lowered {
  std::string ir, problem;
};

/// Takes IR as far as other tools must, with those that a recording allows. Safe from any thread.
class Routes {
public:
  Routes(const Trace &trace, const std::stop_token &stop);

  /// With the constants that dumps elide, but without resources. The lines stay as they are.
  StepText textOf(int step, const std::stop_token &stop) const;
  /// The cross-checks that are installed and make sense for this IR, the quickest first.
  std::vector<Route> opinionsOn(std::string_view ir) const;
  /// Null unless the IR is a framework's, and the recording starts with such. Whether that is installed shows
  /// when it is asked.
  std::shared_ptr<Framework> frameworkFor(std::string_view ir) const;
  /// Whether dynamic sizes take this IR down other paths of its lowering than static ones.
  static bool hasStaticCopy(std::string_view ir);
  /// Whether a fault that this route shows too cannot be that of a pass which it shares with the plain one.
  static bool isIndependent(Route route, std::string_view ir);

  /// `entry` and `shapes` are for the static copy.
  std::shared_ptr<const Lowered> lower(const StepText &text, Route route, std::string_view entry,
                                       const Shapes &shapes, const std::stop_token &stop) const;
  /// Ways to put IR of another version to MLIR 22, to be tried in turn from 0. Nothing past the last.
  std::optional<std::string> translate(const StepText &text, int attempt, const std::stop_token &stop) const;
  /// With locations in the text. Nothing where no tool reads it.
  std::optional<MutableModule> mutableModuleOf(const StepText &text, const Snapshot *source,
                                               const std::stop_token &stop) const;
  std::optional<std::string> inGenericForm(const StepText &text, const std::stop_token &stop) const;

  WeightFiles weights;

private:
  Stage readerOf(const StepText &text, const std::stop_token &stop) const;
  /// Nothing where the dialect names a compiler that is not installed.
  std::optional<Stage> toolFor(const DialectInfo &dialect, const StepText &text,
                               const std::stop_token &stop) const;
  Stage ownToolOf(const StepText &text, const std::stop_token &stop) const;
  Lowered leaveForeignDialect(const StepText &text, Route route, const std::stop_token &stop) const;
  Lowered staticCopy(const StepText &text, std::string_view entry, const Shapes &shapes,
                     const std::stop_token &stop) const;

  const Trace &trace;
  std::map<std::string, Stage> toolOfCompiler; ///< The user's own, or else the one on PATH.
  std::shared_ptr<Framework> framework;
  mutable Memo<uint64_t, Lowered> lowered{size_t(256) << 20,
                                          [](const Lowered &text) { return text.ir.size(); }};
};

} // namespace lowerscope
