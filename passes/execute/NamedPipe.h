// A pipe in a folder, to or from a process that answers requests.
#pragma once

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lowerscope {

/// Open at both ends, so that neither side waits for the other to open it.
struct NamedPipe {
  explicit NamedPipe(const std::string &path)
      : descriptor(mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC)
                                                                : -1) {
    if (descriptor < 0)
      throw UserError(concat("No pipe can be made in the temporary folder: ", std::strerror(errno), '.'));
  }
  NamedPipe(const NamedPipe &) = delete;
  NamedPipe &operator=(const NamedPipe &) = delete;
  ~NamedPipe() { close(descriptor); }

  const int descriptor;
};

} // namespace lowerscope
