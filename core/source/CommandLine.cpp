#include "core/source/CommandLine.h"

#include "core/compilers/Compilers.h"
#include "core/source/ProgramCall.h"
#include "core/support/Error.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

using Calls = std::vector<ProgramCall>;

std::string spellCall(const ProgramCall &call) {
  return concat(call.stage.tool, call.stage.flags.empty() ? "" : " ", shellCommand(call.stage.flags));
}

[[noreturn]] void refuseFilter(const ProgramCall &filter, const ProgramCall &reader) {
  throw UserError(concat("'", filter.name(), "' makes the text that ", reader.name(),
                         " reads, and Lowerscope runs MLIR tools only. Save what it prints to a file, and "
                         "start the command there."));
}

/// The tools of one pipe. What only uses their result goes into `leftOut`.
Calls readPipe(const ShellPipe &pipe, std::vector<std::string> &leftOut) {
  Calls tools, consumers;
  std::string catted;
  for (const ShellStage &shell : pipe) {
    ProgramCall call = readCall(shell);
    bool isFirst = &shell == pipe.data();
    if (isFirst && call.name() == "cat" && call.stage.flags.size() + !call.input.empty() == 1) {
      catted = call.input.empty() ? call.stage.flags[0] : call.input;
    } else if (!isFirst && (call.name() == "tee" || spellCall(call) == "cat")) {
      leftOut.push_back(spellCall(call));
    } else if (!consumesResult(call.name()) && consumers.empty()) {
      tools.push_back(std::move(call));
    } else if (!consumesResult(call.name()) &&
               (filtersText(consumers[0].name()) || isNamedLikeTool(call.name()))) {
      refuseFilter(consumers[0], call);
    } else {
      leftOut.push_back(spellCall(call));
      consumers.push_back(std::move(call));
    }
  }
  if (!tools.empty() && !catted.empty() && isOneOf(tools[0].input, {"", "-"}))
    tools[0].input = catted;
  for (size_t i = 1; i < tools.size(); ++i) {
    if (!isOneOf(tools[i].input, {"", "-"}))
      throw UserError(concat(tools[i].stage.tool, " reads '", tools[i].input,
                             "' and not the stage before it. Remove that file, or the stages before."));
    if (!isOneOf(tools[i - 1].output, {"", "/dev/stdout"}))
      throw UserError(concat(tools[i - 1].stage.tool, " writes its result to '", tools[i - 1].output,
                             "', so ", tools[i].stage.tool,
                             " reads nothing from the pipe. Remove that file."));
  }
  return tools;
}

constexpr std::string_view caughtPrefix = "<IR of ";

/// What a program's command is about: its script or source file, or else the program.
std::string subjectOf(const ProgramCall &call) {
  const Driver *driver = driverNamed(call.name());
  for (std::string_view word : call.stage.flags)
    if (std::string name = std::filesystem::path(word.substr(0, word.find("::"))).filename();
        driver ? matchesAny(name, driver->sources) : name.ends_with(".py"))
      return name;
  return call.name();
}

