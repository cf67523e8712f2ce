// Takes dumps from the folder that a running tool writes. It says so when the folder has lost one.
#pragma once

#include "core/trace/Outline.h"

#include <deque>
#include <filesystem>
#include <map>

namespace lowerscope {

/// The files of `--mlir-print-ir-tree-dir`, taken one by one while the tool writes them. Names order
/// the dumps of one op only, and can collide, so the caller says which dump it expects next.
class DumpTree {
public:
  explicit DumpTree(std::filesystem::path root) : root(std::move(root)) {}

  struct Taken {
    std::string body;    ///< Empty if the dump is not complete yet.
    bool isLost = false; ///< The tree cannot say what this dump is.
  };
  /// Reads and removes the next dump of the op.
  Taken take(const OpHeading &op, const std::string &pass);

  /// Whether every file was taken.
  bool isExhausted() const;

private:
  struct Folder {
    std::filesystem::path path;
    std::deque<std::string> ready;
    bool isAmbiguous = false;
  };
  void findFolders();

  std::filesystem::path root;
  std::map<std::string, Folder> folders; ///< By name.
};

} // namespace lowerscope
