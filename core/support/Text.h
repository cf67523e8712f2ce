// Has the small operations on UTF-8 text that the standard library lacks.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

inline constexpr size_t npos = std::string_view::npos;
inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

namespace detail {
inline void append(std::string &out, std::string_view text) {
  out += text;
}
inline void append(std::string &out, char c) {
  out += c;
}
void append(std::string &out, std::integral auto number) {
  out += std::to_string(number);
}
} // namespace detail

/// Joins strings, characters and integers.
template <typename... Parts> std::string concat(const Parts &...parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

template <typename Range> std::string join(const Range &parts, std::string_view separator) {
  std::string out;
  bool first = true;
  for (const auto &part : parts) {
    if (!first)
      out += separator;
    first = false;
    detail::append(out, part);
  }
  return out;
}

inline bool isSpace(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}
inline bool isDigit(char c) {
  return c >= '0' && c <= '9';
}
inline bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != npos;
}

inline bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}
inline bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::string_view trim(std::string_view text);
/// The pieces between any of the separators, without empty ones.
std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators);

/// Removes `prefix` from the front of `text`, if it is there.
bool consume(std::string_view &text, std::string_view prefix);

/// Removes the first line from `text` and returns it without its line ending.
std::string_view takeLine(std::string_view &text);

std::vector<std::string_view> splitLines(std::string_view text);

/// The whole of `text` as a decimal integer.
std::optional<int64_t> parseInteger(std::string_view text);

/// With no more digits than it has.
std::string shortNumber(double number);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// The number of UTF-8 characters.
int displayWidth(std::string_view text);

/// At most `width` characters, ending in an ellipsis where some were cut.
std::string shorten(std::string_view text, int width);

/// "1 op", "2 ops". `many` is for plurals that do not just add an s.
std::string counted(int64_t count, std::string_view one, std::string_view many = {});

uint64_t hashText(std::string_view text, uint64_t seed = 0);

} // namespace lowerscope
