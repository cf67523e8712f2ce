// Preloaded into a compiler whose dumps go to stderr. LLVM writes those a few bytes at a time, and the system
// calls take longer than the compilation. This gathers them up to the end of a line that is not indented.
// That ends every dump and every message, so a crash loses only a part of the dump that it interrupts.
#include <cerrno>
#include <cstddef>

#include <sys/syscall.h>
#include <sys/types.h>

// <unistd.h> is left out, since it declares `write` with other names for its parameters.
extern "C" long syscall(long number, ...);

namespace {

constexpr int standardError = 2;
constexpr size_t capacity = 16384;

// Each thread has its own, so that a signal handler never waits for a lock.
thread_local char line[capacity]; // NOLINT(modernize-avoid-c-arrays)
thread_local size_t length = 0, lineStart = 0;

[[gnu::destructor]] void flush() {
  for (size_t done = 0; done < length;) {
    long written = syscall(SYS_write, standardError, &line[done], length - done);
    if (written < 0 && errno != EINTR)
      break;
    done += written < 0 ? 0 : written;
  }
  length = lineStart = 0;
}

} // namespace

extern "C" ssize_t write(int file, const void *bytes, size_t count) {
  if (file == standardError && length + count > capacity)
    flush();
  if (file != standardError || count > capacity)
    return syscall(SYS_write, file, bytes, count);
  const char *text = static_cast<const char *>(bytes);
  bool endsMargin = false;
  for (size_t i = 0; i < count; ++i) {
    line[length++] = text[i];
    if (text[i] != '\n')
      continue;
    endsMargin = endsMargin || line[lineStart] != ' ' || line[lineStart + 1] != ' ';
    lineStart = length;
  }
  if (endsMargin)
    flush();
  return ssize_t(count);
}
