#include "core/analysis/Search.h"

#include "core/analysis/Ancestry.h"
#include "core/analysis/Selector.h"
#include "core/ir/Accessors.h"
#include "core/ir/Type.h"
#include "core/source/ModelSource.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::string lowered(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return replaceAll(text, "×", "x");
}

/// Whether `wanted` is in `text`, without cutting a number in two: 12x64 is not in 112x640.
bool hasWhole(std::string_view text, std::string_view wanted) {
  auto isBoundary = [&](size_t at) {
    return at == 0 || at == text.size() || !isDigit(text[at - 1]) || !isDigit(text[at]);
  };
  for (size_t at = 0; (at = text.find(wanted, at)) != npos; ++at)
    if (size_t end = at + wanted.size(); isBoundary(at) && isBoundary(end))
      return true;
  return false;
}

std::vector<OpId> matchesIn(const Snapshot &snapshot, std::string_view query) {
  std::string wanted = lowered(std::string(query));
  std::unordered_map<std::string_view, bool> known;
  auto matches = [&](std::string_view text) {
    auto [entry, isNew] = known.try_emplace(text);
    if (isNew)
      entry->second = hasWhole(lowered(std::string(text)), wanted) ||
                      (looksShaped(text) && hasWhole(replaceAll(lowered(shortType(text)), " ", "x"),
                                                     replaceAll(wanted, " ", "x")));
    return entry->second;
  };
  std::vector<bool> found(snapshot.ops.size());
  for (const Value &value : snapshot.values)
    if (OpId op = value.op != none ? value.op : snapshot.blocks[value.block].parent; op != none)
      found[op] = found[op] ||
                  (query.starts_with('%')
                       ? value.name.substr(0, contains(query, "#") ? npos : value.name.find('#')) == query
                       : matches(value.type));
  bool isSpelled = !query.starts_with('%') && contains(snapshot.text(), query);
  for (OpId op = 0; isSpelled && op < snapshot.ops.size(); ++op)
    found[op] = found[op] || hasWhole(snapshot.ops[op].symbol, query) || mentions(snapshot, op, query);
  std::vector<OpId> ops;
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (!snapshot.isRoot(op) &&
        (found[op] || (!query.starts_with('%') &&
                       (matches(snapshot.ops[op].name) || matches(snapshot.ops[op].registeredName())))))
      ops.push_back(op);
  return ops;
}

} // namespace

std::vector<StepMatches> searchTrace(const Analysis &analysis, std::string_view query,
                                     const std::stop_token &stop) {
  query = trim(query);
  if (query.empty())
    throw UserError("Say what to search for: an op's name, a type, a %value, or a line such as model.py:57.");
  const Trace &trace = analysis.trace();
  std::vector<StepMatches> found;
  auto isShown = [&](int step) {
    return step == 0 || trace.steps[step].changed || trace.steps[step].status != StepStatus::Done;
  };
  bool isPlace = contains(query, ":") && parseInteger(query.substr(query.rfind(':') + 1));
  if (isPlace && trace.steps[0].isMissing) {
    for (const Step &step : trace.steps | std::views::drop(1))
      if (throwIfStopped(stop); isShown(step.number))
        found.push_back({step.number, opsLocatedAt(*analysis.plainSnapshot(step.number), query)});
  } else if (consume(query, "line ") || isPlace) {
    for (AncestryEntry &entry : ancestryOf(analysis, 0, selectBySourceLine(analysis, query), stop).steps)
      if (isShown(entry.step))
        found.push_back({entry.step, std::move(entry.ops)});
  } else {
    for (const Step &step : trace.steps)
      if (isShown(step.number))
        found.push_back({step.number});
    forEachInParallel(found.size(), [&](size_t i) {
      throwIfStopped(stop);
      found[i].ops = matchesIn(*analysis.plainSnapshot(found[i].step), query);
      return true;
    });
  }
  std::erase_if(found, [](const StepMatches &step) { return step.ops.empty(); });
  return found;
}

} // namespace lowerscope
