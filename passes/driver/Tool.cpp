#include "passes/driver/Tool.h"

#include "core/source/CommandLine.h"
#include "core/support/Error.h"
#include "core/support/Memo.h"
#include "core/support/Text.h"

#include <filesystem>
#include <future>
#include <ranges>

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

ToolPtr probe(const Stage &stage, const std::string &path, Seconds limit, const std::stop_token &stop) {
  const std::string &name = stage.tool;
  auto ask = [&](const char *flag) {
    return runToEnd({.program = path, .arguments = {flag}, .folder = "", .environment = stage.environment},
                    stop, limit);
  };
  auto version = std::async(std::launch::async, ask, "--version");
  ProcessResult help = ask("--help-hidden");
  if (help.timedOut)
    throw UserError(concat("'", name, "' did not answer --help within ", shortNumber(limit.count()),
                           " s. Check that it starts by itself."));
  HelpText told = readHelp(help.output, fs::path(name).filename().string() + " --help");
  Tool tool{.name = name,
            .path = path,
            .version = readVersion(version.get().output),
            .flags = std::move(told.flags),
            .passes = {},
            .pipelines = {},
            .dialects = std::move(told.dialects),
            .docs = std::move(told.passes),
            .valueFlags = std::move(told.valueFlags),
            .writingFlags = std::move(told.writingFlags)};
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

std::string Tool::spell(const Stage &stage, const std::vector<PlannedPass> &others) const {
  std::string pipeline = pipelineOf(others, topOpOf(stage));
  return hasFlag(stage, "no-implicit-module") ? pipeline : spell(pipeline);
}

static std::vector<std::string> joinedFlags(const Tool &tool, const Stage &stage) {
  std::vector<std::string> joined;
  for (size_t i = 0; i < stage.flags.size(); ++i) {
    std::string &word = joined.emplace_back(stage.flags[i]);
    if (!contains(word, "=") && tool.valueFlags.contains(flagName(word)) && i + 1 < stage.flags.size() &&
        !tool.has(flagName(stage.flags[i + 1])) && !tool.docs.contains(flagName(stage.flags[i + 1])))
      word += '=' + stage.flags[++i];
  }
  return joined;
}

/// A file keeps its old content, and an empty value or `-` names none.
static bool writesFile(const Tool &tool, std::string_view flag) {
  return tool.writingFlags.contains(flagName(flag)) && !isOneOf(flagValue(flag), {"", "-"});
}

std::vector<std::string> Tool::usableFlags(const Stage &stage) const {
  std::vector<std::string> usable = joinedFlags(*this, stage);
  // The recorder has put the file's pipeline in the place of the second.
  std::erase_if(usable, [](const std::string &flag) {
    return observesRun(flag) || flagName(flag) == "run-reproducer";
  });
  return usable;
}

std::vector<std::string> Tool::leftOut(const Stage &stage) const {
  std::vector<std::string> parts;
  for (const std::string &flag : joinedFlags(*this, stage))
    if (observesRun(flag) || writesFile(*this, flag))
      parts.push_back(observesRun(flag) ? flag : "the file of " + flag);
  return parts;
}

static bool namesPass(const Tool &tool, std::string_view flag) {
  return tool.docs.contains(flagName(flag));
}

std::vector<PlannedPass> Tool::plan(const Stage &stage) const {
  if (!runsPipelines() && !trim(stage.pipeline).empty())
    throw UserError(concat(name, " runs its own pipeline, and takes no other. Give its whole command "
                                 "instead, or choose an opt tool."));
  std::vector<PlannedPass> planned;
  for (const std::string &flag : usableFlags(stage))
    if (namesPass(*this, flag))
      planned.push_back({.name = std::string(flagName(flag)), .options = std::string(flagValue(flag))});
  std::ranges::move(passesOf(stage), std::back_inserter(planned));
  return planned;
}

std::vector<std::string> Tool::pipelineFlags(const Stage &stage) const {
  std::vector<std::string> asked;
  std::ranges::copy_if(usableFlags(stage), std::back_inserter(asked),
                       [&](const std::string &flag) { return namesPass(*this, flag); });
  // Without the implicit module the top op may be anything, and only the user knows its wrapper.
  bool isVerbatim = hasFlag(stage, "no-implicit-module");
  if (!listPasses(stage.pipeline).empty())
    asked.push_back("--pass-pipeline=" + (isVerbatim ? stage.pipeline : spell(stage.pipeline)));
  return asked;
}

std::vector<std::string> Tool::flagsBesidePasses(const Stage &stage) const {
  std::vector<std::string> others = usableFlags(stage);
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
  Command result{
      .program = path, .arguments = {asArgument(input)}, .folder = "", .environment = stage.environment};
  for (std::string &flag : otherFlags(stage)) {
    if (writesFile(*this, flag)) {
      // One folder for all runs, since the name may get into the IR.
      static const TempFolder scratch;
      flag = flag.substr(0, flag.rfind('=') + 1) + (scratch.path() / flagName(flag)).string();
    }
    result.arguments.push_back(std::move(flag));
  }
  result.arguments.insert(result.arguments.end(), more.begin(), more.end());
  return result;
}

Command Tool::plainCommand(const std::string &input, const Stage &stage) const {
  std::vector<std::string> asked = pipelineFlags(stage);
  std::ranges::copy_if(usableFlags(stage), std::back_inserter(asked), shapesOutput);
  return command(input, stage, asked);
}

std::string findTool(const Stage &stage) {
  for (std::string_view entry : stage.environment | std::views::reverse) {
    if (!consume(entry, "PATH=") || contains(stage.tool, "/"))
      continue;
    for (std::string_view folder : splitAtAny(entry, ":"))
      if (std::string path = findProgram(concat(folder, '/', stage.tool)); !path.empty())
        return path;
    return {};
  }
  return findProgram(stage.tool);
}

ToolPtr probeTool(const Stage &stage, const std::stop_token &stop, std::optional<Seconds> limit) {
  const std::string &name = stage.tool;
  std::string path = findTool(stage);
  if (path.empty())
    throw UserError(
        contains(name, "/")
            ? concat("There is no program at '", name, "'. Check the path, and that the file is executable.")
            : concat("The tool '", name,
                     "' is not on PATH. Install it, or name another with --tool or in the window, such as ",
                     embeddedTool, '.'));
  // Keyed by time too: people rebuild their compiler while Lowerscope stays open.
  static Memo<std::tuple<std::string, std::string, std::vector<std::string>, fs::file_time_type>, Tool>
      probed(32, [](const Tool &) { return 1; });
  std::error_code ignored;
  return probed.get({name, path, stage.environment, fs::last_write_time(path, ignored)},
                    [&] { return probe(stage, path, limit.value_or(probeLimit), stop); });
}

} // namespace lowerscope
