#include "core/source/ToolFlags.h"

#include "core/compilers/Compilers.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string_view flagName(std::string_view word) {
  if (word == "-" || !consume(word, "-"))
    return {};
  consume(word, "-");
  return word.substr(0, word.find('='));
}

std::string_view flagValue(std::string_view word) {
  return contains(word, "=") ? word.substr(word.find('=') + 1) : std::string_view();
}

bool hasFlag(const Stage &stage, std::string_view name) {
  return std::ranges::any_of(stage.flags, [&](const std::string &flag) {
    return flagName(flag) == name && !isOneOf(flagValue(flag), {"false", "False", "FALSE", "0"});
  });
}

bool shapesOutput(std::string_view word) {
  std::string_view name = flagName(word);
  return name != "mlir-print-debug-counter" && isListed(name, &CompilerInfo::printingFlags);
}

bool observesRun(std::string_view word) {
  return isListed(flagName(word), &CompilerInfo::observingFlags);
}

std::string topOpOf(const Stage &stage) {
  return hasFlag(stage, "no-implicit-module") ? wrapperOf(stage.pipeline).value_or("any")
                                              : std::string(usualTopOp);
}

std::vector<PlannedPass> passesOf(const Stage &stage) {
  return listPasses(stage.pipeline, topOpOf(stage));
}

Stage withPasses(Stage stage, const std::vector<PlannedPass> &passes) {
  std::string topOp = topOpOf(stage);
  stage.pipeline = passes.empty() && isOneOf(topOp, {usualTopOp, "any"}) ? "" : pipelineOf(passes, topOp);
  return stage;
}

} // namespace lowerscope
