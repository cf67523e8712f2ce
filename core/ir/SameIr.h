// Tells whether two prints show the same IR. Values are named by what is printed around them, and an
// attribute may keep or lose its prefix.
#pragma once

#include "core/ir/IrText.h"

#include <optional>

/// One IR has many prints. Values are named by what is printed around them, and an attribute that has an
/// alias keeps a prefix that it loses within another attribute.
namespace lowerscope {

/// The first line, from 1, on which two prints show other IR. Nothing where they show the same.
std::optional<int> firstDifference(const IrTextPtr &a, const IrTextPtr &b);
inline bool showSameIr(const IrTextPtr &a, const IrTextPtr &b) {
  return !firstDifference(a, b);
}

/// From an op's text without white space, removes such prefixes and the numbers of distinct attributes.
void dropSpellingNoise(std::string &text);

} // namespace lowerscope
