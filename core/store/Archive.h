// Stores the parts of a saved trace in one file. A write either replaces the file whole, or leaves it as it
// was.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace lowerscope {

/// The container of a saved trace: named parts, each compressed with zstd, in one SQLite database.
class Archive {
public:
  static constexpr int formatVersion = 1;

  /// Checks every part. Throws UserError for a file that is damaged, not a trace, or of a later format.
  static Archive read(const std::string &path, const std::string &shownName);
  /// In one move: the old file stays whole until the new one is. Throws UserError.
  void write(const std::string &path) const;

  void put(const std::string &name, std::string_view content);
  std::optional<std::string> get(const std::string &name) const;

  [[noreturn]] void reportDamage(std::string_view detail) const;

private:
  std::string shownName;
  std::map<std::string, std::string> compressed;
};

} // namespace lowerscope
