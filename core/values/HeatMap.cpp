#include "core/values/HeatMap.h"

#include "core/support/Text.h"

#include <array>

namespace lowerscope {

HeatMap HeatMap::of(const Mismatch &mismatch, int64_t mostRows, int64_t mostColumns) {
  const Shape &shape = mismatch.expected.shape;
  if (mismatch.count == 0 || mismatch.expected.size() < 2)
    return {};
  int64_t columns = shape.back(), rows = mismatch.expected.size() / columns;
  HeatMap map{.rows = int(std::min(rows, mostRows)), .columns = int(std::min(columns, mostColumns))};
  map.cells.resize(size_t(map.rows) * map.columns);
  long double worst = mismatch.errorAt(mismatch.worst);
  for (int64_t i = 0; i < mismatch.expected.size(); ++i) {
    if (!mismatch.isWrong[i])
      continue;
    long double share = mismatch.errorAt(i) == worst ? 1 : mismatch.errorAt(i) / worst;
    int &cell =
        map.cells[(i / columns * map.rows / rows * map.columns) + (i % columns * map.columns / columns)];
    cell = std::max(cell, 1 + (share > 0.01) + (share > 0.25) + (share > 0.75));
  }
  map.caption =
      concat("The error over ", shapeText(shape), shape.size() > 1 ? ", with the last dimension across" : "",
             map.cells.size() < mismatch.expected.size() ? "; each cell is the worst of a block." : ".");
  return map;
}

std::string_view HeatMap::glyph(int level) {
  constexpr std::array<std::string_view, levels> glyphs{"·", "░", "▒", "▓", "█"};
  return glyphs.at(level);
}

} // namespace lowerscope
