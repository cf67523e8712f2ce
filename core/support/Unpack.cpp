#include "core/support/Unpack.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <zlib.h>
#include <zstd.h>

namespace lowerscope {
namespace fs = std::filesystem;
namespace {

using Take = std::function<bool(std::string_view)>;
constexpr size_t blockSize = 1 << 20;

UserError damaged(const fs::path &path, std::string_view why) {
  return UserError(
      concat("'", path.string(), "' is packed, and cannot be unpacked: ", why, ". Fetch it again."));
}

void readGzip(const fs::path &path, const Take &take) {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  std::string block(blockSize, '\0');
  int size = 0;
  while ((size = gzread(file.get(), block.data(), block.size())) > 0 && take({block.data(), size_t(size)}))
    continue;
  if (size < 0)
    throw damaged(path, "its gzip data is damaged");
}

void readZstd(const fs::path &path, const Take &take) {
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string block(blockSize, '\0');
  forEachBlock(path, [&](std::string_view packed) {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    for (bool isFull = false; in.pos < in.size || isFull;) {
      ZSTD_outBuffer out{block.data(), block.size(), 0};
      if (size_t code = ZSTD_decompressStream(context.get(), &out, &in); ZSTD_isError(code))
        throw damaged(path, ZSTD_getErrorName(code));
      if (!take({block.data(), out.pos}))
        return false;
      isFull = out.pos == out.size;
    }
    return true;
  });
}

} // namespace

std::string_view packingOf(const fs::path &path) {
  std::string start = readFile(path, 8);
  for (auto [magic, name] : {std::pair("\x1F\x8B", "gzip"),
                             {"\x28\xB5\x2F\xFD", "zstd"},
                             {"\xFD\x37zXZ", "xz"},
                             {"BZh9", "bzip2"},
                             {"PK\x03\x04", "zip"}})
    if (start.starts_with(magic))
      return name;
  return {};
}

void forEachUnpackedBlock(const fs::path &path, const Take &take) {
  std::string_view packing = packingOf(path);
  if (!isOneOf(packing, {"", "gzip", "zstd"}))
    throw UserError(concat("'", path.string(), "' is packed with ", packing,
                           ". Lowerscope reads logs in gzip and zstd only: unpack it first."));
  (packing.empty() ? forEachBlock : packing == "gzip" ? readGzip : readZstd)(path, take);
}

} // namespace lowerscope
