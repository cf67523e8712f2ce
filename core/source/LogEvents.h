// Reads a log from its start as dumps and diagnostics, as often as its importer needs.
#pragma once

#include "core/trace/DumpLog.h"

#include <stop_token>

namespace lowerscope {

/// Hands a log to its argument block by block, from the start.
using LogBlocks = std::function<void(const std::function<void(std::string_view)> &)>;

/// What a first reading teaches about a log's lines.
struct LogStyle {
  std::string prefix;
  bool namesPasses = false;
};

/// Reads the log to its end, and returns the reader for what it knows of the whole.
DumpLogReader forEachEvent(const LogBlocks &blocks, LogStyle &style, const std::stop_token &stop,
                           const std::function<void(LogEvent &)> &visit, const bool &headersSuffice = false);

IrTextPtr readDump(const Dump &dump, LocationPool &locations);

inline bool isModule(const OpHeading &op) {
  return op.name == usualTopOp;
}

} // namespace lowerscope
