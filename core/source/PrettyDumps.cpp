#include "core/source/PrettyDumps.h"

#include "core/ir/Aliases.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::string_view withoutComment(std::string_view line) {
  size_t at = 0;
  while ((at = line.find_first_of("\"/", at)) != npos &&
         (at == 0 || !line.substr(at - 1).starts_with(" // ")))
    at = line[at] == '"' ? skipString(line, at) : at + 1;
  // A block's predecessors are printed with any flags.
  if (at == npos || (trim(line).starts_with('^') && contains(line.substr(at), "pred")))
    return line;
  return line.substr(0, line.find_last_not_of(' ', at - 1) + 1);
}

/// `file:1:2`, without brackets around it.
bool isPlace(std::string_view word) {
  size_t column = word.rfind(':'), line = column == npos || column == 0 ? npos : word.rfind(':', column - 1);
  return line != npos && line > 0 && parseInteger(word.substr(column + 1)) &&
         parseInteger(word.substr(line + 1, column - line - 1));
}

bool isLocation(std::string_view word) {
  return isPlace(word) || startsWithAny(word, {"\"", "#loc"}) ||
         (startsWithAny(word, {"[", "<"}) && word.ends_with(']'));
}

std::string ordinaryLocation(std::string_view pretty) {
  if (pretty.starts_with("#loc"))
    return concat("loc(", pretty.substr(0, skipValueName(pretty, 0)), ')');
  for (std::string_view word : splitAtAny(pretty, " ()[],"))
    if (size_t line = word.rfind(':', word.rfind(':') - 1); isPlace(word) && !contains(word, "\""))
      return concat("loc(\"", replaceAll(word.substr(0, line), "\\", "\\\\"), '"', word.substr(line), ')');
  return "loc(unknown)";
}

/// Where the location that ends `text` starts, with its range and its callers. npos for none.
size_t findPretty(std::string_view text) {
  // An op's last line may close brackets that earlier lines opened.
  std::vector<std::string_view> words;
  for (size_t at = 0, start = 0; at <= text.size();) {
    if (at == text.size() || text[at] == ' ') {
      words.push_back(text.substr(start, at - start));
      start = ++at;
    } else {
      size_t close = contains("([<{", text.substr(at, 1)) ? skipBrackets(text, at) : npos;
      at = text[at] == '"' ? skipString(text, at) : close != npos ? close : at + 1;
    }
  }
  size_t first = words.size() - 1;
  auto endsRange = [&](size_t i) { return i >= 2 && words[i - 1] == "to" && isPlace(words[i - 2]); };
  while (endsRange(first) || (first >= 2 && words[first - 1] == "at" && isLocation(words[first]) &&
                              (isLocation(words[first - 2]) || endsRange(first - 2))))
    first -= 2;
  return first > 0 && isLocation(words[first]) ? words[first].data() - text.data() : npos;
}

std::string withOrdinaryLocation(std::string_view text) {
  size_t at = findPretty(text);
  return at == npos ? std::string(text) : concat(text.substr(0, at), ordinaryLocation(text.substr(at)));
}

/// The arguments of a function or a block have locations too.
std::string convertArguments(std::string_view line) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; (at = line.find("(%", at)) != npos; ++at) {
    size_t close = skipBrackets(line, at);
    if (close == npos || at < copied)
      continue;
    for (std::string_view argument : splitTopLevel(line.substr(at + 1, close - at - 2))) {
      if (!argument.substr(std::min(skipValueName(argument, 0), argument.size())).starts_with(": "))
        continue;
      out.append(line.substr(copied, argument.data() - line.data() - copied)) +=
          withOrdinaryLocation(argument);
      copied = argument.end() - line.begin();
    }
  }
  return out.append(line.substr(copied));
}

} // namespace

std::optional<std::string> withoutPrintFlags(std::string_view dump) {
  std::string_view end;
  for (std::string_view rest = trim(dump);
       !rest.empty() && (end.empty() || Aliases::findDefinition(end) != npos);) {
    end = rest.substr(rest.rfind('\n') + 1);
    rest = trim(rest.substr(0, rest.size() - end.size()));
  }
  end = withoutComment(end);
  bool isPretty = end.starts_with('}') && !end.ends_with('}') && findPretty(end) != npos;
  // With value users nearly every op has a comment, so the two ends of a long dump are enough to tell.
  constexpr size_t sample = 1 << 16;
  bool hasUsers = std::ranges::any_of(
      std::array{dump.substr(0, sample), dump.substr(dump.size() - std::min(sample, dump.size()))},
      [](std::string_view part) { return containsAny(part, {"// user", "// unused", "// id: ", "// %"}); });
  if (!isPretty && !hasUsers)
    return std::nullopt;
  std::string out;
  for (std::string_view whole : splitLines(dump)) {
    std::string_view line = withoutComment(whole);
    size_t equals = Aliases::findDefinition(line);
    if (line.empty() || (isPretty && line.starts_with(" at ")))
      continue;
    if (!isPretty || (equals != npos && !line.starts_with("#loc")))
      out += line;
    else if (equals != npos)
      out += concat(line.substr(0, equals + 2), ordinaryLocation(trim(line.substr(equals + 1))));
    else
      out +=
          trim(line).starts_with('^') ? convertArguments(line) : withOrdinaryLocation(convertArguments(line));
    out += '\n';
  }
  return out;
}

} // namespace lowerscope
