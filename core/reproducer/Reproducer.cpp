#include "core/reproducer/Reproducer.h"

#include "core/source/CommandLine.h"
#include "core/support/Paths.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

#include <filesystem>

namespace lowerscope {
namespace {

using Words = std::vector<std::string>;

std::string piped(const std::vector<Words> &commands) {
  return join(commands | std::views::transform(shellCommand), " | ");
}

std::vector<Words> wordsOf(const Reproducer &reproducer, std::string_view file, bool isPortable) {
  std::vector<Words> commands;
  for (const Stage &stage : reproducer.stages) {
    Words &words = commands.emplace_back(
        Words{isPortable ? std::filesystem::path(stage.tool).filename().string() : stage.tool});
    words.insert(words.end(), stage.flags.begin(), stage.flags.end());
    if (!stage.pipeline.empty())
      words.push_back("--pass-pipeline=" + replaceAll(stage.pipeline, "\n", " "));
    Words launcher = environmentWords(stage.environment);
    words.insert(words.begin(), launcher.begin(), launcher.end());
    if (isPortable)
      std::ranges::transform(words, words.begin(), withoutPaths);
  }
  std::string input = asArgument(file);
  if (!reproducer.executes) {
    commands[0].insert(commands[0].begin() + 1 + environmentWords(reproducer.stages[0].environment).size(),
                       input);
    return commands;
  }
  if (commands.size() > 1 || !reproducer.stages[0].flags.empty() || !reproducer.stages[0].environment.empty())
    return {{"lowerscope", "execute", input, "--command", piped(commands)}};
  Words words{"lowerscope", "execute", input, "--tool"};
  words.insert(words.end(), commands[0].begin(), commands[0].end());
  return {words};
}

} // namespace

std::string reproducerCommand(const Reproducer &reproducer, std::string_view fileName) {
  return piped(wordsOf(reproducer, fileName, false));
}

std::string portableCommand(const Reproducer &reproducer, std::string_view fileName) {
  return piped(wordsOf(reproducer, fileName, true));
}

std::string describeTools(const Reproducer &reproducer) {
  std::vector<std::string> tools;
  tools.reserve(reproducer.versions.size());
  for (size_t i = 0; i < reproducer.versions.size(); ++i)
    tools.push_back(concat(std::filesystem::path(reproducer.stages[i].tool).filename().string(), " (",
                           reproducer.versions[i], ')'));
  return join(tools, " and ");
}

std::string commented(std::string_view text, std::string_view marker) {
  std::string out, lines = replaceAll(text, "\r", "\n");
  for (std::string_view line : splitLines(lines))
    out += concat(marker, line.empty() ? "" : " ", line, '\n');
  return out;
}

std::string describeVerification(const Reproducer &reproducer) {
  if (!reproducer.verified)
    return reproducer.wasRun ? "Not verified: it was re-run, and did not do what the recording did."
                             : "Not verified: it was not run to its end.";
  return (reproducer.expected.empty() ? "Verified: it was re-run, and gave the recorded IR."
                                      : "Verified: it was re-run, and failed in the same way.") +
         describeKept(reproducer.kept);
}

std::string describeKept(const Kept &kept) {
  std::vector<std::string_view> held;
  for (auto [isKept, what] : {std::pair(kept.weights, "real weights"),
                              {kept.paths, "absolute paths"},
                              {kept.variables, "environment variables"}})
    if (isKept)
      held.emplace_back(what);
  return held.empty() ? ""
                      : concat(" It holds ", join(held, " and "),
                               ", since it does not reproduce without them: look before you share it.");
}

void Reproducer::keep(const Kept &ofIr) {
  kept = ofIr;
  kept.variables = std::ranges::any_of(stages, [](const Stage &stage) { return !stage.environment.empty(); });
}

std::string describeReproducer(const Reproducer &reproducer, std::string_view command) {
  return concat("Reproducer for ", reproducer.pass, ", with ", describeTools(reproducer), ".\n",
                reproducer.note, reproducer.note.empty() ? "" : "\n",
                command.empty() ? "" : concat("\n  ", command, "\n\n"),
                reproducer.expected.empty()
                    ? ""
                    : concat("Result: ", shorten(withoutSecrets(reproducer.expected), 600), '\n'),
                describeVerification(reproducer));
}

std::string reproducerText(const Reproducer &reproducer, std::string_view fileName) {
  std::string text =
      concat(commented(describeReproducer(reproducer, portableCommand(reproducer, fileName)), "//"), '\n',
             reproducer.ir);
  if (reproducer.embedsPipeline) {
    std::string quoted = replaceAll(
        replaceAll(replaceAll(withoutPaths(reproducer.stages[0].pipeline), "\\", "\\\\"), "\"", "\\\""), "\n",
        " ");
    text += concat("\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"", quoted,
                   "\",\n      disable_threading: true,\n      verify_each: true\n    }\n  }\n#-}\n");
  }
  return text;
}

std::string shellScript(const Reproducer &reproducer) {
  std::string end = "END_OF_IR";
  while (contains(reproducer.ir, end))
    end += '_';
  std::string script =
      concat("#!/bin/sh\n", commented(describeReproducer(reproducer, ""), "#"),
             "set -eu\nfolder=$(mktemp -d)\ntrap 'rm -rf \"$folder\"' EXIT\n\ncat >\"$folder/0.mlir\" <<'",
             end, "'\n", trim(reproducer.ir), '\n', end, "\n\n");
  // Through files, since a pipe would hide the status of every stage but the last.
  constexpr std::string_view placeholder = "INPUT_FILE";
  std::vector<Words> commands = wordsOf(reproducer, placeholder, true);
  for (size_t stage = 0; stage < commands.size(); ++stage) {
    std::string file = concat("\"$folder/", stage, ".mlir\""), command = shellCommand(commands[stage]);
    script += concat(stage == 0 ? command.replace(command.find(placeholder), placeholder.size(), file)
                                : concat(command, " <", file),
                     stage + 1 < commands.size() ? concat(" >\"$folder/", stage + 1, ".mlir\"") : "", '\n');
  }
  return script;
}

} // namespace lowerscope
