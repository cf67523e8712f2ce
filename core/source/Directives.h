// Reads what an .mlir file says about how to run it: its chunks, and the pipeline of a reproducer.
#pragma once

#include "core/trace/Recipe.h"

#include <optional>

/// What an .mlir file says about how to run it.
namespace lowerscope {

struct Chunk {
  int firstLine = 1;
  std::string_view text;
  std::string title;   ///< Its first symbol, or empty.
  int firstColumn = 0; ///< How much of its first line belongs to the marker and what is before that.
};

/// The pieces that `--split-input-file` makes. It takes a marker anywhere in the text, also in a longer rule.
std::vector<Chunk> splitIntoChunks(std::string_view text, std::string_view marker);

/// The pipeline and flags that a crash reproducer carries: in its resources, or before MLIR 16 in a comment.
std::optional<Stage> findEmbeddedPipeline(std::string_view text);
void removeEmbeddedPipeline(std::string &text);

} // namespace lowerscope
