// Reads and prints textual pass pipelines. Options are kept exactly as they were written.
#pragma once

#include "core/dialects/builtin/Names.h"
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// The ops that a pass is nested under, outermost first, without the top module.
using Anchor = std::vector<std::string>;

inline constexpr std::string_view usualTopOp = builtin::moduleOp;

struct PlannedPass {
  std::string name;
  std::string options; ///< Without the braces.
  Anchor anchor;
  int stage = 0;
  bool operator==(const PlannedPass &) const = default;
};

/// The passes of a textual pipeline in order, whether or not it has the wrapper. Throws UserError.
std::vector<PlannedPass> listPasses(std::string_view pipeline, std::string_view topOp = usualTopOp);
/// The op that all of the pipeline is nested under, if there is one. Throws UserError.
std::optional<std::string> wrapperOf(std::string_view pipeline);

/// The same for what `--dump-pass-pipeline` printed. That only adds detail, so where it does not parse
/// back there are no passes, and no error.
std::vector<PlannedPass> listPrintedPasses(std::string_view printed);

/// The pipeline with its `builtin.module(...)` wrapper, or without. MLIR 16 and later need it;
/// given it, MLIR 15 silently runs nothing. Throws UserError.
std::string spellPipeline(std::string_view pipeline, bool wrapped);

/// The value of one of a pass's options, without braces and quotes. It is `true` for a bare name.
std::optional<std::string> optionValue(std::string_view options, std::string_view name);

/// The options that a pass has in a pipeline which is among its parent's options. Empty unless that is clear.
std::string optionsOfChild(std::string_view parentOptions, std::string_view pass);

/// The reverse of `listPasses`, with the wrapper. Neighbours share their nesting.
std::string pipelineOf(const std::vector<PlannedPass> &passes, std::string_view topOp = usualTopOp);

} // namespace lowerscope
