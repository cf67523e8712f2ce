#pragma once

#include "core/trace/Recipe.h"

#include <optional>

/// What an .mlir file says about how to run it.
namespace lowerscope {

struct RunLine {
  int line = 0;
  std::string command; ///< With continuations joined and `%s` filled in.
};

std::vector<RunLine> findRunLines(std::string_view text, const std::string &path);

struct Chunk {
  int firstLine = 1;
  std::string_view text;
  std::string title; ///< Its first symbol, or empty.
};

/// The pieces between marker lines, as `--split-input-file` sees them.
std::vector<Chunk> splitIntoChunks(std::string_view text, std::string_view marker);

/// The pipeline and flags that a crash reproducer carries: in its resources, or before MLIR 16 in a comment.
std::optional<Stage> findEmbeddedPipeline(std::string_view text);
void removeEmbeddedPipeline(std::string &text);

} // namespace lowerscope
