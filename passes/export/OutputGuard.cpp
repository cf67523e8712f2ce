#include "passes/export/OutputGuard.h"

#include "core/source/Compilations.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"

namespace lowerscope {
namespace fs = std::filesystem;

void requireNoneOf(const std::string &output, const std::vector<std::string> &taken, std::string_view role) {
  std::error_code missing;
  if (isStandardOutput(output) || fs::is_other(output, missing))
    return;
  for (const std::string &file : taken)
    if (!file.empty() &&
        (fs::equivalent(output, file, missing) || fs::weakly_canonical(fs::absolute(output), missing) ==
                                                      fs::weakly_canonical(fs::absolute(file), missing)))
      throw UserError(concat("'", output, "' is ", role, ". Choose another name."));
}

void requireFreeToWrite(const Trace &trace, const std::string &output) {
  requireWritable(output);
  std::error_code missing;
  std::vector<std::string> inputs{trace.recipe.input, trace.openedFrom}, others = trace.recipe.responseFiles;
  if (fs::is_directory(trace.openedFrom, missing))
    for (const fs::directory_entry &dump : fs::recursive_directory_iterator(trace.openedFrom, missing))
      if (dump.path().extension() == ".mlir")
        inputs.push_back(dump.path());
  if (trace.recipe.compilations)
    std::ranges::copy(trace.recipe.compilations->files, std::back_inserter(inputs));
  requireNoneOf(output, inputs, "the input, which Lowerscope never changes");
  for (const Stage &stage : trace.recipe.stages) {
    others.push_back(findProgram(stage.tool));
    std::vector<std::string> words = stage.flags;
    std::erase_if(words, observesRun);
    words.insert(words.end(), stage.environment.begin(), stage.environment.end());
    words.push_back(stage.pipeline);
    for (const std::string &word : words)
      for (std::string_view separators : {"=,{}\"'", "=,{}\"' :"})
        for (std::string_view part : splitAtAny(word, separators))
          if (fs::is_regular_file(part, missing))
            others.emplace_back(part);
          else if (fs::is_directory(part, missing) &&
                   fs::exists(output, missing)) // It may read any file there.
            others.push_back(fs::path(part) / fs::path(output).filename());
  }
  requireNoneOf(output, others, "a file that the command uses");
}

} // namespace lowerscope
