// Reads a tool's `--help-hidden`, which is how Lowerscope learns what that very binary can do.
#pragma once

#include "core/docs/Reference.h"

#include <set>

namespace lowerscope {

/// What an opt tool's `--help-hidden` says that it has.
struct HelpText {
  using Names = std::set<std::string, std::less<>>;

  Names flags;        ///< Without their dashes.
  Names valueFlags;   ///< Those that need a value, and so take the next word for one.
  Names writingFlags; ///< Those whose value is a file or folder that the tool writes.
  Names dialects;
  Docs passes; ///< With the named pipelines.
};

/// `source` goes into each doc.
HelpText readHelp(std::string_view help, const std::string &source);

} // namespace lowerscope
