// Defines presets and examples, and the file in which a user saves their own. That file is a released format.
#pragma once

#include "core/support/DataFile.h"
#include "core/trace/Trace.h"

namespace lowerscope {

struct Preset {
  std::string name;
  std::string title;
  Stage stage;
  std::vector<std::string> dialects; ///< An input with an op of one of these is suited to it.
  std::vector<std::string> marks;    ///< And so is one whose text has one of these.
  DataOrigin origin = DataOrigin::Settings;
};

/// A bundled input for the embedded tool.
struct Example {
  std::string name; ///< Of its file, without the ending.
  std::string title, summary;
  std::string pipeline; ///< Empty where the suggested preset is meant.
};

/// Throws UserError.
std::vector<Example> parseExamples(std::string_view json);

/// What a user has saved: presets, and tools for the window's list.
struct UserConfig {
  std::vector<Preset> presets;
  std::vector<std::string> tools;
};

/// Throws UserError.
UserConfig parseUserConfig(std::string_view json);
std::string printUserConfig(const UserConfig &config);

} // namespace lowerscope
