// Turns Ctrl-C and SIGTERM into a stop request, so that child processes and temporary files are cleaned up.
#pragma once

#include <thread>

namespace lowerscope {

/// While it lives, Ctrl-C and SIGTERM trigger a stop token, so that children and temporary files
/// are cleaned up. A second signal ends the program at once. There may be only one.
class Interrupt {
public:
  Interrupt();
  ~Interrupt();

  std::stop_token token() const { return source.get_token(); }

private:
  std::stop_source source;
  std::jthread watcher;
};

} // namespace lowerscope
