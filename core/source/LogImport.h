// Makes a trace from a dump log or a dump folder, without any tool.
#pragma once

#include "core/source/Compilations.h"
#include "core/source/LogEvents.h"

namespace lowerscope {

struct LogRequest {
  int run = 0;          ///< As in a Recipe.
  bool crashed = false; ///< The compiler is known to have died, whether or not the log says so.
};

/// Makes a trace of what a compiler printed, with no tool. Where the log holds several compilations, it is of
/// one, and its recipe lists them all. Throws UserError if it holds no dump.
Trace importLog(const std::string &name, const LogBlocks &blocks, const std::stop_token &stop,
                const LogRequest &request = {});
/// The same for a log file or a dump folder.
Trace importDumps(const Recipe &recipe, const std::stop_token &stop, bool crashed = false);

/// Adds the compilations of a log file, which may have none, and all else that it holds as the output.
void readLog(const std::string &file, Compilations &into, const std::stop_token &stop);

} // namespace lowerscope
