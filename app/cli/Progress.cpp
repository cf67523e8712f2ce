#include "app/cli/Progress.h"

#include "core/support/Text.h"

#include <iostream>
#include <unistd.h>

namespace lowerscope {

ProgressLine::ProgressLine() : isTerminal(isatty(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  show({});
}

void ProgressLine::show(std::string_view text) const {
  if (isTerminal)
    std::cerr << concat("\r\x1b[K", text);
}

} // namespace lowerscope
