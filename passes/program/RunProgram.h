// Runs a Python command or a compiler's driver as the user typed it, and catches what it compiles.
#pragma once

#include "core/source/Compilations.h"
#include "passes/driver/Process.h"

namespace lowerscope {

struct ProgramOptions {
  /// Gets what the program prints, without dumps.
  std::function<void(std::string_view)> onOutput;
  bool readsInput = false; ///< As in a Command.
  /// A program is stopped when one of its compilations has taken this long.
  std::optional<Seconds> patience;
};

/// It has at least one compilation. Throws UserError where there is none, and Cancelled when stopped.
std::shared_ptr<const Compilations> runProgram(const Recipe &program, const ProgramOptions &options,
                                               const std::stop_token &stop);

} // namespace lowerscope
