// Finds the functions in a step's text by the printer's indentation. It reads no function's body, so a
// thousand steps of a whole model take a moment.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

struct FunctionLines {
  std::string symbol;
  std::string_view text;
  Span lines;               ///< From 1, and without its end.
  std::string kernelModule; ///< The symbol of the outermost one around it, or empty.
};

/// Those that have a symbol and a body, in the order of the text.
std::vector<FunctionLines> findFunctionLines(const IrText &ir);

/// The function alone, with its locations.
SnapshotPtr readFunction(const IrText &ir, Span lines);

} // namespace lowerscope
