#include "core/source/LogCleaner.h"

#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"
#include <utility>

namespace lowerscope {
namespace {

constexpr std::string_view blanks = " \t";

std::string withoutColours(std::string_view line) {
  std::string plain;
  for (size_t at; (at = line.find("\x1b[")) != npos;) {
    plain += line.substr(0, at);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;", at + 2), line.size() - 1) + 1);
  }
  return plain.append(line);
}

bool isWordChar(char c) {
  return isLetter(c) || isDigit(c);
}

/// A word or one other character. A word with a digit runs on through the dots and colons of a time.
std::string_view takeToken(std::string_view &text) {
  size_t end = std::max<size_t>(std::ranges::find_if_not(text, isWordChar) - text.begin(), 1);
  while (isDigit(text[end - 1]) && end + 1 < text.size() && contains(".:", text.substr(end, 1)) &&
         isDigit(text[end + 1]))
    end = std::find_if_not(text.begin() + end + 1, text.end(), isWordChar) - text.begin();
  std::string_view token = text.substr(0, end);
  text.remove_prefix(end);
  return token;
}

size_t takeBlanks(std::string_view &text) {
  size_t count = std::min(text.find_first_not_of(blanks), text.size());
  text.remove_prefix(count);
  return count;
}

bool areAlike(std::string_view a, std::string_view b, bool anyWords) {
  auto hasDigit = [](std::string_view word) { return std::ranges::any_of(word, isDigit); };
  return a == b || (hasDigit(a) && hasDigit(b)) ||
         (anyWords && isLetter(a[0]) && isLetter(b[0]) && !hasDigit(a) && !hasDigit(b));
}

/// Moves past the start of `line` that is like `example`, and says whether all of that was there. Otherwise
/// it stops at the last white space. Columns are padded, so only the blanks at the very end are counted.
bool skipLike(std::string_view example, std::string_view &line, bool anyWords) {
  std::string_view rest = line;
  while (true) {
    size_t wanted = takeBlanks(example);
    if (example.empty()) {
      line = rest.substr(std::min({wanted, rest.find_first_not_of(blanks), rest.size()}));
      return true;
    }
    if (takeBlanks(rest) > 0)
      line = rest;
    if (rest.empty() || !areAlike(takeToken(example), takeToken(rest), anyWords))
      return false;
  }
}

/// A name in a prefix may change from line to line, as a job's does. The marks around it then tell it from
/// IR.
bool skipPrefix(std::string_view example, std::string_view &line) {
  bool hasMarks = std::ranges::any_of(example, [](char c) { return !isLetter(c) && c != ' '; });
  for (bool anyWords : {false, hasMarks}) {
    if (std::string_view rest = line; skipLike(example, rest, anyWords)) {
      line = rest;
      return true;
    }
  }
  return false;
}

} // namespace

void LogCleaner::feed(std::string_view bytes) {
  hasColours = hasColours || bytes.find('\x1b') != npos;
  splitLogLines(bytes, partialLine, inResources, [&](std::string_view line) { readLine(line, "\n"); });
  take(out);
  out.clear();
}

void LogCleaner::finish() {
  if (contains(trim(partialLine), "//----- //\r"))
    throw UserError("The log's lines end in a carriage return alone. Save it with line feeds, as "
                    "tr '\\r' '\\n' does.");
  readLine(partialLine, "");
  take(out);
}

void LogCleaner::readLine(std::string_view line, std::string_view ending) {
  std::string plain;
  if (hasColours && line.find('\x1b') != npos)
    line = plain = withoutColours(line);
  consume(line, byteOrderMark);
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  size_t header = (line.ends_with("//") || line.ends_with("***")) ? wording::findDumpHeader(line) : npos;
  if (header != npos) {
    beforeHeader = line.substr(0, header);
    followsHeader = true;
    inResources = false;
    indentation = Indentation::Unknown;
    depth = 0;
    out.append(line.substr(header)) += ending;
    return;
  }
  if (followsHeader && !line.empty()) {
    std::string_view rest = line;
    if (!skipPrefix(beforeHeader, rest))
      skipLike(beforeHeader, rest, false);
    takeBlanks(rest); // A dump starts at the margin.
    prefix = line.substr(0, line.size() - rest.size());
    first = std::exchange(hasLearned, true) ? first : prefix;
    followsHeader = rest.empty();
  }
  if (!prefix.empty())
    skipPrefix(prefix, line);
  inResources = line.starts_with("{-#") || (inResources && !line.starts_with("#-}"));
  indent(line);
  out += ending;
}

void LogCleaner::indent(std::string_view line) {
  std::string_view code = trim(line);
  bool closes = code.starts_with('}'), isLabel = code.starts_with('^');
  if (indentation == Indentation::Unknown && depth > 0 && !code.empty() && !closes && !isLabel)
    indentation =
        line.starts_with("  ") && line.size() == code.size() + 2 ? Indentation::Kept : Indentation::Lost;
  if (indentation == Indentation::Outside || indentation == Indentation::Kept || inResources) {
    out += line;
    return;
  }
  depth = std::clamp(depth - closes, 0, limits::nesting);
  out.append(code.empty() ? 0 : 2 * std::max(depth - isLabel, 0), ' ') += depth > 0 || closes ? code : line;
  depth += code.ends_with('{');
  if (closes && depth == 0)
    indentation = Indentation::Outside;
}

} // namespace lowerscope
