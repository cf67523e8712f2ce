#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// Some IR and the pipeline to run on it.
struct Reproducer {
  std::string ir;
  std::string tool;
  std::string toolVersion;
  std::string pipeline; ///< Spelled as the tool needs it.
  std::vector<std::string> flags;
  bool embedsPipeline = false; ///< For `--run-reproducer`.
  std::string pass;
  std::string expected;   ///< What happens, such as the error's words. Empty for a healthy step.
  bool isOnePass = false; ///< Otherwise it is the whole input and pipeline.
  bool verified = false;  ///< The file was run, and did what the recording did.
};

/// The command to run on a file of this name, for a shell.
std::string reproducerCommand(const Reproducer &reproducer, std::string_view fileName);

/// The .mlir file, with the command and the expected result in a comment.
std::string reproducerText(const Reproducer &reproducer, std::string_view fileName);

/// One sentence on whether it was seen to reproduce.
std::string describeVerification(const Reproducer &reproducer);

} // namespace lowerscope
