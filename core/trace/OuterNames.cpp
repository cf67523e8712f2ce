#include "core/trace/OuterNames.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

#include <map>

namespace lowerscope {
namespace {

using Names = std::set<std::string, std::less<>>;

/// Without their `%`.
std::vector<std::string_view> namesIn(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t at = 0, end = 0; (at = text.find_first_of("%\"", end)) != npos;) {
    end = text[at] == '"' ? skipString(text, at) : skipValueName(text, at);
    if (text[at] == '%')
      names.push_back(text.substr(at + 1, end - at - 1));
  }
  return names;
}

std::optional<int64_t> argumentNumber(std::string_view name) {
  return consume(name, "arg") ? parseInteger(name) : std::nullopt;
}

/// The 3 of `cst_3`, which the printer adds where `cst` is taken.
std::optional<int64_t> conflictNumber(std::string_view name, const Names &others) {
  size_t bar = name.rfind('_');
  return bar != npos && others.contains(name.substr(0, bar)) ? parseInteger(name.substr(bar + 1))
                                                             : std::nullopt;
}

} // namespace

void OuterNames::add(std::string_view text) {
  for (std::string_view name : namesIn(text)) {
    if (std::optional<int64_t> number = parseInteger(name))
      nextValue = std::max(nextValue, *number % INT32_MAX + 1);
    else if (std::optional<int64_t> argument = argumentNumber(name))
      nextArgument = std::max(nextArgument, *argument % INT32_MAX + 1);
    else
      names.emplace(name);
  }
}

std::string OuterNames::rename(std::string_view dump) const {
  int64_t nextConflict = 0;
  for (const std::string &name : names)
    nextConflict = std::max(nextConflict, conflictNumber(name, names).value_or(-1) % INT32_MAX + 1);
  Names own, taken = names;
  std::map<std::string_view, std::string> renamed;
  auto choose = [&](std::string_view name) {
    if (std::optional<int64_t> number = parseInteger(name))
      return concat(uint64_t(*number) + nextValue);
    if (std::optional<int64_t> argument = argumentNumber(name))
      return concat("arg", uint64_t(*argument) + nextArgument);
    std::string stem(conflictNumber(name, own) ? name.substr(0, name.rfind('_')) : name), chosen = stem;
    own.emplace(name);
    while (!taken.insert(chosen).second)
      chosen = concat(stem, '_', nextConflict++);
    return chosen;
  };
  std::string out;
  const char *copied = dump.begin();
  for (std::string_view name : namesIn(dump)) {
    auto [entry, isNew] = renamed.try_emplace(name);
    if (isNew)
      entry->second = choose(name);
    out.append(copied, name.begin()) += entry->second;
    copied = name.end();
  }
  return out.append(copied, dump.end());
}

} // namespace lowerscope
