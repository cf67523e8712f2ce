#include "core/unsupported/Unsupported.h"

#include "core/support/Error.h"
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

std::pair<const UnsupportedOp *, const UnsupportedUse *>
UnsupportedOps::row(std::string_view selector) const {
  size_t hash = selector.find('#');
  auto op = std::ranges::find(ops, selector.substr(0, hash), &UnsupportedOp::name);
  if (op == ops.end())
    return {};
  int64_t number = hash == npos ? 1 : parseInteger(selector.substr(hash + 1)).value_or(0);
  if (number < 1 || number > op->uses.size())
    throw UserError(
        concat("There is no '", selector, "': ", op->name, " has ", counted(op->uses.size(), "row"), '.'));
  return {&*op, &op->uses[number - 1]};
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
