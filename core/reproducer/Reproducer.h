// Defines a reproducer, and writes it as a file or as a shell script.
#pragma once

#include "core/reproducer/Redaction.h"
#include "core/trace/Recipe.h"

namespace lowerscope {

/// Some IR and the stages to run on it.
struct Reproducer {
  std::string ir;
  std::vector<Stage> stages;         ///< Each pipeline is spelled as its tool needs it.
  std::vector<std::string> versions; ///< By stage.
  bool embedsPipeline = false;       ///< For `--run-reproducer`.
  std::string firstPass, pass;       ///< Where it starts, and where the trouble shows.
  std::string expected;              ///< What happens, such as the error's words. Empty for a healthy step.
  std::string note;                  ///< How it was reduced, or empty.
  bool executes = false; ///< Only `lowerscope execute` shows the fault. The IR starts with its values.
  bool isWholeInput = false;
  bool wasRun = true;
  bool verified = false;      ///< The file was run, and did what the recording did.
  std::string output, errors; ///< Of that run, where it was a plain one.
  Kept kept;                  ///< Because it does not reproduce without them.

  /// Sets `kept` from what the IR and the stages hold.
  void keep(const Kept &ofIr);
};

/// The command to run on a file of this name, for a shell on this machine.
std::string reproducerCommand(const Reproducer &reproducer, std::string_view fileName);
/// The same for any machine.
std::string portableCommand(const Reproducer &reproducer, std::string_view fileName);
/// Such as "mlir-opt (LLVM version 22.1.0)".
std::string describeTools(const Reproducer &reproducer);

/// What it is, how it is run and what happens, in plain lines. `command` may be empty.
std::string describeReproducer(const Reproducer &reproducer, std::string_view command);
/// Whether it was seen to reproduce, and which secrets that took.
std::string describeVerification(const Reproducer &reproducer);
/// A space and a sentence on those secrets, or empty.
std::string describeKept(const Kept &kept);

/// Every line of `text` after `marker`, so that no name or message can become code.
std::string commented(std::string_view text, std::string_view marker);

/// The .mlir file, with the command and the expected result in a comment.
std::string reproducerText(const Reproducer &reproducer, std::string_view fileName);
/// A script for `sh` that holds the IR and runs every stage on it.
std::string shellScript(const Reproducer &reproducer);

} // namespace lowerscope
