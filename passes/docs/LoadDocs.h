// Gathers the docs of ops and passes from the installation, the user's `.td` files and the tools.
#pragma once

#include "core/docs/Reference.h"
#include "core/source/ModelSource.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// MLIR's docs as they were installed with the program, those under the roots, and the passes of these tools,
/// which are run to ask them. With `only`, the `.td` files that cannot define that op or pass are not read.
/// Throws UserError.
DocIndex loadDocIndex(const std::vector<std::string> &tools, const SourceRoots &roots,
                      const std::stop_token &stop, const std::string &only = {});

/// The tools of a trace that may be asked: none until the user has run them, or trusts them.
std::vector<std::string> toolsToAsk(const Trace &trace);

} // namespace lowerscope
