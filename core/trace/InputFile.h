#pragma once

#include "core/trace/Trace.h"

#include <filesystem>

namespace lowerscope {

struct InputFile {
  /// Line for line, without a byte-order mark, carriage returns and the resources at its end.
  IrTextPtr source;
  /// MLIR's parser refuses one, so the tool must be given a copy.
  bool hasByteOrderMark = false;
};

/// Throws UserError for a file that is missing, empty or not UTF-8 text.
InputFile readInputFile(const std::filesystem::path &path);

/// A trace whose only step is the file as written. No tool is asked. Throws UserError.
Trace traceOfFile(const std::string &path);

} // namespace lowerscope
