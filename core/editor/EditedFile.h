// Loads and saves a text file for the editor. What the user did not change is written back byte for byte.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace lowerscope {

/// A text file that is being edited. Its byte-order mark and line endings are put back when it is saved.
struct EditedFile {
  std::string text;
  bool hasMark = false, hasCarriageReturns = false;
  std::set<std::string, std::less<>> oddLines; ///< They end otherwise than most.

  /// Throws UserError for bytecode, and for what is beyond the editor's limits. `name` is for messages.
  static EditedFile read(const std::filesystem::path &path, std::string_view name);
  /// The same for text that is in no file.
  static EditedFile of(std::string_view bytes, std::string_view name);

  std::string bytes() const;
};

} // namespace lowerscope
