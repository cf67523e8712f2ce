#include "core/source/ShellWords.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <cstdlib>

namespace lowerscope {
namespace {

class Splitter {
public:
  explicit Splitter(std::string_view command) : rest(trim(command)) {
    // A prompt, or the mark that `set -x` puts before a command.
    if (startsWithAny(rest, {"$ ", "% ", "+ "}))
      rest.remove_prefix(2);
  }

  std::vector<ShellPipe> run() {
    while (skipSpace()) {
      if (rest.starts_with("||"))
        refuse("||");
      if (consume(rest, "&&")) {
        endStage();
        pipes.emplace_back();
      } else if (consume(rest, "|&") || consume(rest, "|")) {
        endStage();
      } else if (current.words.empty() && consume(rest, "(")) {
        ++subshells;
      } else if (subshells > 0 && consume(rest, ")")) {
        --subshells;
      } else if (consume(rest, "<")) {
        current.input = fileAfter('<');
      } else if (consume(rest, "2>&1") || consume(rest, "1>&2") || consume(rest, ">&2")) {
        continue;
      } else if (consume(rest, "2>>") || consume(rest, "2>")) {
        current.errors = fileAfter('>');
      } else if (takeOutputRedirection()) {
        current.output = fileAfter('>');
      } else {
        current.words.push_back(word());
      }
    }
    if (subshells > 0)
      throw UserError("In the command, a ( is never closed.");
    endStage();
    return std::move(pipes);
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
                                                   !next.empty() && !contains("-|<>#&", next.substr(0, 1)))
        refuse("a second command on a new line");
      else
        rest.remove_prefix(1);
    }
    return false;
  }

  bool takeOutputRedirection() {
    for (std::string_view sign : {"&>>", "&>", "1>>", "1>", ">>", ">&", ">"})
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
    pipes.back().push_back(std::move(current));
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
    int open = 0; // A pipeline's brackets are often left unquoted, which lit allows.
    while (!rest.empty() && !isSpace(rest[0]) && !contains("|<>", rest.substr(0, 1)) &&
           !rest.starts_with("&&") && (rest[0] != ')' || open > 0 || subshells == 0)) {
      if (takeContinuation())
        continue;
      char c = take();
      open += (c == '(') - (c == ')');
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
  std::vector<ShellPipe> pipes{1};
  int subshells = 0;
};

} // namespace

std::vector<std::string> splitResponseFile(std::string_view text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '\\' && at + 1 < text.size())
      words.back() += text[++at];
    else if ((c == '"' || c == '\'') && (quote == 0 || quote == c))
      quote = quote == 0 ? c : '\0';
    else if (quote == 0 && isSpace(c))
      words.emplace_back();
    else
      words.back() += c;
  }
  std::erase(words, "");
  return words;
}

std::vector<ShellPipe> splitShellWords(std::string_view command) {
  return Splitter(command).run();
}

} // namespace lowerscope
