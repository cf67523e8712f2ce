#include "core/source/CommandLine.h"

#include "core/source/ShellWords.h"
#include "core/support/Error.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

#include <algorithm>
#include <filesystem>

namespace lowerscope {
namespace {

using Names = std::initializer_list<std::string_view>;

bool startsWithAny(std::string_view text, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool isAny(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

/// Flags that would print over the recording, or write files that the user did not ask Lowerscope for.
bool disturbsRecording(std::string_view name) {
  return startsWithAny(name, {"mlir-print-ir-", "print-ir-after", "print-ir-before", "print-ir-module",
                              "mlir-timing", "mlir-pass-statistics", "mlir-pass-pipeline-", "debug-only",
                              "mlir-print-op-on-diagnostic", "mlir-print-stacktrace", "mlir-diagnostic-",
                              "iree-hal-dump-", "dump-compilation-phases"}) ||
         isAny(name, {"o", "debug", "dump-pass-pipeline", "mlir-disable-threading", "verify-diagnostics",
                      "run-reproducer", "log-actions-to", "mlir-generate-reproducer", "mlir-output-format",
                      "mlir-disable-diagnostic-notes", "mlir-print-skip-regions", "output-split-marker",
                      "verify-roundtrip"});
}

/// Flags whose value may be the next word. Others keep theirs by staying in their place.
bool takesNextWord(std::string_view name) {
  return isAny(name, {"o", "p", "pass-pipeline", "mlir-print-ir-after", "mlir-print-ir-before",
                      "mlir-print-ir-tree-dir", "debug-only", "log-actions-to",
                      "mlir-pass-pipeline-crash-reproducer", "mlir-generate-reproducer",
                      "mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger",
                      "mlir-print-elementsattrs-with-hex-if-larger", "load-pass-plugin",
                      "load-dialect-plugin", "irdl-file"});
}

/// Programs that only look at or use the result.
bool consumesResult(const std::string &program) {
  std::string name = std::filesystem::path(program).filename();
  return startsWithAny(name, {"FileCheck", "filecheck", "mlir-runner", "mlir-cpu-runner", "mlir-translate",
                              "iree-run-", "iree-check-", "iree-benchmark-", "llc", "lli"}) ||
         isAny(name, {"count", "grep", "head", "tail", "less", "more", "wc", "tee", "cat", "diff", "sed"});
}

/// Appends the stage, and returns the file that it names, if any.
std::string addStage(Recipe &recipe, std::span<const std::string> words) {
  if (words[0] == "not") // lit's way to expect a failure.
    words =
        words.subspan(std::min<size_t>(words.size() > 1 && words[1] == "--crash" ? 2 : 1, words.size() - 1));
  if (contains(words[0], "=") || words[0].starts_with('-'))
    throw UserError(concat("A command starts with its tool, and '", words[0],
                           "' is not one. Set variables before starting Lowerscope."));
  Stage stage{.tool = words[0]};
  std::vector<size_t> positional;
  for (size_t i = 1; i < words.size(); ++i) {
    std::string word = words[i];
    std::string name(flagName(word));
    if (!name.empty() && !contains(word, "=") && takesNextWord(name)) {
      if (++i == words.size())
        throw UserError(concat("The flag ", word, " needs a value."));
      word += '=' + words[i];
    }
    std::string value = contains(word, "=") ? word.substr(word.find('=') + 1) : "";
    if (name.empty())
      positional.push_back(stage.flags.size());
    if (name == "pass-pipeline" || name == "p")
      stage.pipeline = value;
    else if (name == "split-input-file")
      recipe.splitMarker =
          recipe.stages.empty() ? value.empty() ? std::string(usualSplitMarker) : value : recipe.splitMarker;
    else if (!disturbsRecording(name))
      stage.flags.push_back(std::move(word));
  }
  // A word after a flag may be that flag's value, so one that looks like IR goes first.
  auto likelihood = [&](size_t at) {
    const std::string &word = stage.flags[at];
    bool mayBeValue = at > 0 && !flagName(stage.flags[at - 1]).empty() && !contains(stage.flags[at - 1], "=");
    return 2 * (word.ends_with(".mlir") || word.ends_with(".mlirbc") || word == "-") + !mayBeValue;
  };
  std::string input;
  if (auto best = std::ranges::max_element(positional, {}, likelihood);
      best != positional.end() && (recipe.stages.empty() || likelihood(*best) > 0)) {
    input = stage.flags[*best];
    stage.flags.erase(stage.flags.begin() + *best);
  }
  recipe.stages.push_back(std::move(stage));
  return input;
}

} // namespace

std::string_view flagName(std::string_view word) {
  if (word == "-" || !consume(word, "-"))
    return {};
  consume(word, "-");
  return word.substr(0, word.find('='));
}

bool shapesOutput(std::string_view word) {
  std::string_view name = flagName(word);
  return name != "mlir-print-debug-counter" &&
         startsWithAny(name, {"mlir-print-", "mlir-elide-", "mlir-pretty-debuginfo", "mlir-use-nameloc",
                              "emit-bytecode", "elide-resource-data"});
}

Recipe parseCommand(std::string_view command) {
  std::vector<ShellStage> stages = splitShellWords(command);
  Recipe recipe;
  if (stages.size() > 1 && stages[0].words[0] == "cat" && stages[0].words.size() == 2) {
    stages[1].input = stages[0].words[1];
    stages.erase(stages.begin());
  }
  stages.erase(std::find_if(stages.begin() + 1, stages.end(),
                            [](const ShellStage &stage) {
                              return consumesResult(stage.words[0]) && stage.words[0] != "tee";
                            }),
               stages.end());
  for (const ShellStage &stage : stages) {
    if (stage.words[0] == "tee" && !recipe.stages.empty())
      continue;
    std::string named = addStage(recipe, stage.words);
    if (named.empty() || (named == "-" && !stage.input.empty()))
      named = stage.input;
    if (recipe.stages.size() == 1)
      recipe.input = named;
    else if (!named.empty() && named != "-")
      throw UserError(concat(stage.words[0], " reads '", named,
                             "' and not the stage before it. Remove that file, or the stages before."));
  }
  return recipe;
}

Recipe recipeOfWords(const std::vector<std::string> &words) {
  if (words.empty())
    throw UserError("No command follows '--'. Give one, as in: -- mlir-opt in.mlir --cse");
  Recipe recipe;
  recipe.input = addStage(recipe, words);
  return recipe;
}

std::string spellCommand(const Recipe &recipe) {
  std::vector<std::string> parts;
  for (const Stage &stage : recipe.stages) {
    std::vector<std::string> words{stage.tool};
    if (parts.empty() && !recipe.input.empty())
      words.push_back(recipe.input == standardInput
                          ? "-"
                          : concat(recipe.input.starts_with('-') ? "./" : "", recipe.input));
    if (!recipe.splitMarker.empty())
      words.push_back("--split-input-file" +
                      (recipe.splitMarker == usualSplitMarker ? "" : '=' + recipe.splitMarker));
    words.insert(words.end(), stage.flags.begin(), stage.flags.end());
    if (!stage.pipeline.empty())
      words.push_back("--pass-pipeline=" + stage.pipeline);
    parts.push_back(shellCommand(words));
  }
  return join(parts, " | ");
}

bool looksLikeCommand(std::string_view text) {
  // A pipeline's first word runs into a bracket or a comma. A command's is followed by a flag or a file.
  text = trim(text);
  size_t end = text.find_first_of(" \t\n({,");
  if (text.starts_with('\'') || text.starts_with('"') || text.starts_with("$ "))
    return true;
  return end != npos && isSpace(text[end]) && !text.starts_with('-') &&
         (contains(text, " -") || contains(text, ".mlir") || contains(text, "|"));
}

} // namespace lowerscope
