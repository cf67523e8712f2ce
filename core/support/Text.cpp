#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <xxhash.h>

namespace lowerscope {

static bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back()))
    text.remove_suffix(1);
  return text;
}

bool consume(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix))
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeLine(std::string_view &text) {
  size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == npos ? text.size() : end + 1);
  if (line.ends_with('\r'))
    line.remove_suffix(1);
  return line;
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty())
    lines.push_back(takeLine(text));
  return lines;
}

std::optional<int64_t> parseInteger(std::string_view text) {
  int64_t value = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    return std::nullopt;
  return value;
}

std::string shortNumber(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); at != npos && !from.empty(); at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

int displayWidth(std::string_view text) {
  return std::ranges::count_if(text, startsCharacter);
}

std::string shorten(std::string_view text, int width) {
  int seen = 0;
  size_t cut = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!startsCharacter(text[i]))
      continue;
    if (++seen == width)
      cut = i;
    if (seen > width)
      return concat(text.substr(0, cut), "…");
  }
  return std::string(text);
}

std::string counted(int64_t count, std::string_view one, std::string_view many) {
  if (count == 1)
    return concat("1 ", one);
  return many.empty() ? concat(count, ' ', one, 's') : concat(count, ' ', many);
}

uint64_t hashText(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != npos; at += pieces.back().size())
    pieces.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  return pieces;
}

} // namespace lowerscope
