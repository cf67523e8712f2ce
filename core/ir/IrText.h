// Brings printed IR into one form, so that two prints of the same IR have the same text.
#pragma once

#include "core/ir/AliasNames.h"
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace lowerscope {

/// What is between the brackets of `loc(...)`, shared between all that have it. Null is none.
using Location = std::shared_ptr<const std::string>;

class LocationPool {
public:
  Location intern(std::string_view location);

private:
  std::unordered_map<std::string_view, Location> known;
};

/// Printed IR as it is shown, with its locations kept aside.
struct IrText {
  std::string text;
  /// By line, from 0: the location that ended the line. Empty where none was printed.
  std::vector<Location> locations;

  /// By line, from 1: a hash of the weights that were left out there. Only a file as written has these.
  std::map<int, uint64_t> weights;
  AliasNamesPtr aliasNames; ///< Those that the text was printed with, or null.

  /// `line` counts from 1. An op's location is on its last line.
  std::string_view locationAt(int line) const;
};

using IrTextPtr = std::shared_ptr<const IrText>;

/// Brings what a tool printed into one form: aliases written out, locations set aside, distinct attributes
/// numbered in order, and resources and blank lines dropped. Two dumps of the same IR then have the same
/// text.
IrText normalizePrinted(std::string_view printed, LocationPool &pool);

/// Any text that may quote IR, such as a diagnostic, without the `loc(...)` parts.
std::string stripLocations(std::string_view text);

/// A line with spaces in place of its `loc(...)` parts, so that all else keeps its column.
void blankLocations(std::string &line);

/// A file as a person wrote it, line for line.
IrTextPtr verbatim(std::string text);

} // namespace lowerscope
