// Reads the JSON files that people write by hand. Every value knows its file and line, so each mistake is
// reported where it stands.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace lowerscope {

/// Who wrote a data file, from the one that counts least. A project or a trace may come from anyone.
enum class DataOrigin { Bundled, SavedTrace, Settings, Project };

inline bool isUsersOwn(DataOrigin origin) {
  return origin == DataOrigin::Bundled || origin == DataOrigin::Settings;
}

struct DataFile {
  std::string name, text;
  DataOrigin origin = DataOrigin::Bundled;

  bool operator==(const DataFile &) const = default;
};

/// The `.json` files directly in a folder, by name. A folder that does not exist has none. Throws UserError.
std::vector<DataFile> readDataFiles(const std::filesystem::path &folder, DataOrigin origin);

/// One JSON value. Each accessor throws UserError, as `FILE:LINE: problem`, for a value of another kind.
class DataNode {
public:
  static DataNode parse(const DataFile &file);

  /// The key under which it stands in its object.
  const std::string &key() const { return ownKey; }
  bool isText() const { return kind == Text; }
  const std::string &text() const;
  int number() const;
  bool flag() const;
  const std::vector<DataNode> &items() const;
  std::vector<std::string> texts() const;
  /// In the order of the file.
  const std::vector<DataNode> &members() const;
  /// Null if the object has no such key.
  const DataNode *find(std::string_view key) const;
  const DataNode &at(std::string_view key) const;
  /// The place of its text among the names.
  size_t choice(const std::vector<std::string_view> &names) const;

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void failAsUnknownKey(std::string_view known) const;

private:
  enum Kind { Other, Text, Number, Flag, List, Object };
  class Builder;
  void require(Kind wanted, std::string_view words) const;

  Kind kind = Other;
  int line = 1, value = 0;
  std::string ownKey, ownText;
  std::vector<DataNode> children;
  std::shared_ptr<const std::string> file;
};

/// Whether the name is the pattern, in which each `*` stands for any text.
bool matchesPattern(std::string_view name, const std::string &pattern);
bool matchesAny(std::string_view name, const std::vector<std::string> &patterns);

} // namespace lowerscope
