#include "core/unsupported/Unsupported.h"

#include "core/support/Text.h"

#include <array>

namespace lowerscope {

std::string_view obstacleName(Obstacle obstacle) {
  constexpr std::array<std::string_view, 6> names{"no pattern", "declined",      "no pattern, or declined",
                                                  "invalid IR", "crash or hang", "leaves ops behind"};
  return names[size_t(obstacle)];
}

int UnsupportedOp::count() const {
  int total = 0;
  for (const UnsupportedUse &use : uses)
    total += use.ops.size();
  return total;
}

std::string UnsupportedOp::reason() const {
  std::vector<std::string_view> parts;
  auto add = [&](std::string_view part) {
    if (!part.empty() && std::ranges::count(parts, part) == 0)
      parts.push_back(part);
  };
  for (const UnsupportedUse &use : uses)
    add(obstacleName(use.obstacle));
  for (const UnsupportedUse &use : uses)
    add(use.hint);
  return join(parts, "; ");
}

std::string UnsupportedOps::summary() const {
  int total = 0;
  for (const UnsupportedOp &op : ops)
    total += op.count();
  if (total > 0)
    return concat(counted(total, "op"), " of ", counted(ops.size(), "kind"), " cannot be lowered, out of ",
                  probed, " in step ", step, '.');
  return runFailed ? concat("The pipeline fails, but each of the ", counted(probed, "op"), " of step ", step,
                            " lowers by itself: the fault needs several together.")
                   : "The pipeline lowers every op.";
}

} // namespace lowerscope
