// Reads one dialect file, whose format docs/dialects.md gives. A file is checked in full when it is read, so
// applying its entries later cannot fail.
#pragma once

#include "core/opinfo/OpInfo.h"
#include "core/support/DataFile.h"

namespace lowerscope {

using TypeInfos = std::map<std::string, TypeInfo, std::less<>>;

class DialectFile {
public:
  /// Throws UserError, with the file and the line.
  explicit DialectFile(DataFile source);

  const std::string &dialect() const { return root.at("dialect").text(); }
  /// Each adds what the file says to what is there, and replaces single values.
  void applyTo(DialectInfo &info) const;
  void applyTo(TypeInfos &types) const;
  /// Says whether any entry is for the op.
  bool applyTo(OpInfo &info, std::string_view mnemonic) const;

  DataFile source;

private:
  DataNode root;
  std::vector<std::vector<std::string>> patterns; ///< By entry of "ops".
};

} // namespace lowerscope
