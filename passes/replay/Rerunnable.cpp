#include "passes/replay/Rerunnable.h"

#include "core/compilers/Compilers.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

namespace lowerscope {

Recipe recipeToRerun(const Trace &trace) {
  if (!trace.source)
    throw UserError("Dumps do not say how they were made, so they cannot be run again. Open the input, or "
                    "paste the command.");
  Recipe recipe = trace.recipe;
  if (std::error_code unreadable; std::filesystem::is_regular_file(recipe.input, unreadable)) {
    try {
      if (IrTextPtr now = readInputFile(recipe).source; !now || now->text == trace.source->text)
        return recipe;
    } catch (const UserError &) {
      recipe.spool = nullptr; // Whatever has that name here is not the input.
    }
  }
  return recipeOfText(trace.source->text, recipe.stages, recipe.input);
}

void requireRerunnable(const Trace &trace, int step, std::string_view why) {
  if (trace.isComparison)
    throw UserError(concat(why, ", and this is a comparison of two runs. Go back to the run first."));
  for (const CompilerInfo &compiler :
       trace.recipe.stages[0].tool.empty() ? std::span(compilers()) : std::span<const CompilerInfo>())
    if (!compiler.tools.empty() && std::ranges::any_of(compiler.dialects, [&](const std::string &dialect) {
          return trace.steps[trace.steps[0].isMissing && trace.steps.size() > 1].counts.byDialect.contains(
              dialect);
        }))
      throw UserError(concat(why, ", and for these dumps that takes ", compiler.tools[0],
                             ". Name it with --tool, or in the window. Steps, diffs, history, search and "
                             "pictures need no tool."));
  if (!trace.isTrusted)
    throw UserError(
        trace.recipe.stages[0].tool.empty()
            ? concat(why, ", and dumps do not name their tool. Name it with --tool, or in the window.")
            : concat(why,
                     ", and this trace was recorded elsewhere. To allow its command, add --trust; to use "
                     "your own tool, --tool. The command is: ",
                     spellCommand(trace.recipe)));
  if (step > 0 && trace.steps[trace.steps[step].before].isMissing)
    throw UserError(
        "The log lacks the IR before this step. Run the compiler with --mlir-print-ir-before-all too.");
}

} // namespace lowerscope
