// Decides where ops and regions begin, without knowing any op's syntax.
#pragma once

#include <string_view>

/// Where ops and regions begin, decided without knowing any op's syntax.
namespace lowerscope {

/// The first position at or after `at` that is neither white space nor in a comment.
size_t skipBlank(std::string_view text, size_t at);

/// If `%a, %b:2 = ` and an op's name start at `at`, the position of that name; otherwise npos.
size_t skipResultList(std::string_view text, size_t at);

/// Whether the line whose first token is at `at` starts an op, a block or an alias, or else goes on
/// with the op before it. `deeper` says that it is indented more than that op.
bool startsStatement(std::string_view text, size_t at, bool deeper);

/// Whether the `{` at `at` opens a region, and not a dictionary.
bool opensRegion(std::string_view text, size_t at);

} // namespace lowerscope