Recipe recipeOfPipes(const std::vector<ShellPipe> &pipes) {
  Recipe recipe;
  std::vector<std::string> after;
  Calls tools;
  std::optional<ProgramCall> editor; // Between two tools, it may change the file that is handed on.
  for (const ShellPipe &pipe : pipes) {
    Calls more = readPipe(pipe, after);
    if (!more.empty() && !tools.empty() &&
        (tools.back().output.empty() || tools.back().output != more[0].input))
      throw UserError(concat("The command has '&&', and ", more[0].name(), " after it does not read what ",
                             tools.back().name(), " wrote. Give one of the two commands."));
    if (!more.empty() && &pipe != pipes.data() && tools.empty())
      refuseFilter(readCall(pipes[0].back()), more[0]);
    if (!more.empty() && editor)
      refuseFilter(*editor, more[0]);
    if (ProgramCall first = readCall(pipe[0]);
        more.empty() && (mayEditFiles(first.name()) || !pipe.back().output.empty()))
      editor = first;
    std::ranges::move(more, std::back_inserter(tools));
  }
  if (tools.empty())
    throw UserError(concat("The command runs '", readCall(pipes[0][0]).name(),
                           "', and no tool that takes passes. Give one such as mlir-opt."));
  if (auto program = std::ranges::find(tools, true, &ProgramCall::isProgram);
      program != tools.end() && tools.size() > 1)
    refuseFilter(program + 1 == tools.end() ? *(program - 1) : *program,
                 program + 1 == tools.end() ? *program : *(program + 1));
  if (tools[0].isProgram && !tools[0].input.empty())
    throw UserError(concat("Lowerscope cannot hand '", tools[0].input, "' to ", tools[0].name(),
                           " with '<'. Name the file, or redirect Lowerscope's own input."));
  recipe.isCommand = true;
  recipe.isProgram = tools[0].isProgram;
  recipe.input = recipe.isProgram ? concat(caughtPrefix, subjectOf(tools[0]), '>') : tools[0].input;
  recipe.splitMarker = tools[0].splitMarker;
  for (ProgramCall &call : tools) {
    if (!call.output.empty())
      call.leftOut.push_back("-o " + shellQuote(call.output));
    std::ranges::move(call.leftOut, std::back_inserter(recipe.leftOut));
    std::ranges::move(call.responseFiles, std::back_inserter(recipe.responseFiles));
    recipe.stages.push_back(std::move(call.stage));
  }
  std::ranges::move(after, std::back_inserter(recipe.leftOut));
  return recipe;
}

} // namespace

Recipe parseCommand(std::string_view command) {
  // IREE's Python API ends its error with these words, and then a line with the command.
  constexpr std::string_view lead = "Invoked with:";
  if (size_t at = command.find(lead); at != npos) {
    std::string_view rest = trim(command.substr(at + lead.size()));
    command = takeLine(rest);
    command = command.substr(0, command.find(" Need more information?"));
  }
  return recipeOfPipes(splitShellWords(command));
}

Recipe recipeOfWords(const std::vector<std::string> &words) {
  if (words.empty())
    throw UserError("No command follows '--'. Give one, as in: -- mlir-opt in.mlir --cse");
  return recipeOfPipes({ShellPipe{ShellStage{.words = words}}});
}

std::vector<std::string> environmentWords(const std::vector<std::string> &environment) {
  if (environment.empty())
    return {};
  std::vector<std::string> words{"env"};
  for (const std::string &entry : environment) {
    if (contains(entry, "="))
      words.push_back(entry);
    else
      words.insert(words.begin() + 1, {"-u", entry});
  }
  return words;
}

std::string asArgument(std::string_view path) {
  return concat(startsWithAny(path, {"-", "@", "%", "\"", " "}) ? "./" : "", path);
}

std::string spellCommand(const Recipe &recipe) {
  std::vector<std::string> parts;
  for (const Stage &stage : recipe.stages) {
    std::vector<std::string> words = environmentWords(stage.environment);
    words.push_back(stage.tool);
    if (parts.empty() && !recipe.input.empty() && !recipe.isProgram)
      words.push_back(recipe.input == standardInput ? "-" : asArgument(recipe.input));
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

std::string stemOfInput(const Recipe &recipe) {
  std::string_view name = recipe.input;
  if (consume(name, caughtPrefix))
    name.remove_suffix(name.ends_with('>'));
  return std::filesystem::path(name).stem();
}

bool looksLikeCommand(std::string_view text) {
  // A pipeline's first word runs into a bracket or a comma. A command's is followed by a flag or a file.
  text = trim(text);
  size_t end = text.find_first_of(" \t\n({,");
  if (startsWithAny(text, {"'", "\"", "$ ", "("}))
    return true;
  std::string first = std::filesystem::path(text.substr(0, end)).filename();
  if ((end == npos || isSpace(text[end])) &&
      (first.ends_with(".py") || driverNamed(first) || isListed(first, &CompilerInfo::interpreters)))
    return true;
  return end != npos && isSpace(text[end]) && !text.starts_with('-') &&
         containsAny(text, {" -", " @", ".mlir", ".py", "|"});
}

} // namespace lowerscope
