// Defines what is run: an input, and the tools with their pipelines and flags.
#pragma once

#include "core/support/Files.h"

#include <memory>
#include <string>
#include <string_view>
#include <tuple>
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
  /// `NAME=value` sets a variable for the tool, and a bare `NAME` removes one.
  std::vector<std::string> environment;

  /// The same tool in the same environment, asked for something else.
  Stage with(std::string otherPipeline, std::vector<std::string> otherFlags) const {
    return {.tool = tool,
            .pipeline = std::move(otherPipeline),
            .flags = std::move(otherFlags),
            .environment = environment};
  }
  bool operator==(const Stage &) const = default;
};

struct Compilations;

struct Recipe {
  std::string input; ///< As the user named it.
  std::vector<Stage> stages;
  std::string splitMarker; ///< Set by `--split-input-file`.
  int chunk = 0;           ///< Counted from 1; 0 for the whole file.
  /// Holds the content of an input that can be read only once.
  std::shared_ptr<const TempFolder> spool;
  bool hasUnsavedText = false; ///< The spool holds an edited form of the file that `input` names.

  /// How the command was written is no part of what it runs, so these three are not compared.
  bool isCommand = false;
  bool hasOtherTool = false;        ///< Than the command names, so the command's wrapper need not suit it.
  std::vector<std::string> leftOut; ///< Its parts that are not run, such as `-o out.mlir`.
  std::vector<std::string> responseFiles;
  /// Its one stage is a script or a driver, with the arguments as flags. What that compiles is yet to be
  /// caught.
  bool isProgram = false;
  /// Where the source is a program, or a log of several compilations: all of them, and the one that was asked
  /// for, from 1. 0 leaves the choice open.
  std::shared_ptr<const Compilations> compilations;
  int run = 0;
  /// Why no installed tool can read the input, which is then shown as it is written. Otherwise empty.
  std::string missingTool;

  std::string inputPath() const { return spool ? (spool->path() / "input").string() : input; }
  bool operator==(const Recipe &other) const {
    return std::tie(input, stages, splitMarker, chunk, spool, hasUnsavedText, run) ==
           std::tie(other.input, other.stages, other.splitMarker, other.chunk, other.spool,
                    other.hasUnsavedText, other.run);
  }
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
