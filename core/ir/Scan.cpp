#include "core/ir/Scan.h"

#include <array>
#include <charconv>

namespace lowerscope {

static bool isOpener(char c) {
  return c == '(' || c == '[' || c == '{';
}

static bool isCloser(char c) {
  return c == ')' || c == ']' || c == '}';
}

/// Most characters are none of these, and the scans below pass them at one lookup each.
static constexpr std::array<bool, 256> isPunctuation = [] {
  std::array<bool, 256> table{};
  for (unsigned char c : std::string_view("\"()[]{}<>"))
    table[c] = true;
  return table;
}();

size_t skipIdentifier(std::string_view text, size_t at) {
  while (at < text.size() && isIdentifierChar(text[at]))
    ++at;
  return at;
}

size_t skipValueName(std::string_view text, size_t at) {
  ++at;
  bool numbered = at < text.size() && isDigit(text[at]);
  while (at < text.size() && (numbered ? isDigit(text[at]) : isIdentifierChar(text[at]) || text[at] == '-'))
    ++at;
  return at;
}

size_t skipString(std::string_view text, size_t at) {
  // Most are the paths of locations, which have no escapes.
  constexpr size_t longestPath = 256;
  std::string_view near = text.substr(std::min(at + 1, text.size()), longestPath);
  if (size_t close = near.find('"');
      close != npos && near.substr(0, close).find('\\') == npos && near.substr(0, close).find('\n') == npos)
    return at + close + 2;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"')
      return at + 1;
    if (text[at] == '\n')
      return at;
    if (text[at] == '\\')
      ++at;
  }
  return text.size();
}

size_t skipBrackets(std::string_view text, size_t at) {
  // Angles count only outside other brackets: within them are the comparisons of affine sets.
  bool angled = text[at] == '<';
  int angles = 0, others = 0;
  while (at < text.size()) {
    char c = text[at];
    if (!isPunctuation[uint8_t(c)]) {
      ++at;
      continue;
    }
    if (c == '"') {
      at = skipString(text, at);
      continue;
    }
    if (isOpener(c))
      ++others;
    else if (isCloser(c) && --others < 0)
      return npos;
    else if (angled && others == 0 && c == '<')
      ++angles;
    else if (angled && others == 0 && c == '>' && text[at - 1] != '-')
      --angles;
    ++at;
    if (angles == 0 && others == 0)
      return at;
  }
  return npos;
}

size_t findTopLevel(std::string_view text, std::string_view needle, size_t from) {
  for (size_t at = from; at < text.size();) {
    char c = text[at];
    if (c == needle.front() && text.substr(at).starts_with(needle))
      return at;
    if (!isPunctuation[uint8_t(c)]) {
      ++at;
      continue;
    }
    if (c == '"')
      at = skipString(text, at);
    else if (isOpener(c) || c == '<')
      at = skipBrackets(text, at);
    else
      ++at;
  }
  return npos;
}

std::vector<std::string_view> splitTopLevel(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (trim(text).empty())
    return pieces;
  for (size_t from = 0;;) {
    size_t at = findTopLevel(text, {&separator, 1}, from);
    pieces.push_back(trim(text.substr(from, at == npos ? npos : at - from)));
    if (at == npos)
      return pieces;
    from = at + 1;
  }
}

std::string_view unwrap(std::string_view text, char open) {
  text = trim(text);
  if (text.starts_with(open) && skipBrackets(text, 0) == text.size())
    return trim(text.substr(1, text.size() - 2));
  return text;
}

std::string unquote(std::string_view literal) {
  if (literal.size() < 2 || !literal.starts_with('"') || !literal.ends_with('"'))
    return std::string(literal);
  literal = literal.substr(1, literal.size() - 2);
  std::string value;
  for (size_t at = 0; at < literal.size(); ++at) {
    if (literal[at] != '\\' || at + 1 == literal.size()) {
      value += literal[at];
      continue;
    }
    std::string_view hex = literal.substr(++at, 2);
    unsigned char byte = 0;
    if (std::from_chars(hex.begin(), hex.end(), byte, 16).ptr == hex.begin() + 2) {
      value += char(byte);
      ++at;
    } else {
      value += hex[0] == 'n' ? '\n' : hex[0] == 't' ? '\t' : hex[0];
    }
  }
  return value;
}

} // namespace lowerscope
