#include "core/ir/LocationIndex.h"

#include "core/ir/Location.h"
#include <utility>

namespace lowerscope {

/// Each level is scanned again, so this keeps the time linear in a location's length.
constexpr int deepest = 16;

LocationIndex::LocationIndex(const Snapshot &snapshot) {
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (!snapshot.isRoot(op))
      add(snapshot.ops[op].location, op, 0);
}

void LocationIndex::add(std::string_view location, OpId op, int depth) {
  if (isUnknownLocation(location) || depth > deepest)
    return;
  std::vector<std::string_view> parts = fusedParts(location);
  for (std::string_view part : parts)
    add(part, op, depth + 1);
  if (!parts.empty())
    return;
  if (Holders &ops = holders[location]; ops.empty() || ops.back() != op)
    ops.push_back(op);
}

void LocationIndex::resolveInto(std::string_view location, Named &named, bool isCaller, int depth) const {
  if (auto found = holders.find(location); found != holders.end())
    return (isCaller ? named.callers : named.sources).push_back(&found->second);
  if (depth > deepest)
    return;
  for (std::string_view part : fusedParts(location))
    resolveInto(part, named, isCaller, depth + 1);
  for (std::string_view part : wrappedParts(location))
    resolveInto(part, named, std::exchange(isCaller, true), depth + 1);
}

LocationIndex::Named LocationIndex::resolve(std::string_view location) const {
  Named named;
  resolveInto(location, named, false, 0);

  return named;
}

} // namespace lowerscope
