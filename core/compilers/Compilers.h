// What is known of each compiler without running it: its tools, the quirks of their flags, and its presets.
// It comes from the compiler files that docs/dialects.md describes, and is safe to ask from any thread.
#pragma once

#include "core/compilers/Presets.h"
#include "core/support/DataFile.h"

namespace lowerscope {

/// Each list of names but `tools` may have patterns.
struct Phase {
  std::string name;
  std::vector<std::string> firstPasses; ///< It starts at the first step that runs one of these.
};

/// A program that compiles source files through MLIR, and can only be asked to dump on its way.
struct Driver {
  std::vector<std::string> names;
  std::string flagPrefix; ///< It stands before each flag for MLIR, or is empty.
  std::string outputFlag = "-o";
  std::vector<std::string> sources; ///< Patterns of the files that it compiles.
  bool printsLocations = true;
  std::vector<std::string> tools; ///< Its compiler's opt tools.
};

struct CompilerInfo {
  std::string name;
  DataOrigin origin = DataOrigin::Bundled;
  int order = 0;                  ///< Presets are tried from the lowest, which takes the highest-level IR.
  std::vector<std::string> tools; ///< Its opt tools, the usual one first.
  std::vector<std::string> toolNames;    ///< Any other program of it that can be recorded.
  std::vector<std::string> offeredTools; ///< The opt tools that the window lists where they are installed.
  std::vector<std::string> consumers;    ///< Programs that only read a result, at the end of a pipe.
  std::vector<std::string> dialects;     ///< Those that only its tools have.
  std::string signaturePipeline; ///< A named pipeline by which a tool of another name is known as its own.
  std::vector<std::string> observingFlags;      ///< They only report on a run.
  std::vector<std::string> printingFlags;       ///< They only shape how the result is printed.
  std::vector<std::string> scriptOps;           ///< Ops of the IR that can run any pass, with options.
  std::vector<std::string> scriptPasses;        ///< The passes that run such ops.
  std::vector<std::string> fusionPasses;        ///< They fuse elementwise ops into their users.
  std::vector<std::string> vectorizationPasses; ///< Ops of a script may be among them.
  std::vector<std::string> targets;    ///< Words for kinds of machine or output, in the names of passes.
  std::vector<std::string> frameworks; ///< Python packages whose files are no part of a model.
  std::vector<std::string> wheels;     ///< Python packages that hold its programs.
  std::map<std::string, std::vector<std::string>> routes; ///< The pipelines and commands that `execute` uses.
  std::vector<Preset> presets;

  std::vector<Phase> phases;                 ///< Of its whole compilation, in order.
  std::vector<std::string> adaptors;         ///< Passes that only run other passes.
  std::vector<std::string> sideCompilations; ///< Passes that run the compiler on another module.
  /// By a pass, those that it runs after it has changed the IR itself, as a pipeline.
  std::map<std::string, std::string> nestedPasses;
  std::vector<std::string> repackingPasses; ///< They give values other shapes on purpose.
  std::vector<Driver> drivers;
  std::vector<std::string> interpreters;   ///< Programs that start Python.
  std::vector<std::string> tileAttributes; ///< They hold an op's tile sizes.
  std::vector<std::string>
      commandFiles; ///< In a folder of its temporary files: the command, and then what may be its input.
  /// By an option of a pass in its crash reproducers, the flag that sets it.
  std::map<std::string, std::string> reproducerFlags;
  std::vector<std::string> readerFlags; ///< Its opt tool needs them to read all that its other programs do.
};

/// The bundled ones and the user's, by `order`.
const std::vector<CompilerInfo> &compilers();
/// Takes these in place of the user's files of that origin. Throws UserError, and then nothing has changed.
void useCompilerFiles(DataOrigin origin, const std::vector<DataFile> &files);

/// One list of every compiler, put together.
std::vector<std::string> allOf(std::vector<std::string> CompilerInfo::*list);
bool isListed(std::string_view name, std::vector<std::string> CompilerInfo::*list);
/// The compiler that has this program beside its opt tools, or null.
const CompilerInfo *compilerOfDriver(const std::string &tool);

/// By a program's name or path. Null for any other program.
const Driver *driverNamed(const std::string &program);

/// Whether a compiler file says that `parent` runs `pass`: on the ops in its own, or else on that itself.
bool runsNested(std::string_view parent, std::string_view pass, bool onInnerOps);
/// The names of all the passes that they say it runs.
std::vector<std::string> listedChildrenOf(std::string_view parent);

/// The route of that name, from the user's settings if they have one. Empty if there is none.
std::vector<std::string> routeNamed(const std::string &name);

} // namespace lowerscope
