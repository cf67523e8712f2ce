// Indexes the lines of some IR, and finds the tokens of a line for colouring.
#pragma once

#include "views/common/Theme.h"

#include <vector>

namespace lowerscope {

/// A line as it is shown: without locations, with huge constants shortened and tabs as spaces.
QString displayText(std::string_view line);

struct ColouredRun {
  int begin = 0, end = 0;
  QColor colour;
};

/// Syntax colours for a shown line, covering all of it up to `limit`.
std::vector<ColouredRun> highlightMlir(const QString &line, int limit, const Theme &colours);

} // namespace lowerscope
