// Edits a step's IR before another tool lowers it for a run: it adds barriers, static shapes and watches.
#pragma once

#include "core/edit/MutableModule.h"
#include "core/execute/InputChoice.h"

/// What is put into a step's text before another tool lowers it for a run.
namespace lowerscope {

/// Passes the tensors of torch and TOSA ops through opaque ops, so that no fold sees two of them at once.
/// False where there is no such op.
bool addBarriers(MutableModule &module);

/// Gives the function's dynamic arguments these shapes. False where it has other arguments.
bool writeShapes(MutableModule &module, std::string_view entry, const Shapes &shapes);

/// A value that an op takes or gives. A buffer that the op fills counts as one of its results.
struct Watch {
  OpId op = none;
  bool isResult = false;
  int index = 0;

  auto operator<=>(const Watch &) const = default;
};

/// Has a run report the values of the ops that are wanted, each under its place in the list that is returned.
/// `inAll` bounds how many there are on either side of a pass, so that both sample large values alike.
std::vector<Watch> addWatches(MutableModule &module, const Snapshot &source,
                              const std::function<bool(OpId)> &isWanted, int inAll);

} // namespace lowerscope
