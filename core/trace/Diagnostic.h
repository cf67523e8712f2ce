// Reads a compiler's diagnostics, with their places and notes.
#pragma once

#include "core/ir/Location.h"

#include <optional>

namespace lowerscope {

enum class Severity { Error, Warning, Remark, Note };

/// One message of a compiler, with its notes.
struct Diagnostic {
  Severity severity = Severity::Error;
  SourcePoint where;
  std::string message; ///< The words on its first line.
  std::string text;    ///< All of it, as printed.
  int step = -1;       ///< The step during which it was printed, if any.

  std::string symbol; ///< Of the op that the pass was running on, or empty.
  int order = 0;      ///< Among those of its stage, as they were printed.

  /// A location that has no file, such as `"Reshape_7"`. The compiler prints it in front of the message.
  std::string namedLocation() const;
  /// The op in the "see current operation" note, in generic form. Empty without such a note.
  std::string currentOperation() const;
};

/// Reads `file:1:2: error: words`. Nothing for any other line.
std::optional<Diagnostic> parseDiagnosticLine(std::string_view line);

} // namespace lowerscope
