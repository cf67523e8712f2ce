#include "core/support/Paths.h"

#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// The length of `/`, `~/`, `file://`, `C:\` or `\\`, if one starts a path at `at`. Otherwise 0.
size_t rootAt(std::string_view text, size_t at) {
  std::string_view rest = text.substr(at), before = text.substr(0, at);
  bool followsFlag = at >= 2 && text[at - 2] == '-' && contains("ILlBFo", text.substr(at - 1, 1));
  if (at > 0 && !followsFlag && !contains(" \t\n\"'`=(:,;{[<>@|", text.substr(at - 1, 1)) &&
      !before.ends_with("\\22") && !before.ends_with("\\0A"))
    return 0;
  if (rest.starts_with("file:/"))
    return rest.find_first_not_of('/', 5) == npos ? 0 : rest.find_first_not_of('/', 5);
  if (rest.size() > 3 && isLetter(rest[0]) && rest[1] == ':' && contains("\\/", rest.substr(2, 1)) &&
      rest[3] != '/')
    return 2;
  size_t length = rest.starts_with("~/")     ? 2
                  : rest.starts_with("\\\\") ? rest.find_first_not_of('\\')
                  : rest.starts_with('/')    ? 1
                                             : 0;
  return length < rest.size() && !isSpace(rest[length]) && !contains("/>*", rest.substr(length, 1)) ? length
                                                                                                    : 0;
}

/// Past the last separator of the path that starts at `at`.
size_t startOfName(std::string_view text, size_t at, bool isWindows, size_t &end) {
  std::string_view separators = isWindows ? "/\\" : "/", enders = " \t\n\"'`),:;}]<>|";
  char quote = at > 0 && contains("\"'", text.substr(at - 1, 1)) ? text[at - 1] : '\0';
  size_t from = std::min(text.find_first_of(separators, at), text.size());
  end =
      std::min(text.find_first_of(quote != 0 ? concat(quote, '\n') : std::string(enders), from), text.size());
  // A folder's name may have spaces. Then a later word goes on with the path, and does not start one.
  constexpr int mostWords = 3;
  for (size_t next = end, words = 0;
       quote == 0 && words++ < mostWords && text.substr(next).starts_with(' ');) {
    size_t word = next + 1;
    next = std::min(text.find_first_of(enders, word), text.size());
    std::string_view last = text.substr(0, end).substr(text.find_last_of(separators, end - 1));
    if (contains(last, ".") || word == next || contains("-/\\~", text.substr(word, 1)))
      break;
    if (text.substr(word, next - word).find_first_of(separators) != npos)
      std::tie(end, words) = std::pair(next, 0);
  }
  size_t name = text.find_last_of(separators, end - 1) + 1;
  return text[name - 1] == '\\' && text.substr(name).starts_with("5C") ? name + 2 : name;
}

bool isNodeName(std::string_view text, size_t at, size_t name, size_t end) {
  std::string_view before = text.substr(0, at), after = text.substr(end),
                   last = text.substr(name, end - name);
  bool hasEnding = contains(last, ".") && isLetter(last.back());
  return (before.ends_with("loc(\"") || before.ends_with("@\"") || before.ends_with("node_name = \"")) &&
         !after.starts_with("\":") && !hasEnding && !startsWithAny(text.substr(at), {"/home/", "/Users/"});
}

} // namespace

std::string withoutPaths(std::string_view text) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0, end = 0; at < text.size(); at = std::max(at + 1, end)) {
    char c = text[at];
    bool mayStart =
        c == '/' || c == '~' || c == '\\' || c == 'f' || (at + 1 < text.size() && text[at + 1] == ':');
    size_t root = mayStart ? rootAt(text, at) : 0;
    if (root == 0)
      continue;
    size_t name = startOfName(text, at, c == '\\' || text[at + 1] == ':', end);
    std::string_view folder = text.substr(at, name - at);
    if ((name <= at + root && c != 'f') || folder == "/dev/" || (c == '/' && isNodeName(text, at, name, end)))
      continue;
    out += text.substr(copied, at - copied);
    // What follows these is the user's own name.
    std::string_view parent = folder.substr(0, folder.find_last_not_of("/\\5C") + 1);
    bool isHome = parent.ends_with("/home") || parent.ends_with("Users");
    out += isHome ? "home" : name == end ? "." : "";
    copied = isHome ? end : name;
  }
  return out.append(text.substr(copied));
}

} // namespace lowerscope
