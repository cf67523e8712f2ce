#include "core/source/ShellWords.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <cstdlib>

namespace lowerscope {
namespace {

class Splitter {
public:
  explicit Splitter(std::string_view command) : rest(trim(command)) { consume(rest, "$ "); }

  std::vector<ShellStage> run() {
    while (skipSpace()) {
      if (rest.starts_with("||"))
        refuse("||");
      if (consume(rest, "|&") || consume(rest, "|"))
        endStage();
      else if (consume(rest, "<"))
        current.input = fileAfter('<');
      else if (consume(rest, "2>&1") || consume(rest, "1>&2") || consume(rest, ">&2"))
        continue;
      else if (takeOutputRedirection())
        fileAfter('>');
      else
        current.words.push_back(word());
    }
    endStage();
    return std::move(stages);
  }

private:
  [[noreturn]] static void refuse(std::string_view what) {
    throw UserError(concat("The command has ",
                           what.size() <= 2 ? concat('\'', what, '\'') : std::string(what),
                           ", which needs a shell. Lowerscope takes one pipeline, with quotes, |, < and > "
                           "only: write out the rest by hand."));
  }

  /// A backslash at the end of a line, perhaps with the spaces that a web page adds.
  bool takeContinuation() {
    size_t next = rest.starts_with('\\') ? rest.find_first_not_of(" \t\r", 1) : 0;
    bool continues = rest.starts_with('\\') && (next == npos || rest[next] == '\n');
    if (continues)
      rest.remove_prefix(next == npos ? rest.size() : next + 1);
    return continues;
  }

  /// Says whether anything is left.
  bool skipSpace() {
    while (!rest.empty()) {
      if (takeContinuation())
        continue;
      if (rest[0] == '#')
        rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
      else if (!isSpace(rest[0]))
        return true;
      else if (std::string_view next = trim(rest); rest[0] == '\n' && !current.words.empty() &&
                                                   !next.empty() && !contains("-|<>#", next.substr(0, 1)))
        refuse("a second command on a new line");
      else
        rest.remove_prefix(1);
    }
    return false;
  }

  bool takeOutputRedirection() {
    for (std::string_view sign : {"&>>", "&>", "2>>", "2>", "1>", ">>", ">&", ">"})
      if (consume(rest, sign))
        return true;
    return false;
  }

  std::string fileAfter(char sign) {
    if (!skipSpace() || contains("<>|(", rest.substr(0, 1)))
      throw UserError(concat("In the command, '", sign, "' must be followed by a file."));
    return word();
  }

  void endStage() {
    if (current.words.empty())
      throw UserError("The command is empty, or has nothing on one side of a '|'.");
    stages.push_back(std::move(current));
    current = {};
  }

  char take() {
    char c = rest[0];
    rest.remove_prefix(1);
    return c;
  }

  void quoted(std::string &out, char quote) {
    while (!rest.empty() && rest[0] != quote) {
      if (takeContinuation()) // Not in single quotes to a shell, but in a pipeline it can mean nothing else.
        continue;
      char c = take();
      if (quote == '"' && (c == '$' || c == '`'))
        refuse({&c, 1});
      out += quote == '"' && c == '\\' && contains("\"\\$`", rest.substr(0, 1)) ? take() : c;
    }
    if (rest.empty())
      throw UserError(concat("In the command, a ", quote, " is never closed."));
    take();
  }

  std::string word() {
    const char *home = std::getenv("HOME");
    std::string out = home && consume(rest, "~/") ? concat(home, '/') : "";
    while (!rest.empty() && !isSpace(rest[0]) && !contains("|<>", rest.substr(0, 1))) {
      if (takeContinuation())
        continue;
      char c = take();
      if (c == ';' || c == '&' || c == '$' || c == '`')
        refuse({&c, 1});
      if (c == '\'' || c == '"')
        quoted(out, c);
      else
        out += c == '\\' ? take() : c;
    }
    return out;
  }

  std::string_view rest;
  ShellStage current;
  std::vector<ShellStage> stages;
};

} // namespace

std::vector<ShellStage> splitShellWords(std::string_view command) {
  return Splitter(command).run();
}

} // namespace lowerscope
