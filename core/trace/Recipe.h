#pragma once

#include "core/support/Files.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

inline constexpr std::string_view embeddedTool = "lowerscope-opt";
inline constexpr std::string_view standardInput = "<stdin>";
inline constexpr std::string_view usualSplitMarker = "// -----";

/// One tool with its pipeline and flags.
struct Stage {
  std::string tool{embeddedTool}; ///< Empty for dumps whose tool is not known.
  std::string pipeline;           ///< With or without its wrapper.
  /// The user's other flags, in their order: passes such as `--cse`, plugins, and how to print the result.
  std::vector<std::string> flags;
  bool operator==(const Stage &) const = default;
};

struct Recipe {
  std::string input; ///< As the user named it.
  std::vector<Stage> stages;
  std::string splitMarker; ///< Set by `--split-input-file`.
  int chunk = 0;           ///< Counted from 1; 0 for the whole file.
  /// Holds the content of an input that can be read only once.
  std::shared_ptr<const TempFolder> spool;
  bool hasUnsavedText = false; ///< The spool holds an edited form of the file that `input` names.

  std::string inputPath() const { return spool ? (spool->path() / "input").string() : input; }
  bool operator==(const Recipe &) const = default;
};

/// The recipe with some text in place of its input's content.
inline Recipe withText(Recipe recipe, std::string_view text) {
  recipe.spool = std::make_shared<const TempFolder>();
  recipe.spool->add("input", text);
  return recipe;
}

/// For IR that is in no file, and is to be called `name`.
inline Recipe recipeOfText(std::string_view ir, std::vector<Stage> stages, std::string name = "input.mlir") {
  return withText({.input = std::move(name), .stages = std::move(stages)}, ir);
}

} // namespace lowerscope
