#pragma once

#include "core/docs/Reference.h"
#include "core/source/ModelSource.h"

namespace lowerscope {

/// The ops and passes that the `.td` files under the roots define. It reads their text, and so needs neither
/// the files that they include nor a TableGen of their version. What only TableGen can compute, such as the
/// records of a `foreach`, is left out. Throws Cancelled.
Reference readTableGenFiles(const SourceRoots &roots, const std::stop_token &stop);

} // namespace lowerscope
