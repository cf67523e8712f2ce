// Finds the files that are installed with the program, wherever that was installed.
#pragma once

#include <filesystem>

namespace lowerscope {

inline std::filesystem::path bundledFile(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/lowerscope" /
         name;
}

} // namespace lowerscope
