// Shows a command's progress on a terminal. Nothing is written where stderr is a file or a pipe.
#pragma once

#include <string_view>

namespace lowerscope {

/// One line on stderr that is written over itself, and cleared at the end. Only a terminal is given it.
class ProgressLine {
public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;

  bool isShown() const { return isTerminal; }
  void show(std::string_view text) const;

private:
  bool isTerminal;
};

} // namespace lowerscope
