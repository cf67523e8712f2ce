#include "test/support/Compilers.h"

#include "passes/replay/ToolReplayer.h"

namespace lowerscope {

Analysis recordRecipe(const Recipe &recipe, const RecordOptions &options) {
  return {std::make_shared<const Trace>(record(recipe, options, {})), toolReplayer()};
}

Analysis recordFile(const std::string &input, const std::string &tool, const std::string &pipeline,
                    const RecordOptions &options) {
  return recordRecipe({.input = input, .stages = {{.tool = tool, .pipeline = pipeline}}}, options);
}

std::string plainOutput(const Recipe &recipe) {
  std::string input = recipe.input, output;
  for (const Stage &stage : recipe.stages) {
    ToolPtr tool = probeTool(stage.tool, {});
    output =
        runToEnd(tool->command(input, stage, {"--pass-pipeline=" + tool->spell(stage.pipeline)}), {}).output;
    input = fileWith(output);
  }
  LocationPool locations;
  return normalizePrinted(output, locations).text;
}

} // namespace lowerscope
