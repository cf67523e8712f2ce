// Enforces that the GUI thread never parses IR, runs a tool or waits on a cache.
#pragma once

#include <cstdio>
#include <cstdlib>

/// The GUI thread never parses IR, runs a tool or waits on a cache. The monkey test holds it to that.
namespace lowerscope {

inline thread_local bool mustNotBlock = false;

/// Call before any such work. On a thread that must not block, it ends the program.
inline void mayBlock(const char *what) {
  if (!mustNotBlock)
    return;
  std::fprintf(stderr, "The GUI thread was about to %s.\n", what);
  std::abort();
}

} // namespace lowerscope
