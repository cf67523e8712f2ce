#include "passes/driver/Tool.h"

#include "core/source/CommandLine.h"
#include "core/support/Error.h"
#include "core/support/Memo.h"
#include "core/support/Text.h"

#include <filesystem>
#include <future>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

constexpr Seconds probeLimit{60};

std::string readVersion(std::string_view output) {
  for (std::string_view line : splitLines(output))
    if (contains(line, "version"))
      return std::string(trim(line));
  return "version unknown";
}

ToolPtr probe(const std::string &name, const std::string &path, const std::stop_token &stop) {
  auto version =
      std::async(std::launch::async, [&] { return runToEnd({path, {"--version"}}, stop, probeLimit); });
  ProcessResult help = runToEnd({path, {"--help-hidden"}}, stop, probeLimit);
  HelpText told = readHelp(help.output, fs::path(name).filename().string() + " --help");
  Tool tool{name, path, readVersion(version.get().output), std::move(told.flags),
            {},   {},   std::move(told.dialects),          std::move(told.passes)};
  for (const auto &[pass, doc] : tool.docs)
    (doc.isPipeline ? tool.pipelines : tool.passes).insert(pass);
  if (!tool.has("mlir-print-ir-after-all")) {
    std::string_view said = help.errors;
    throw UserError(concat(
        "'", name, "' does not look like an MLIR tool: its --help lists no --mlir-print-ir-after-all. ",
        "Choose an opt tool of MLIR 15 or later, such as mlir-opt.",
        said.empty() ? "" : concat(" It said: ", shorten(takeLine(said), 300))));
  }
  return std::make_shared<const Tool>(std::move(tool));
}

} // namespace

std::string Tool::spell(std::string_view pipeline) const {
  // The flag and the need for the wrapper both came with MLIR 16.
  return spellPipeline(pipeline, has("dump-pass-pipeline"));
}

static bool namesPass(const Tool &tool, std::string_view flag) {
  return tool.docs.contains(flagName(flag));
}

std::vector<PlannedPass> Tool::plan(const Stage &stage) const {
  if (!runsPipelines() && !trim(stage.pipeline).empty())
    throw UserError(concat(name, " runs its own pipeline, and takes no other. Give its whole command "
                                 "instead, or choose an opt tool."));
  std::vector<PlannedPass> planned;
  for (const std::string &flag : stage.flags)
    if (namesPass(*this, flag))
      planned.push_back(
          {std::string(flagName(flag)), contains(flag, "=") ? flag.substr(flag.find('=') + 1) : ""});
  std::ranges::move(listPasses(stage.pipeline), std::back_inserter(planned));
  return planned;
}

std::vector<std::string> Tool::pipelineFlags(const Stage &stage) const {
  std::vector<std::string> asked;
  std::ranges::copy_if(stage.flags, std::back_inserter(asked),
                       [&](const std::string &flag) { return namesPass(*this, flag); });
  // Without the implicit module the top op may be anything, and only the user knows its wrapper.
  bool isVerbatim = std::ranges::count(stage.flags, "no-implicit-module", flagName) > 0;
  if (!listPasses(stage.pipeline).empty())
    asked.push_back("--pass-pipeline=" + (isVerbatim ? stage.pipeline : spell(stage.pipeline)));
  return asked;
}

std::vector<std::string> Tool::flagsBesidePasses(const Stage &stage) const {
  std::vector<std::string> others = stage.flags;
  std::erase_if(others, [&](const std::string &flag) { return namesPass(*this, flag); });
  return others;
}

std::vector<std::string> Tool::otherFlags(const Stage &stage) const {
  std::vector<std::string> others = flagsBesidePasses(stage);
  std::erase_if(others, shapesOutput);
  return others;
}

Command Tool::command(const std::string &input, const Stage &stage,
                      const std::vector<std::string> &more) const {
  Command result{path, {input.starts_with('-') ? "./" + input : input}};
  std::ranges::move(otherFlags(stage), std::back_inserter(result.arguments));
  result.arguments.insert(result.arguments.end(), more.begin(), more.end());
  return result;
}

ToolPtr probeTool(const std::string &name, const std::stop_token &stop) {
  std::string path = findProgram(name);
  if (path.empty())
    throw UserError(
        contains(name, "/")
            ? concat("There is no program at '", name, "'. Check the path, and that the file is executable.")
            : concat("The tool '", name,
                     "' is not on PATH. Install it, or name another with --tool or in the window, such as ",
                     embeddedTool, '.'));
  // Keyed by time too: people rebuild their compiler while Lowerscope stays open.
  static Memo<std::tuple<std::string, std::string, fs::file_time_type>, Tool> probed(
      32, [](const Tool &) { return 1; });
  std::error_code ignored;
  return probed.get({name, path, fs::last_write_time(path, ignored)},
                    [&] { return probe(name, path, stop); });
}

} // namespace lowerscope
