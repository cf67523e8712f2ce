#include "core/ir/OpBoundary.h"

#include "core/dialects/func/Names.h"
#include "core/ir/Aliases.h"
#include "core/ir/Scan.h"

#include <algorithm>
#include <array>

namespace lowerscope {
namespace {

char charAt(std::string_view text, size_t at) {
  return at < text.size() ? text[at] : '\0';
}

/// Ops that are printed without their dialect wherever they are indented.
bool isBareOp(std::string_view word) {
  return word == "return" || word == "module" || word == "call" || word == func::dialect || word == "yield";
}

/// Words that continue an op on a new line, at any indentation.
bool isClause(std::string_view word) {
  constexpr std::array<std::string_view, 23> clauses{
      "ins",  "outs",     "else",  "do",     "case",      "default",    "attributes",  "into",
      "to",   "step",     "init",  "loc",    "iter_args", "dimensions", "permutation", "reducer",
      "cond", "combiner", "alloc", "atomic", "ro",        "wo",         "rw"};
  return std::ranges::find(clauses, word) != clauses.end();
}

bool isGenericName(std::string_view text, size_t at) {
  return charAt(text, at) == '"' && charAt(text, skipBlank(text, skipString(text, at))) == '(';
}

bool isBlockLabel(std::string_view text, size_t at) {
  size_t next = skipBlank(text, skipValueName(text, at));
  if (charAt(text, next) == '(') {
    next = skipBrackets(text, next);
    next = next == npos ? npos : skipBlank(text, next);
  }
  return charAt(text, next) == ':';
}

} // namespace

size_t skipBlank(std::string_view text, size_t at) {
  while (at < text.size()) {
    if (isSpace(text[at]))
      ++at;
    else if (text[at] == '/' && charAt(text, at + 1) == '/')
      at = std::min(text.find('\n', at), text.size());
    else
      break;
  }
  return at;
}

size_t skipResultList(std::string_view text, size_t at) {
  while (charAt(text, at) == '%') {
    at = skipValueName(text, at);
    if (charAt(text, at) == ':' && isDigit(charAt(text, at + 1)))
      at = skipIdentifier(text, at + 1);
    at = skipBlank(text, at);
    char separator = charAt(text, at);
    at = skipBlank(text, at + 1);
    if (separator == '=')
      return isLetter(charAt(text, at)) || charAt(text, at) == '"' ? at : npos;
    if (separator != ',')
      break;
  }
  return npos;
}

bool startsStatement(std::string_view text, size_t at, bool deeper) {
  char first = charAt(text, at);
  if (first == '%')
    return skipResultList(text, at) != npos;
  if (first == '"')
    return isGenericName(text, at);
  if (first == '^')
    return isBlockLabel(text, at);
  if (first == '#' || first == '!')
    return Aliases::findDefinition(text.substr(at)) != npos;
  if (!isLetter(first))
    return text.substr(at).starts_with("{-#");
  size_t end = skipIdentifier(text, at);
  std::string_view word = text.substr(at, end - at);
  if (charAt(text, end) == '<' || charAt(text, skipBlank(text, end)) == '=')
    return false;
  return contains(word, ".") || isBareOp(word) || (!deeper && !isClause(word));
}

bool opensRegion(std::string_view text, size_t at) {
  size_t first = skipBlank(text, at + 1);
  bool onNewLine = contains(text.substr(at, first - at), "\n");
  char c = charAt(text, first);
  if (c == '}')
    return onNewLine;
  if (c == '^')
    return true;
  if (c == '%')
    return skipResultList(text, first) != npos;
  if (c == '"')
    return isGenericName(text, first);
  if (!isLetter(c))
    return first == text.size();
  size_t end = skipIdentifier(text, first);
  std::string_view word = text.substr(first, end - first);
  char next = charAt(text, skipBlank(text, end));
  if (next == '=' || next == ',' || next == '<' || (next == '%' && isClause(word)))
    return false;
  // On one line, `{ arith.addf }` is the short form of a body and `{some.flag}` a unit attribute.
  return onNewLine || isBareOp(word) || (contains(word, ".") && next != '}' && next != '{');
}

} // namespace lowerscope
