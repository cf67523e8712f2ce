// Reads an input file without its weights, so that a model of gigabytes costs little memory.
#pragma once

#include "core/source/Directives.h"
#include "core/trace/Trace.h"

namespace lowerscope {

inline constexpr std::string_view bytecodeMagic = "ML\xEFR";

struct InputFile {
  /// Line for line, without a byte-order mark, carriage returns, its resources and the data
  /// of huge hexadecimal constants. Of one chunk, the lines before it are blank. Null for bytecode.
  IrTextPtr source;
  std::optional<Stage> embeddedPipeline;
  /// Weights were left out of `source`, and must be kept out of every dump.
  bool isHeavy = false;
  /// The tool must be given a copy: MLIR's parser refuses a byte-order mark and takes no chunk
  /// number, and MLIR 15 and 16 run an embedded pipeline whether or not they are asked to.
  bool needsCopy = false;
  /// A tool is likely to print `source` as it prints the file, with large constants elided.
  bool sourceStandsIn = false;
  uint64_t resourcesHash = 1, constantsHash = 1;

  /// A hash of the file's weights that a print of it lacks. 0 for bytecode.
  uint64_t hashOfWhatIsMissing(const IrText &printed) const;
};

/// Memory does not grow with the weights. Throws UserError for a file that is missing, empty, or
/// neither UTF-8 text nor bytecode, and where the recipe splits it but picks no chunk.
InputFile readInputFile(const Recipe &recipe);

/// Writes the text that the tool is to read: the whole file or its chunk, with all its weights and
/// without an embedded pipeline.
void copyInput(const Recipe &recipe, const InputFile &file, const std::string &destination);

/// A trace whose only step is the file as written. No tool is asked. Throws UserError.
Trace traceOfFile(const Recipe &recipe);
/// The same with a second file as step 1, to be compared with the first.
Trace traceOfFiles(Recipe first, Recipe second);

/// The parts of a bytecode file that may hold its names, each ended by a zero.
std::string stringsOfBytecode(const Recipe &recipe);
/// Enough of the input's dialects to choose a preset, for bytecode too.
OpCounts countInputOps(const Recipe &recipe, const InputFile &file);

} // namespace lowerscope
