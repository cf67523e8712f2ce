// Refuses an output file that the run itself reads.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

/// Throws UserError if `output` is one of `taken`, by any name. `role` says what such a file is.
void requireNoneOf(const std::string &output, const std::vector<std::string> &taken, std::string_view role);

/// Throws UserError unless `output` can be written, and is no file that the trace is made from: its input,
/// its tools, and any that their flags name.
void requireFreeToWrite(const Trace &trace, const std::string &output);

} // namespace lowerscope
