#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

inline constexpr std::string_view embeddedTool = "lowerscope-opt";

/// One tool with its pipeline and flags.
struct Stage {
  std::string tool{embeddedTool};
  std::string pipeline; ///< With or without its wrapper.
  /// The user's other flags, such as plugins. Every run of the tool gets them.
  std::vector<std::string> flags;
  bool operator==(const Stage &) const = default;
};

struct Recipe {
  std::string input;
  std::vector<Stage> stages;
  bool operator==(const Recipe &) const = default;
};

} // namespace lowerscope
