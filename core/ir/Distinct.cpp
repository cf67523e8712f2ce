#include "core/ir/Distinct.h"

#include "core/ir/Scan.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <functional>
#include <map>
#include <set>

namespace lowerscope {
namespace {

constexpr std::string_view opening = "distinct[";

/// The digits of each use that is not in a string.
std::vector<std::string_view> usesIn(std::string_view text) {
  std::vector<std::string_view> uses;
  for (size_t at = 0, found; (found = text.find(opening, at)) != npos;) {
    if (size_t line = text.substr(at, found - at).rfind('\n'); line != npos)
      at += line;
    while (at < found)
      at = text[at] == '"' ? skipString(text, at) : at + 1;
    if (at > found)
      continue;
    size_t digits = found + opening.size();
    at = std::min(text.find_first_not_of("0123456789", digits), text.size());
    if (at > digits && text.substr(at).starts_with("]<"))
      uses.push_back(text.substr(digits, at - digits));
  }
  return uses;
}

int64_t idOf(std::string_view digits) {
  return parseInteger(digits).value_or(0);
}

std::string renumbered(std::string_view text, const std::function<int64_t(int64_t)> &newId) {
  std::string out;
  const char *copied = text.begin();
  for (std::string_view digits : usesIn(text)) {
    out.append(copied, digits.begin()) += concat(newId(idOf(digits)));
    copied = digits.end();
  }
  return out.append(copied, text.end());
}

/// A use, known by what it stands for and the name that it is given under.
struct Use {
  int64_t id;
  uint64_t key;
};

std::vector<Use> describeUses(std::string_view line) {
  std::vector<Use> uses;
  for (std::string_view digits : usesIn(line)) {
    size_t start = digits.begin() - line.begin() - opening.size(), open = digits.end() - line.begin() + 1;
    size_t name = start == 0 ? 0 : line.find_last_of("<{[(,", start - 1) + 1;
    uses.push_back(
        {idOf(digits), hashText(trim(line.substr(name, start - name)),
                                hashUnnumbered(line.substr(open, skipBrackets(line, open) - open)))});
  }
  return uses;
}

} // namespace

std::vector<int64_t> distinctIdsIn(std::string_view text) {
  std::vector<int64_t> ids;
  std::ranges::transform(usesIn(text), std::back_inserter(ids), idOf);
  return ids;
}

uint64_t hashUnnumbered(std::string_view line) {
  std::string key, plain = renumbered(trim(line), [](int64_t) { return 0; });
  for (size_t at = 0; at < plain.size();
       at = plain[at] == '%' || plain[at] == '^' ? skipValueName(plain, at) : at + 1)
    key += plain[at];
  return hashText(key);
}

void renumberDistinct(std::string &text) {
  std::map<int64_t, int64_t> ids;
  if (contains(text, "]<")) // Quicker to look for than the word.
    text = renumbered(text, [&](int64_t id) { return ids.try_emplace(id, ids.size()).first->second; });
}

std::string withDistinctIdsOf(std::string_view former, std::string_view op, int64_t &nextId) {
  std::vector<std::string_view> oldLines = splitLines(former), newLines = splitLines(op);
  std::map<int64_t, int64_t> inModule;
  std::set<int64_t> taken;
  auto pair = [&](std::span<const std::string_view> earlier, std::span<const std::string_view> later) {
    auto open = [](std::span<const std::string_view> lines, const auto &settled,
                   std::vector<uint64_t> &keys) {
      std::vector<int64_t> ids;
      for (std::string_view line : lines)
        for (const Use &use : describeUses(line))
          if (!settled.contains(use.id)) {
            ids.push_back(use.id);
            keys.push_back(use.key);
          }
      return ids;
    };
    std::vector<uint64_t> oldKeys, newKeys;
    std::vector<int64_t> oldIds = open(earlier, taken, oldKeys), newIds = open(later, inModule, newKeys);
    for (auto [i, j] : alignSequences(oldKeys, newKeys))
      if (!inModule.contains(newIds[j]) && taken.insert(oldIds[i]).second)
        inModule[newIds[j]] = oldIds[i];
  };
  // Lines that the pass left alone are the surest. What it rewrote is then paired by order.
  std::vector<uint64_t> oldKeys, newKeys;
  std::ranges::transform(oldLines, std::back_inserter(oldKeys), hashUnnumbered);
  std::ranges::transform(newLines, std::back_inserter(newKeys), hashUnnumbered);
  for (auto [i, j] : alignSequences(oldKeys, newKeys))
    pair({&oldLines[i], 1}, {&newLines[j], 1});
  pair(oldLines, newLines);
  return renumbered(op, [&](int64_t id) {
    auto [entry, isNew] = inModule.try_emplace(id, nextId);
    nextId += isNew;
    return entry->second;
  });
}

} // namespace lowerscope
