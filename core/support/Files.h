// Reads and writes files, and makes temporary folders. A failure throws an error that names the file and the
// cause.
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

/// `-`, or another name for this program's standard output.
bool isStandardOutput(const std::filesystem::path &path);
/// Throws UserError for a folder, a read-only file, or a file in no folder.
void requireWritable(const std::filesystem::path &path);

/// Replaces a file in one move: after any failure the old content is still whole. A device or a pipe is
/// appended to. Throws UserError.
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

  /// Throws DiskFull if its disk has less than this left. A tool on a full disk fails without a word, or cuts
  /// its output short.
  void requireSpace(size_t bytes = 1) const;

  /// Removes all that there are, for a program that ends without its destructors.
  static void removeAll();

private:
  std::filesystem::path folder;
};

/// Any text without the paths of this process's temporary folders, which mean nothing once it has ended.
std::string withoutTempFolders(std::string_view text);

} // namespace lowerscope
