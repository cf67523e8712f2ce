// Runs `llvm-tblgen` on `.td` files, for the docs and the traits of their ops. TableGen only reads, so this
// is safe on anyone's files.
#pragma once

#include "core/docs/Reference.h"
#include "core/opinfo/TableGenImport.h"
#include "core/source/ModelSource.h"

namespace lowerscope {

struct TableGenRequest {
  std::vector<std::filesystem::path> files;
  /// Searched first. Then come each file's own folder, the `include` folders around it, and the installed
  /// MLIR's.
  SourceRoots includes;
  std::string source; ///< For the docs. Empty for the name of each file.
};

struct TableGenRecords {
  Reference reference;
  ImportedDialects dialects;
  std::vector<std::string> problems; ///< One for each file that TableGen refuses, which then adds nothing.
};

/// Throws UserError if there is no `llvm-tblgen`.
TableGenRecords runTableGen(const TableGenRequest &request, const std::stop_token &stop);

/// The `.td` files under the roots that no other there includes. Between them they bring in all records. One
/// is left out unless `isWanted` takes its text, or that of a file which it includes; a null one takes all.
std::vector<std::filesystem::path>
outermostFiles(const SourceRoots &roots,
               const std::function<bool(const std::filesystem::path &, std::string_view text)> &isWanted,
               const std::stop_token &stop);

/// Of the MLIR that Lowerscope was built with. It may not be there.
std::filesystem::path installedMlirIncludes();

} // namespace lowerscope
