// Declares what analysis needs of a compiler. A live tool and a saved trace both answer it, so `core` starts
// no process.
#pragma once

#include "core/trace/Trace.h"

#include <set>
#include <stop_token>

namespace lowerscope {

/// What one pass did when it was run again on the text of the step before.
struct Replay {
  IrText after; ///< Its locations, and those of the diagnostics, point into that text.
  std::vector<Diagnostic> diagnostics;
};

using OpNames = std::set<std::string>;

/// An op with one thing changed, which a pass then lowers.
struct NearForm {
  std::string change;       ///< Such as "with rank 1 in place of rank 0".
  std::string wrong, right; ///< The piece that differs. Either may be empty.
};

/// What a pass did with an op that it left as it was.
struct Decline {
  bool isLogged = false;             ///< The tool can tell which patterns it tries.
  std::vector<std::string> patterns; ///< As the compiler spells them, without those that it tries on any op.
  std::vector<std::string> general;  ///< Those that it tries on any op.
  bool wasVaried = false;            ///< The op was also lowered alone, and in forms near to it.
  bool lowersAlone = false;
  std::optional<NearForm> nearest;
  std::string
      otherPass; ///< A converter that the pipeline lacks, and that lowers the op alone. It may be empty.
};

/// The part of analysis that needs the compiler. Called from any thread.
class Replayer {
public:
  virtual ~Replayer() = default;

  /// `Trace::weightsHash`, also where it takes a tool to find it. For a trace whose steps lack data.
  virtual uint64_t weightsHash(const Trace &trace, const std::stop_token &) const {
    return trace.weightsHash;
  }

  /// Whether `replay` is worth asking for, which is quick to tell.
  virtual bool canReplay(const Trace &, const Step &, const std::stop_token &) const { return true; }

  /// Nothing where the tool cannot run the step's pass by itself.
  virtual std::optional<Replay> replay(const Trace &trace, const Step &step,
                                       const std::stop_token &stop) const = 0;

  /// The ops on which the step's pass tries a conversion pattern that is for their dialect alone. None where
  /// the tool cannot tell.
  virtual OpNames opsWithConversionPatterns(const Trace &, const Step &, const std::stop_token &) const {
    return {};
  }
  /// `op` is in the step before. With `varies`, forms near to it are tried too.
  virtual Decline decline(const Trace &, const Step &, OpId /*op*/, bool /*varies*/,
                          const std::stop_token &) const {
    return {};
  }
  /// The aliases that the tool prints the step with, or null.
  virtual AliasNamesPtr aliasNames(const Trace &, const Step &, const std::stop_token &) const {
    return nullptr;
  }

  /// The step in generic form, with locations that point into its text. Nothing for invalid IR.
  virtual std::optional<IrText> genericForm(const Trace &trace, const Step &step,
                                            const std::stop_token &stop) const = 0;
};

/// The recorded text with the replay's locations, in each function that the replay reproduced to
/// the letter. Nothing where it reproduced none.
std::optional<IrText> trustedLocations(const Snapshot &recorded, IrText replayed);

} // namespace lowerscope
