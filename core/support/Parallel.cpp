#include "core/support/Parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace lowerscope {

void forEachInParallel(size_t count, const std::function<bool(size_t)> &work) {
  std::atomic<size_t> next = 0;
  auto serve = [&] {
    try {
      for (size_t index = next++; index < count; index = next++)
        if (!work(index))
          next = count;
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(
      std::min<size_t>(count, std::max(1U, std::thread::hardware_concurrency())));
  std::ranges::generate(workers, [&] { return std::async(std::launch::async, serve); });
  for (std::future<void> &worker : workers)
    worker.get();
}

} // namespace lowerscope
