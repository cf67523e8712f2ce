#include "core/support/Files.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <set>
#include <unistd.h>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

using File = std::unique_ptr<FILE, decltype([](FILE *file) { std::fclose(file); })>;

/// Returns errno, or 0.
int writeTo(const fs::path &path, std::string_view content, bool durable, const char *mode = "wbe") {
  File opened(isStandardOutput(path) ? nullptr : std::fopen(path.c_str(), mode));
  FILE *file = isStandardOutput(path) ? stdout : opened.get();
  bool written = file && std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                 std::fflush(file) == 0 && (!durable || fsync(fileno(file)) == 0);
  return written ? 0 : errno;
}

/// A file that someone else has open, such as `/dev/fd/3`, counts as a device.
bool isStream(const fs::path &path) {
  std::error_code missing;
  return isStandardOutput(path) || fs::is_other(path, missing) ||
         startsWithAny(path.native(), {"/dev/stderr", "/dev/fd/", "/proc/self/fd/"});
}

DiskFull noSpaceIn(const fs::path &folder) {
  return DiskFull(concat("There is no space left in TMPDIR, '", folder.string(),
                         "': the disk is full. Free some space, or set TMPDIR to another disk."));
}

struct TempFolders {
  std::mutex mutex;
  std::set<fs::path> paths;
};
/// Never destroyed, since static objects hold folders too.
TempFolders &tempFolders() {
  static auto &all = *new TempFolders;
  return all;
}

UserError cannotWrite(const fs::path &path, int code) {
  const char *move = code == ENOSPC || code == EDQUOT ? "Free some space, or choose another disk."
                                                      : "Choose a folder that exists and can be written.";
  return UserError(concat("Cannot write '", path.string(), "': ", std::strerror(code), ". ", move));
}

} // namespace

void forEachBlock(const fs::path &path, const std::function<bool(std::string_view)> &take) {
  constexpr size_t blockSize = 1 << 20;
  std::unique_ptr<std::array<char, blockSize>> block =
      std::make_unique_for_overwrite<std::array<char, blockSize>>();
  File file(std::fopen(path.c_str(), "rbe"));
  for (bool more = true; more;) {
    size_t size = file ? std::fread(block->data(), 1, blockSize, file.get()) : 0;
    if (!file || std::ferror(file.get()))
      throw UserError(
          concat("Cannot read '", path.string(), "': ", std::strerror(errno), ". Check the path."));
    more = take({block->data(), size}) && !std::feof(file.get());
  }
}

std::string readFile(const fs::path &path, size_t limit) {
  std::string content;
  std::error_code notRegular;
  if (uintmax_t size = fs::file_size(path, notRegular); !notRegular)
    content.reserve(std::min(size, limit));
  forEachBlock(path, [&](std::string_view block) {
    content += block.substr(0, limit - content.size());
    return content.size() < limit;
  });
  return content;
}

bool isStandardOutput(const fs::path &path) {
  return isOneOf(path.native(), {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"});
}

void requireWritable(const fs::path &path) {
  if (isStream(path))
    return;
  std::error_code missing;
  fs::file_status old = fs::status(path, missing);
  if (fs::is_directory(old))
    throw UserError(concat("Cannot write '", path.string(), "': it is a folder. Give a file's name."));
  // The owner's bit counts for root too, whom the system would let through.
  if (fs::exists(old) &&
      ((old.permissions() & fs::perms::owner_write) == fs::perms::none || access(path.c_str(), W_OK) != 0))
    throw UserError(concat("Cannot write '", path.string(), "': it is read-only. Choose another name."));
  if (fs::path folder = fs::absolute(path).parent_path(); !fs::is_directory(folder, missing))
    throw UserError(concat("Cannot write '", path.string(), "': there is no folder '", folder.string(),
                           "'. Choose a folder that exists."));
}

void writeFile(const fs::path &path, std::string_view content) {
  requireWritable(path);
  std::error_code error;
  if (isStream(path)) {
    if (int code = writeTo(path, content, false, "abe"))
      throw cannotWrite(path, code);
    return;
  }
  fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  fs::path module = target.parent_path() / concat(".lowerscope-", gettid(), ".part");
  int code = writeTo(module, content, true);
  if (fs::file_status old = fs::status(target, error); code == 0 && fs::exists(old))
    fs::permissions(module, old.permissions(), error);
  if (code == 0 && std::rename(module.c_str(), target.c_str()) != 0)
    code = errno;
  if (code != 0) {
    fs::remove(module, error);
    throw cannotWrite(path, code);
  }
}

static fs::path tempPattern() {
  const char *chosen = std::getenv("TMPDIR");
  return fs::absolute(fs::path(chosen && *chosen ? chosen : "/tmp") /
                      concat("lowerscope-", getpid(), "-XXXXXX"));
}

std::string withoutTempFolders(std::string_view text) {
  std::string pattern = tempPattern(), stem = pattern.substr(0, pattern.rfind('-') + 1), out;
  for (size_t at; (at = text.find(stem)) != npos;) {
    bool isOurs = text.substr(std::min(at + pattern.size(), text.size())).starts_with('/');
    out += text.substr(0, isOurs ? at : at + 1);
    text.remove_prefix(at + (isOurs ? pattern.size() + 1 : 1));
  }
  return out.append(text);
}

TempFolder::TempFolder() {
  fs::path parent = tempPattern().parent_path();
  std::string pattern = tempPattern();
  bool isMade = mkdtemp(pattern.data()) != nullptr;
  if (!isMade && errno == ENOSPC)
    throw noSpaceIn(parent);
  if (!isMade)
    throw UserError(concat("Cannot make a working folder in '", parent.string(), "': ", std::strerror(errno),
                           ". Set TMPDIR to a folder that can be written."));
  folder = pattern;
  std::scoped_lock lock(tempFolders().mutex);
  tempFolders().paths.insert(folder);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  std::scoped_lock lock(tempFolders().mutex);
  tempFolders().paths.erase(folder);
}

void TempFolder::removeAll() {
  std::scoped_lock lock(tempFolders().mutex);
  std::error_code ignored;
  for (const fs::path &path : tempFolders().paths)
    fs::remove_all(path, ignored);
}

void TempFolder::requireSpace(size_t bytes) const {
  std::error_code unknown;
  if (fs::space_info space = fs::space(folder, unknown);
      !unknown && space.capacity > 0 && (geteuid() == 0 ? space.free : space.available) < bytes)
    throw noSpaceIn(folder.parent_path());
}

std::string TempFolder::add(std::string_view name, std::string_view content) const {
  fs::path file = folder / name;
  int code = writeTo(file, content, false);
  if (code == ENOSPC || code == EDQUOT)
    throw noSpaceIn(folder.parent_path());
  if (code != 0)
    throw cannotWrite(file, code);
  return file;
}

std::string readText(const std::filesystem::path &path) {
  std::string content = readFile(path);
  std::string_view text = content;
  consume(text, byteOrderMark);
  return replaceAll(text, "\r\n", "\n");
}

} // namespace lowerscope
