#include "core/support/Files.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <unistd.h>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

using File = std::unique_ptr<FILE, decltype([](FILE *file) { std::fclose(file); })>;

/// Returns errno, or 0.
int writeTo(const fs::path &path, std::string_view content, bool durable) {
  File file(std::fopen(path.c_str(), "wbe"));
  bool written = file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
                 std::fflush(file.get()) == 0 && (!durable || fsync(fileno(file.get())) == 0);
  return written ? 0 : errno;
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

void writeFile(const fs::path &path, std::string_view content) {
  std::error_code error;
  if (fs::is_other(path, error)) { // A device or a pipe cannot be replaced, only written.
    if (int code = writeTo(path, content, false))
      throw cannotWrite(path, code);
    return;
  }
  fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  fs::path draft = target.parent_path() / concat(".lowerscope-", gettid(), ".part");
  int code = writeTo(draft, content, true);
  if (fs::file_status old = fs::status(target, error); code == 0 && fs::exists(old))
    fs::permissions(draft, old.permissions(), error);
  if (code == 0 && std::rename(draft.c_str(), target.c_str()) != 0)
    code = errno;
  if (code != 0) {
    fs::remove(draft, error);
    throw cannotWrite(path, code);
  }
}

TempFolder::TempFolder() {
  const char *chosen = std::getenv("TMPDIR");
  fs::path parent = chosen && *chosen ? chosen : "/tmp";
  std::string pattern = fs::absolute(parent / "lowerscope-XXXXXX");
  if (!mkdtemp(pattern.data()))
    throw UserError(concat("Cannot make a working folder in '", parent.string(), "': ", std::strerror(errno),
                           ". Set TMPDIR to a folder that can be written."));
  folder = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

std::string TempFolder::add(std::string_view name, std::string_view content) const {
  fs::path file = folder / name;
  if (int code = writeTo(file, content, false))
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
