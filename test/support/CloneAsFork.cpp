// Linked into the programs of a build with ThreadSanitizer, and no other. Qt starts a process by a `clone`
// that shares memory, which the sanitizer takes for a fork and dies of. This makes it a real one.
#include <cstdarg>
#include <sched.h>

// NOLINTNEXTLINE(readability-identifier-naming): the sanitizer's name.
extern "C" int __interceptor_clone(int (*)(void *), void *, int, void *, int *, void *, int *);

extern "C" int clone(int (*run)(void *), void *stack, int flags, void *argument, ...) noexcept {
  va_list rest;
  va_start(rest, argument);
  int *descriptor = va_arg(rest, int *);
  va_end(rest);
  return __interceptor_clone(run, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, descriptor, nullptr,
                             nullptr);
}
