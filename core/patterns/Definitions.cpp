#include "core/patterns/Definitions.h"

#include "core/ir/Scan.h"
#include "core/patterns/ActionLog.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lowerscope {
namespace fs = std::filesystem;

namespace {

size_t skipSpace(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of(" \t\r\n", at), text.size());
}

std::string_view wordAt(std::string_view text, size_t at) {
  at = skipSpace(text, at);
  return text.substr(at, skipIdentifier(text, at) - at);
}

std::string_view wordBefore(std::string_view text, size_t end) {
  size_t start = end;
  while (start > 0 && isIdentifierChar(text[start - 1]))
    --start;
  return text.substr(start, end - start);
}

std::string_view stringAfter(std::string_view text, size_t at) {
  at = text.find('"', at);
  return at == npos ? std::string_view() : text.substr(at, skipString(text, at) - at);
}

template <typename Visit> void forEach(std::string_view text, std::string_view needle, Visit visit) {
  for (size_t at = text.find(needle); at != npos; at = text.find(needle, at + 1))
    visit(at);
}

/// The position after the literal or the comment at `at`, or else after that one character.
size_t skipToken(std::string_view text, size_t at) {
  std::string_view rest = text.substr(at);
  auto after = [&](std::string_view close) {
    return std::min(text.find(close, at + 2), text.size()) + close.size();
  };
  return rest.starts_with('"')                                   ? skipString(text, at)
         : rest.starts_with("//")                                ? after("\n")
         : rest.starts_with("/*")                                ? after("*/")
         : rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'' ? at + 3
                                                                 : at + 1;
}

/// The position after the body of the definition that starts at `at`.
size_t endOfDefinition(std::string_view text, size_t at) {
  for (int depth = 0; at < text.size(); at = skipToken(text, at)) {
    depth += (text[at] == '{') - (text[at] == '}');
    if (depth <= 0 && (text[at] == '}' || text[at] == ';'))
      return at + 1;
  }
  return text.size();
}

/// The literals of each statement that gives up, with an ellipsis for what is put between them.
void addFailures(std::string_view text, size_t begin, size_t end, std::vector<FailureMessage> &failures) {
  for (size_t at = begin; at < end; at = skipToken(text, at)) {
    if (!startsWithAny(text.substr(at), {"notifyMatchFailure(", "emitError(", "emitOpError("}))
      continue;
    FailureMessage failure{int(std::count(text.begin(), text.begin() + at, '\n')) + 1};
    for (size_t last = at; at < end && text[at] != ';'; at = skipToken(text, at))
      if (text[at] == '"') {
        bool isJoined = failure.text.empty() || trim(text.substr(last, at - last)).empty();
        last = skipString(text, at);
        failure.text += concat(isJoined ? "" : "…", unquote(text.substr(at, last - at)));
      }
    if (!failure.text.empty())
      failures.push_back(std::move(failure));
    if (at >= end)
      return;
  }
}

} // namespace

void Definitions::describe(std::span<PatternSource> patterns) const {
  for (PatternSource &source : patterns) {
    const auto &place = source.place = pattern(source.spelled);
    if (!place)
      continue;
    int first = place->line;
    std::string text = readText(place->file);
    std::string_view rest = text;
    for (int line = 1; line < first; ++line)
      takeLine(rest);
    size_t begin = text.size() - rest.size(), end = endOfDefinition(text, begin);
    // A class may only declare the function that does the work.
    if (size_t apart = text.find(concat(patternClass(source.spelled), "::matchAndRewrite"), end);
        apart != npos)
      std::tie(begin, end) = std::pair(apart, endOfDefinition(text, apart));
    source.code = text.substr(begin, end - begin);
    source.failures.clear();
    addFailures(text, begin, end, source.failures);
  }
}

Definitions::Definitions(const SourceRoots &roots, const std::stop_token &stop) {
  forEachSourceFile(roots, {".cpp", ".cc", ".cxx", ".h", ".hpp", ".td"}, stop,
                    [&](const fs::path &file) { scan(file, readFile(file)); });
}

void Definitions::scan(const std::string &file, std::string_view text) {
  if (!contains(text, "Pattern") && !contains(text, "Pass") && !contains(text, "Pat<"))
    return;
  std::multimap<size_t, std::string> found;
  for (std::string_view keyword : {"struct ", "class ", "def "}) {
    forEach(text, keyword, [&](size_t at) {
      std::string_view name = wordAt(text, at + keyword.size()),
                       rest = text.substr(name.end() - text.begin());
      std::string_view head = rest.substr(0, rest.find_first_of("{;"));
      std::string_view bases = trim(head);
      consume(bases, "final");
      if (name.empty() || (at > 0 && !isSpace(text[at - 1])) || !trim(bases).starts_with(':') ||
          trim(bases).starts_with("::"))
        return;
      if (size_t pass = head.find("Pass<"); keyword == "def " && pass != npos) {
        passClasses.emplace(stringAfter(head, pass), name);
        found.emplace(at, stringAfter(head, pass));
      } else if (keyword != "def " || contains(head, "Pat")) {
        found.emplace(at, name);
      }
      if (size_t base = head.find("Base<"); base != npos)
        found.emplace(at, wordBefore(head, base + 4));
    });
  }
  forEach(text, ">::matchAndRewrite", [&](size_t at) {
    if (size_t open = text.rfind('<', at); open != npos)
      found.emplace(open, patternTitle(concat(wordBefore(text, open), text.substr(open, at + 1 - open))));
  });
  forEach(text, "getArgument()", [&](size_t at) {
    if (std::string_view body = text.substr(at, text.find(';', at) - at); contains(body, "return"))
      found.emplace(at, stringAfter(body, 0));
  });
  int line = 1;
  size_t counted = 0;
  for (auto &[at, key] : found) {
    line += std::count(text.begin() + std::exchange(counted, at), text.begin() + at, '\n');
    places.emplace(std::move(key), SourcePoint{file, line});
  }
}

/// Dialects reuse class names, so of several the file whose path has the most of `hints`' words wins.
std::optional<SourcePoint> Definitions::find(std::string_view key, std::string_view hints) const {
  auto lowered = [](std::string_view text) {
    std::string out(text);
    std::ranges::transform(out, out.begin(), [](unsigned char c) { return std::tolower(c); });
    return out;
  };
  auto likeness = [&](const auto &entry) {
    int shared = 0;
    for (const fs::path &part : fs::path(entry.second.file))
      shared += contains(lowered(hints), lowered(part.string()) + "::");
    return shared;
  };
  auto [first, last] = places.equal_range(key);
  return first == last ? std::nullopt
                       : std::optional(std::ranges::max_element(first, last, {}, likeness)->second);
}

std::optional<SourcePoint> Definitions::pattern(std::string_view spelled) const {
  std::optional<SourcePoint> specialized = find(patternTitle(spelled), spelled);
  return specialized ? specialized : find(patternClass(spelled), spelled);
}

std::optional<SourcePoint> Definitions::pass(std::string_view name) const {
  std::string quoted = concat('"', name, '"');
  if (auto named = passClasses.find(quoted); named != passClasses.end())
    if (std::optional<SourcePoint> implemented = find(named->second + "Base", {}))
      return implemented;
  return find(quoted, {});
}

} // namespace lowerscope
