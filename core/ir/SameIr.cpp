#include "core/ir/SameIr.h"

#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Past the `#dialect.name` at `at`, if its parameters follow.
size_t skipPrefix(std::string_view text, size_t at) {
  if (at >= text.size() || (text[at] != '#' && text[at] != '!'))
    return at;
  size_t end = skipIdentifier(text, at + 1);
  return text.substr(end).starts_with('<') ? end : at;
}

/// At the start or the end of a line's text. An attribute of several lines is indented in its own way.
bool isAtMargin(std::string_view text, size_t at) {
  size_t before = at == 0 ? npos : text.find_last_not_of(' ', at - 1);
  return text[at] == '\n' || (before != npos && text[before] == '\n');
}

/// Where in `a` the two part, names of values aside.
size_t firstOtherToken(std::string_view a, std::string_view b) {
  size_t i = 0, j = 0, stringEnd = 0;
  while (i < a.size() && j < b.size()) {
    bool isCode = i >= stringEnd;
    if (isCode && a[i] == '%' && b[j] == '%') {
      i = skipValueName(a, i);
      j = skipValueName(b, j);
    } else if (a[i] == b[j]) {
      stringEnd = isCode && a[i] == '"' ? skipString(a, i) : stringEnd;
      ++i;
      ++j;
    } else if (isCode && a[i] == '<' && skipPrefix(b, j) > j) {
      j = skipPrefix(b, j);
    } else if (isCode && b[j] == '<' && skipPrefix(a, i) > i) {
      i = skipPrefix(a, i);
    } else if (a[i] == ' ' && isAtMargin(b, j)) {
      ++i;
    } else if (b[j] == ' ' && isAtMargin(a, i)) {
      ++j;
    } else {
      return i;
    }
  }
  return i == a.size() && j == b.size() ? npos : i;
}

} // namespace

std::optional<int> firstDifference(const IrTextPtr &a, const IrTextPtr &b) {
  if (a->text == b->text)
    return std::nullopt;
  if (size_t at = firstOtherToken(a->text, b->text); at != npos)
    return 1 + std::count(a->text.begin(), a->text.begin() + at, '\n');
  SnapshotPtr one = readIr(a), other = readIr(b);
  for (OpId op = 0; op < one->ops.size(); ++op)
    if (op >= other->ops.size() ||
        !std::ranges::equal(one->operands(op), other->operands(op), {}, &Operand::value, &Operand::value))
      return one->ops[op].line;
  return std::nullopt;
}

void dropSpellingNoise(std::string &text) {
  if (!contains(text, "=#") && !contains(text, "]<"))
    return;
  std::string out;
  size_t attributeEnd = 0;
  for (size_t at = 0; at < text.size();) {
    size_t end = text[at] == '"' ? skipString(text, at) : skipPrefix(text, at);
    if (end == at && out.ends_with("distinct[") && isDigit(text[at])) {
      ++at;
      continue;
    }
    bool isPrefix = end > at && text[at] != '"', isNested = at < attributeEnd;
    if (isPrefix && !isNested)
      attributeEnd = skipBrackets(text, end);
    end = std::max(end, at + 1);
    if (!isPrefix || !isNested || !out.ends_with('='))
      out.append(text, at, end - at);
    at = end;
  }
  text = std::move(out);
}

} // namespace lowerscope
