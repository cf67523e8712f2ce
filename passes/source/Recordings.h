// Opens recordings that were made elsewhere. Nothing that one names is run until the user has allowed it.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// Whether the user has allowed the command of a recording that was made elsewhere to run.
struct Trust {
  bool given = false; ///< For the command that the recording names.
  std::string
      tool; ///< In place of its first tool. That vouches for this tool, and for nothing else that it names.
};

/// Opens a saved trace, a dump log or a dump folder. Without trust, nothing is ever run for it.
/// Throws UserError.
Analysis openRecording(const Recipe &source, const Trust &trust, const std::stop_token &stop);

/// A recording that is open, once the user has allowed it to run. Dumps are replayed from then on. Throws
/// UserError.
Analysis withTrust(const Analysis &opened, const Trust &trust, const std::stop_token &stop);

/// Replaces the first stage's tool, in every stage that uses it.
void replaceTool(Recipe &recipe, const std::string &tool);

} // namespace lowerscope
