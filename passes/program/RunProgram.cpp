#include "passes/program/RunProgram.h"

#include "core/compilers/Compilers.h"
#include "core/source/LogImport.h"
#include "core/source/PrintOptions.h"
#include "core/source/ToolFlags.h"
#include "core/support/BundledFile.h"
#include "core/support/Error.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"

#include <QtGlobal>

#include <csignal>
#include <fstream>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace lowerscope {
namespace {

class Launch {
public:
  Launch(const Recipe &recipe, const ProgramOptions &options, const std::stop_token &stop)
      : stage(recipe.stages[0]), options(options), stop(stop),
        found{.program = stage, .leftOut = recipe.leftOut, .folder = std::make_shared<const TempFolder>()},
        command{.program = findTool(stage),
                .arguments = stage.flags,
                .environment = stage.environment,
                .readsInput = options.readsInput} {}

  Compilations run() {
    std::vector<std::string> words = stage.flags;
    words.push_back(stage.tool.ends_with(".py") ? stage.tool : "");
    std::error_code missing;
    for (std::string_view word : words)
      if (fs::path file = word.substr(0, word.find("::")); fs::is_regular_file(file, missing))
        found.files.push_back(fs::absolute(file));
    // People do not make their scripts executable.
    if (command.program.empty() && stage.tool.ends_with(".py")) {
      command.program = findTool({.tool = "python3", .environment = stage.environment});
      command.arguments.insert(command.arguments.begin(), stage.tool);
    }
    if (command.program.empty())
      throw UserError(concat("There is no program '", stage.tool,
                             "'. Check its name, and that its environment is active."));

    const Driver *driver = driverNamed(stage.tool);
    driver ? runDriver(*driver) : runPython();
    if (found.all.empty())
      throw UserError(explainNothing());
    for (Compilation &one : found.all)
      if (one.ending == Ending::Running && found.exitStatus != 0 && !wasStopped)
        one.ending = Ending::Crashed;
    return std::move(found);
  }

private:
  void runPython() {
    std::string path = qEnvironmentVariable("PYTHONPATH").toStdString();
    for (std::string_view entry : stage.environment)
      if (consume(entry, "PYTHONPATH=") || entry == "PYTHONPATH")
        path = entry == "PYTHONPATH" ? "" : entry;
    fs::create_directory(caught);
    command.environment.insert(
        command.environment.end(),
        {concat("PYTHONPATH=", bundledFile("python").string(), path.empty() ? "" : ":", path),
         "LOWERSCOPE_CATCH=" + caught.string(),
         "LOWERSCOPE_TOOLS=" + join(allOf(&CompilerInfo::toolNames), " "), "PYTHONUNBUFFERED=1"});
    follow(output);
    readCaught(caught, found);
    for (Compilation &one : found.all)
      for (Stage &tool : one.stages)
        tool.environment.insert(tool.environment.begin(), stage.environment.begin(), stage.environment.end());
  }

