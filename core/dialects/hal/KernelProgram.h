// Turns one dispatch, at any step up to its distribution to workgroups, into a function of buffers that the
// reference lowering can run. It also reads what IREE's runtime prints of a dispatch's values.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/values/Array.h"

namespace lowerscope::hal {

struct KernelProgram {
  std::string text; ///< Of `@kernel`, which takes a buffer for each tensor that the dispatch is bound to.
  struct Binding {
    bool isRead = false, isWritten = false; ///< Known only until the dispatch is bufferized.
  };
  std::vector<Binding> bindings;
};

/// `function` is the dispatch's function alone. Nothing where it has dynamic sizes, takes scalars, or has ops
/// that only IREE can lower.
std::optional<KernelProgram> kernelProgramOf(const Snapshot &function);

/// One execution of a dispatch.
struct DispatchCall {
  std::string name;
  std::vector<Array> inputs, outputs; ///< Floats have six digits.
  bool isReadable = true;
};

std::vector<DispatchCall> readDispatchTrace(std::string_view printed);

} // namespace lowerscope::hal
