// Has the lexical rules that all printed MLIR shares, whatever the dialect. None of them reads past the end
// of its text.
#pragma once

#include "core/support/Text.h"

#include <string>
#include <string_view>
#include <vector>

/// The lexical rules that all printed MLIR shares, whatever the dialect.
namespace lowerscope {

inline bool isIdentifierChar(char c) {
  return isLetter(c) || isDigit(c) || c == '.' || c == '$';
}

/// The position after the identifier that starts at `at`.
size_t skipIdentifier(std::string_view text, size_t at);

/// The position after the `%value` or `^block` name whose sigil is at `at`.
size_t skipValueName(std::string_view text, size_t at);

/// The position after the string whose opening quote is at `at`. An open string ends with its line.
size_t skipString(std::string_view text, size_t at);

/// The position after the bracket that closes the `(`, `[`, `{` or `<` at `at`, or npos.
size_t skipBrackets(std::string_view text, size_t at);

/// The first `needle` at or after `from` that is outside all brackets and strings, or npos.
size_t findTopLevel(std::string_view text, std::string_view needle, size_t from = 0);

/// The trimmed pieces between separators that are outside all brackets and strings.
std::vector<std::string_view> splitTopLevel(std::string_view text, char separator = ',');

/// What is between the brackets, if `text` is one pair of `open` brackets; otherwise `text`.
std::string_view unwrap(std::string_view text, char open);

/// The value of a string literal. Text that is not quoted is returned as it is.
std::string unquote(std::string_view literal);

} // namespace lowerscope
