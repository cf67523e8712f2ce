// Holds a pipeline while it is being edited, and finds the word that is being typed in one.
#pragma once

#include "core/trace/Pipeline.h"

namespace lowerscope {

/// A pipeline as it is edited: flat, and with passes that are switched off.
struct PassList {
  struct Entry {
    PlannedPass pass;
    bool isOn = true;
  };

  std::vector<Entry> entries;

  /// Takes these as the passes that are on. One that is off stays beside its neighbour, or goes with it.
  void follow(const std::vector<PlannedPass> &passes);
  /// The passes that are on, without the wrapper where that means the same.
  std::string text() const;
};

/// What is being typed at the end of some pipeline text.
struct PipelineWord {
  size_t start = 0;   ///< It runs from here to the end.
  std::string pass;   ///< Whose options it is among. Empty where a pass is due.
  std::string option; ///< Whose value it is. Empty where an option's name is due.
};

PipelineWord lastWordOf(std::string_view pipeline);

/// `options` without those that `defaults` has too.
std::string withoutDefaults(std::string_view options, std::string_view defaults);

} // namespace lowerscope
