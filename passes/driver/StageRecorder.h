// Records one stage. Where a dump is lost, it starts again in a slower and surer way.
#pragma once

#include "core/trace/Trace.h"
#include "passes/driver/PassRun.h"

#include <functional>

namespace lowerscope {

struct RecordOptions {
  std::optional<Seconds> passTimeout;
  /// Called on the recording thread when a step has been added or another pass has started.
  std::function<void(const Trace &, std::string_view runningPass)> onProgress;
  bool trustsInput = false;    ///< A pipeline in the input may name paths, plugins and programs.
  Seconds leastIdleTimeout{1}; ///< A tool needs time to start, however quick its passes are.

  /// For the time in which no pass runs: while the tool starts, reads and writes.
  std::optional<Seconds> idleTimeout() const {
    return passTimeout ? std::optional(std::max(*passTimeout, leastIdleTimeout)) : std::nullopt;
  }
};

/// Runs one stage's pipeline on a file. The tool starts at once, so that the caller can work out
/// the base meanwhile.
class StageRecorder {
public:
  StageRecorder(ToolPtr tool, StageInput input, Stage stage);

  /// Appends the steps and diagnostics to the trace, and returns how the stage ended. `base` is the
  /// tool's print of the input. Throws UserError if the tool refuses the pipeline.
  Ending record(Trace &trace, int stageNumber, const IrTextPtr &base, const RecordOptions &options,
                const std::stop_token &stop);

private:
  /// Nothing if the run lacks a dump. It has then chosen how to get it.
  std::optional<Ending> follow(Trace &trace, int stageNumber, const IrTextPtr &base,
                               const RecordOptions &options, const std::stop_token &stop);

  ToolPtr tool;
  StageInput input;
  Stage stage;
  PassRun::Channel channel;
  PassRun::Starts starts;
  std::unique_ptr<PassRun> run;
};

} // namespace lowerscope
