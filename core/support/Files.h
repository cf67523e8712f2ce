#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace lowerscope {

/// At most `limit` bytes from the start of a file. Throws UserError.
std::string readFile(const std::filesystem::path &path, size_t limit = std::string::npos);

/// A text file as people save it, without its byte-order mark and carriage returns. Throws UserError.
std::string readText(const std::filesystem::path &path);
/// Hands over the file a megabyte at a time, for as long as `take` says to go on. Throws UserError.
void forEachBlock(const std::filesystem::path &path, const std::function<bool(std::string_view)> &take);

/// Replaces the file in one move: after any failure the old content is still whole. Throws UserError.
void writeFile(const std::filesystem::path &path, std::string_view content);

/// A private folder that is removed, with its content, when this goes.
class TempFolder {
public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder &) = delete;
  TempFolder &operator=(const TempFolder &) = delete;

  const std::filesystem::path &path() const { return folder; }

  /// Writes a file in the folder and returns its path.
  std::string add(std::string_view name, std::string_view content) const;

private:
  std::filesystem::path folder;
};

} // namespace lowerscope
