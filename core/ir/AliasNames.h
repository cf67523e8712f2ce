// Shows a dialect's types and attributes by the aliases that a tool gave them. Steps hold them written out,
// so an alias that was only renumbered is no change.
#pragma once

#include "core/ir/Aliases.h"

#include <memory>
#include <vector>

namespace lowerscope {

class AliasNames;
using AliasNamesPtr = std::shared_ptr<const AliasNames>;

class AliasNames {
public:
  /// Null where there is none to keep. Affine maps and locations are read better written out.
  static AliasNamesPtr of(const Aliases &aliases);
  /// From the definitions in some printed IR.
  static AliasNamesPtr in(std::string_view printed);
  /// Whether the text has a type or an attribute whose alias would be kept.
  static bool mayApplyTo(std::string_view text);

  std::string shorten(std::string_view text) const;
  /// Such as `#blocked = #ttg.blocked<...>`, for all that the shortened text needs, in their order.
  std::vector<std::string> definitionsFor(std::string_view shortened) const;
  /// All of them, one on each line.
  std::string text() const;
  /// What a name stands for, written out. Empty for any other word.
  std::string_view meaningOf(std::string_view name) const;

private:
  struct Alias {
    std::string name, meaning;
  };

  std::string definitionOf(const Alias &alias) const;
  void append(std::string &out, std::string_view text, size_t from) const;

  std::vector<Alias> all;
  std::unordered_map<std::string, size_t> byKey, byName;
};

/// The text as it is, where there are no names.
std::string withAliases(std::string_view text, const AliasNamesPtr &names);
/// A whole module, which a tool can read. The definitions stand on its first line, so every op keeps its own.
std::string moduleWithAliases(std::string_view text, const AliasNamesPtr &names);

} // namespace lowerscope
