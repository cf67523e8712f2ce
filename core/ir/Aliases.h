// Writes out the aliases of attributes, types and locations, within a bound on the result's size.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace lowerscope {

/// The `#name = ...` and `!name = ...` definitions of one text, which must outlive this.
class Aliases {
public:
  /// Takes in a definition. False if `text` is something else.
  bool define(std::string_view text);

  bool empty() const { return definitions.empty(); }
  const std::unordered_map<std::string_view, std::string_view> &all() const { return definitions; }

  /// `text` with every alias written out. Throws UserError where that would be absurdly long.
  std::string expand(std::string_view text) const;

  /// The same for an op without its own locations, in which that of an alias is an attribute.
  std::string expandOp(std::string_view text) const;

  /// The position of the `=` if a definition starts `text`, or npos.
  static size_t findDefinition(std::string_view text);

private:
  void expandInto(std::string &out, std::string_view text, int depth, bool isInLocation,
                  size_t &budget) const;

  std::unordered_map<std::string_view, std::string_view> definitions;
  std::unordered_set<std::string_view> locations;
};

} // namespace lowerscope
