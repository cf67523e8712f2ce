// The files of `-o` and `--save`. No command writes over a file that it reads, and each says so before it
// starts to work.
#pragma once

#include "app/cli/Subcommand.h"

namespace lowerscope {

struct Outputs {
  std::string output, save;

  /// Throws UserError for a file that cannot be written, or that the command line names for something else
  /// too, such as those that it `reads`. Where one is standard output, all else that is printed then goes to
  /// stderr.
  void prepare(const Invocation &call, const std::vector<std::string> &reads = {}) const;
  /// Throws likewise for the files that only the recording knows of.
  void check(const Trace &trace) const;
  /// What the file of `-o` calls itself.
  std::string outputName() const;
  /// Does `--save` if it was given, and says on stderr if the trace holds weights.
  void saveIfAsked(const Analysis &analysis, const std::stop_token &stop,
                   const Execution *results = nullptr) const;
};

} // namespace lowerscope
