// Makes a trace from a dump log or a dump folder, without any tool.
#pragma once

#include "core/trace/Trace.h"

#include <functional>
#include <stop_token>

namespace lowerscope {

/// Hands a log to its argument block by block, from the start. It is called twice.
using LogBlocks = std::function<void(const std::function<void(std::string_view)> &)>;

/// Makes a trace of what a compiler printed, with no tool. Throws UserError if it holds no dump.
Trace importLog(const std::string &name, const LogBlocks &blocks, const std::stop_token &stop);

/// The same for a log file or a dump folder.
Trace importDumps(const Recipe &recipe, const std::stop_token &stop);

} // namespace lowerscope