  void runDriver(const Driver &driver) {
    std::vector<std::string> &words = command.arguments;
    bool namesOutput = false;
    for (auto word = words.begin(); word != words.end();) {
      bool hasValue = word + 1 != words.end(),
           isOutput = !driver.outputFlag.empty() && hasValue && *word == driver.outputFlag;
      isOutput |= !driver.outputFlag.empty() && word->starts_with(driver.outputFlag + '=');
      bool observes = driver.flagPrefix.empty()
                          ? observesRun(*word)
                          : *word == driver.flagPrefix && hasValue && observesRun(word[1]);
      auto end =
          word +
          ((isOutput && *word == driver.outputFlag) || (observes && !driver.flagPrefix.empty()) ? 2 : 1);
      namesOutput |= isOutput;
      if (isOutput || observes)
        found.leftOut.push_back(shellCommand({word, end}));
      word = isOutput || observes ? words.erase(word, end) : end;
    }
    std::erase_if(found.files, [&](const std::string &file) {
      return !driver.sources.empty() && !matchesAny(file, driver.sources);
    });
    // A driver takes no output for several sources that it does not link.
    if (!driver.outputFlag.empty() && (namesOutput || found.files.size() <= 1))
      words.insert(words.end(), {driver.outputFlag, found.folder->path() / "result"});
    for (std::string &flag : printFlags({.locations = driver.printsLocations,
                                         .oneThread = true,
                                         .dumpsBefore = true,
                                         .dumpsAfter = true})) {
      if (!driver.flagPrefix.empty())
        words.push_back(driver.flagPrefix);
      words.push_back(std::move(flag));
    }

    std::string log = found.folder->path() / "dumps";
    follow(log);
    std::string printed = found.output;
    readLog(log, found, stop);
    if (options.onOutput)
      options.onOutput(found.output);
    found.output.insert(0, printed);
    // The one beside the driver is of the same version.
    std::vector<Stage> tools;
    for (const std::string &tool : driver.tools) {
      tools.insert(tools.begin(), {.tool = fs::canonical(command.program).replace_filename(tool)});
      tools.push_back({.tool = tool});
    }
    for (Compilation &one : found.all)
      one.stages = tools;
  }

  bool hasHung() const {
    std::error_code gone;
    for (const fs::directory_entry &entry : fs::directory_iterator(caught, gone))
      if (auto since = fs::last_write_time(entry.path() / "run.json", gone);
          !gone && fs::file_time_type::clock::now() - since > options.patience &&
          readFile(entry.path() / "run.json").starts_with(R"({"state": "running")"))
        return true;
    return !fs::exists(caught) &&
           fs::file_time_type::clock::now() - fs::last_write_time(found.folder->path() / "dumps", gone) >
               options.patience;
  }

  void follow(const std::string &errors) {
    constexpr size_t mostKept = 4 << 20;
    Process process(command, output, errors);
    std::ifstream file(output, std::ios::binary);
    for (bool hasEnded = false; !hasEnded;) {
      throwIfStopped(stop);
      hasEnded = process.wait(20ms);
      if (!hasEnded && options.patience && hasHung())
        hasEnded = wasStopped = true;
      std::string fresh(std::istreambuf_iterator<char>(file), {});
      if (options.onOutput && !fresh.empty())
        options.onOutput(fresh);
      found.output += fresh;
      if (found.output.size() > 2 * mostKept)
        found.output.erase(0, found.output.size() - mostKept);
    }
    found.folder->requireSpace();
    ExitStatus status = wasStopped ? ExitStatus{.signal = SIGKILL} : process.status();
    found.exitStatus = status.signal == 0 ? status.code : 128 + status.signal;
    found.endingDetail =
        wasStopped ? "was stopped in a compilation that took too long" : "ended with " + status.text();
  }

  std::string explainNothing() const {
    std::string why = concat("Nothing was compiled with MLIR: ", fs::path(stage.tool).filename().string(),
                             ' ', found.endingDetail, '.');
    if (fs::exists(caught / "problems"))
      why += concat(" Lowerscope's hook failed with: ", trim(readFile(caught / "problems", 400)));
    else if (fs::exists(caught) && fs::is_empty(caught))
      why +=
          " Lowerscope's hook never started. It needs a Python that reads PYTHONPATH, without -E, -I or -S.";
    if (options.onOutput || trim(found.output).empty())
      return why;
    constexpr size_t mostLines = 16;
    std::vector<std::string_view> lines = splitLines(trim(found.output));
    return concat(why, '\n', join(std::span(lines).last(std::min(lines.size(), mostLines)), "\n"));
  }

  const Stage &stage;
  const ProgramOptions &options;
  const std::stop_token &stop;
  Compilations found;
  Command command;
  fs::path caught = found.folder->path() / "caught", output = found.folder->path() / "output";
  bool wasStopped = false;
};

} // namespace

std::shared_ptr<const Compilations> runProgram(const Recipe &program, const ProgramOptions &options,
                                               const std::stop_token &stop) {
  return std::make_shared<const Compilations>(Launch(program, options, stop).run());
}

} // namespace lowerscope
