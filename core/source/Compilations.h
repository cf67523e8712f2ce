// Holds what a program compiled, or what a log shows to have been compiled. Each compilation is one run.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

struct Compilation {
  std::string title;
  Ending ending = Ending::Finished; ///< As it ended there. Running where that was never told.
  std::string file;                 ///< Its input; or, if it `isDumped`, a log.
  bool isDumped = false;
  int part = 0;    ///< Its place among the compilations of that log, from 1. 0 for all of it.
  size_t size = 0; ///< Of its input, in bytes.
  /// What does the same to its input. Of dumps, they only name the tool that could run their passes again.
  std::vector<Stage> stages;
  std::string splitMarker;
  std::string refusal;               ///< Why its passes cannot be run again, or empty.
  std::vector<std::string> examples; ///< The inputs that its model was exported with, as .npy files.
  std::string python;                ///< The interpreter that it ran in, or empty.

  /// As the JSON names it.
  std::string_view outcome() const;
  /// A frontend only made the module.
  bool isOnlyInput() const;
};

struct Compilations {
  std::vector<Compilation> all;
  Stage program{.tool = ""};               ///< Its tool is empty for a log.
  int exitStatus = 0;                      ///< As a shell would give it.
  std::string endingDetail;                ///< That in words.
  std::string output;                      ///< Of the program, without dumps.
  std::vector<std::string> files, leftOut; ///< The files that the program is made of.
  std::shared_ptr<const TempFolder> folder;

  /// The place in `all` for a run's number. For 0 it is the first that failed, or else the largest that ran
  /// passes. Throws UserError.
  int choose(int run) const;
};

/// Null unless the recipe is one that a program's compilation gave.
const Compilation *compilationOf(const Recipe &recipe);
/// Whether it is one, with the stages that it was caught with.
bool isAsCaught(const Recipe &recipe);
/// What runs the program of such a recipe again.
Recipe programOf(const Recipe &recipe);

/// What Lowerscope's hook left in its folder, in the order in which it was compiled.
void readCaught(const std::filesystem::path &folder, Compilations &into);

} // namespace lowerscope
