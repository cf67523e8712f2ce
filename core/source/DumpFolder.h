// Puts the files of a dump folder into the order in which they were printed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// The numbers in `1_10_canonicalize.mlir`: how many dumps each op had, from the top module down.
std::vector<int64_t> dumpCounters(std::string_view fileName);

/// The dumps of a finished `--mlir-print-ir-tree-dir`, in an order in which they can have been printed.
std::vector<std::filesystem::path> listDumpFolder(const std::filesystem::path &folder);

struct PhaseFile {
  std::string phase;
  std::filesystem::path path;
};

/// The files `NAME.N.PHASE.mlir`, each with the module at the end of a phase, in order. Throws UserError if
/// they are of several programs.
std::vector<PhaseFile> listPhaseFiles(const std::filesystem::path &folder);

} // namespace lowerscope
