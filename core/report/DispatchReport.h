// Words the table of dispatches, for a command and for the window.
#pragma once

#include "core/dispatch/Dispatches.h"

namespace lowerscope {

/// The cells of one row. Each is empty where there is nothing to say.
struct DispatchCells {
  std::string ops, modelLines, tileSizes, vectorTypes, stack;
};

DispatchCells cellsOf(const Dispatch &dispatch);

std::string dispatchesText(const std::vector<Dispatch> &dispatches);
std::string dispatchesJson(const std::vector<Dispatch> &dispatches);

} // namespace lowerscope
