// Reads compressed logs block by block, without unpacking them to disk.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace lowerscope {

/// "gzip", "zstd", "xz", "bzip2" or "zip", by the file's first bytes. Empty for any other.
std::string_view packingOf(const std::filesystem::path &path);

/// As `forEachBlock`, through gzip or zstd where the file is packed so. One that is cut off gives what it
/// holds. Throws UserError for a damaged one, and for any other packing.
void forEachUnpackedBlock(const std::filesystem::path &path,
                          const std::function<bool(std::string_view)> &take);

} // namespace lowerscope
