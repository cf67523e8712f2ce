// Reads the RUN lines of a lit test, with lit's substitutions filled in. It runs nothing.
#pragma once

#include "core/trace/Recipe.h"

namespace lowerscope {

/// A command of a lit test.
struct RunLine {
  int line = 0;
  /// With continuations joined and substitutions filled in, bar `%t`. Where it reads a `%t`, it starts with
  /// the line that wrote that.
  std::string command;
  std::string refusal; ///< Why it cannot be run, or empty.
};

/// The lines that lit would run.
std::vector<RunLine> findRunLines(std::string_view text, const std::string &path);

} // namespace lowerscope
