// Spreads independent work over the cores, and waits for it.
#pragma once

#include <functional>

namespace lowerscope {

/// Calls `work` with 0 to `count - 1`, in that order of starting, on as many threads as there are cores. It
/// starts no more once a call has returned false or thrown, and then rethrows.
void forEachInParallel(size_t count, const std::function<bool(size_t)> &work);

} // namespace lowerscope
