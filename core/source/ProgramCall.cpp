#include "core/source/ProgramCall.h"

#include "core/compilers/Compilers.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

#include <span>

namespace lowerscope {
namespace fs = std::filesystem;
namespace {

using Words = std::span<const std::string>;

bool isAssignment(std::string_view word) {
  std::string_view name = word.substr(0, word.find('='));
  return name.size() < word.size() && !name.empty() && isLetter(name[0]) &&
         std::ranges::all_of(name, [](char c) { return isLetter(c) || isDigit(c); });
}

/// How many words `env` and its own flags take up.
size_t readEnv(Words words, Stage &stage) {
  size_t at = 1;
  for (; at < words.size() && words[at].starts_with('-'); ++at) {
    std::string_view word = words[at];
    if (isOneOf(word, {"-u", "--unset"}) && at + 1 < words.size())
      stage.environment.push_back(words[++at]);
    else if (consume(word, "--unset=") || consume(word, "-u"))
      stage.environment.emplace_back(word);
    else if (word != "--")
      throw UserError(concat("The command has 'env ", word,
                             "', which Lowerscope cannot follow. It takes NAME=value and -u NAME only."));
  }
  return at;
}

/// How many words stand for a launcher that does not change what the tool does. 0 for any other program.
size_t launcherLength(Words words) {
  std::string name = fs::path(words[0]).filename();
  if (!isOneOf(name, {"not", "time", "timeout", "nice", "exec", "command"}) && !name.starts_with("not-"))
    return 0;
  size_t at = 1;
  while (at < words.size() && words[at].starts_with('-'))
    at += isOneOf(words[at], {"-s", "--signal", "-k", "--kill-after", "-n", "-f", "-o"}) ? 2 : 1;
  return std::min(at + (name == "timeout"), words.size());
}

Words skipLaunchers(Words words, ProgramCall &call) {
  while (!words.empty()) {
    size_t length = launcherLength(words);
    if (length > 0) {
      call.leftOut.push_back(shellCommand({words.begin(), words.begin() + length}));
    } else if (isAssignment(words[0])) {
      call.stage.environment.push_back(words[0]);
      length = 1;
    } else if (fs::path(words[0]).filename() == "env") {
      length = readEnv(words, call.stage);
    } else if (words[0].starts_with('-')) {
      throw UserError(concat("A command starts with its tool, and '", words[0], "' is not one."));
    } else {
      return words;
    }
    words = words.subspan(length);
  }
  throw UserError("The command names no tool to run.");
}

/// As in LLVM, a word that names no file stays as it is.
void expandResponseFiles(Words words, std::vector<std::string> &out, std::vector<std::string> &files) {
  constexpr size_t mostFiles = 64, mostBytes = 1 << 20;
  for (const std::string &word : words) {
    std::error_code missing;
    if (!word.starts_with('@') || !fs::is_regular_file(word.substr(1), missing)) {
      out.push_back(word);
      continue;
    }
    std::string file = files.emplace_back(word.substr(1));
    if (files.size() > mostFiles || fs::file_size(file, missing) > mostBytes)
      throw UserError(concat("The response file '", file, "' includes itself, or is over 1 MB."));
    expandResponseFiles(splitResponseFile(readText(file)), out, files);
  }
}

/// Flags whose value is read here, could be taken for the input, or is not in every build's `--help`. That
/// settles the others.
bool takesNextWord(std::string_view name) {
  return isOneOf(name, {"o", "p", "pass-pipeline", "debug-only", "log-actions-to", "profile-actions-to",
                        "mlir-print-ir-tree-dir", "mlir-pass-pipeline-crash-reproducer",
                        "mlir-generate-reproducer", "load-pass-plugin", "load-dialect-plugin", "irdl-file"});
}

/// A word after a flag may be that flag's value, so the input is the word that looks most like one.
std::string takeInput(std::vector<std::string> &flags) {
  auto likelihood = [&](size_t at) {
    const std::string &word = flags[at];
    if (!flagName(word).empty())
      return 0;
    std::error_code missing;
    bool mayBeValue = at > 0 && !flagName(flags[at - 1]).empty() && !contains(flags[at - 1], "=");
    bool isNamedSo =
        word.ends_with(".mlir") || word.ends_with(".mlirbc") || word == "-" || word.starts_with("%t");
    return 2 * !mayBeValue + 2 * isNamedSo + (fs::exists(word, missing) && !fs::is_directory(word, missing));
  };
  auto places = std::views::iota(size_t(0), flags.size());
  auto best = std::ranges::max_element(places, {}, likelihood);
  if (best == places.end() || likelihood(*best) == 0)
    return {};
  std::string input = flags[*best];
  flags.erase(flags.begin() + *best);
  return input;
}

void readArguments(Words words, ProgramCall &call) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i], name(flagName(word));
    if (word == "--") {
      if (i + 2 < words.size())
        throw UserError(concat("After '--' the tool takes one file, and '", words[i + 2],
                               "' is a second. Put flags before it."));
      call.input = i + 1 < words.size() ? words[i + 1] : "";
      break;
    }
    if (!contains(word, "=") && takesNextWord(name)) {
      if (++i == words.size())
        throw UserError(concat("The flag ", word, " needs a value."));
      word += '=' + words[i];
    }
    std::string value(flagValue(word));
    if (name == "pass-pipeline" || name == "p")
      call.stage.pipeline = value;
    else if (name == "split-input-file")
      call.splitMarker = value.empty() ? usualSplitMarker : value;
    else if (name == "o")
      call.output = value == "-" ? "" : value;
    else
      call.stage.flags.push_back(word);
  }
  if (call.input.empty())
    call.input = takeInput(call.stage.flags);
}

} // namespace

std::string ProgramCall::name() const {
  return fs::path(stage.tool).filename();
}

ProgramCall readCall(const ShellStage &shell) {
  ProgramCall call;
  Words words = skipLaunchers(shell.words, call);
  // An error message may have the tool's name before its path.
  if (words.size() > 1 && isNamedLikeTool(words[0]) && words[1].ends_with('/' + words[0]))
    words = words.subspan(1);
  call.stage.tool = words[0];
  // A script that is given IR may be a wrapper around an opt tool.
  auto isPython = [](const std::string &word) {
    return word[0] != '-' && (word.ends_with(".py") || isListed(word, &CompilerInfo::interpreters));
  };
  bool isScript =
      !consumesResult(call.name()) && std::ranges::any_of(words, isPython) &&
      std::ranges::none_of(words, [](const std::string &word) {
        return word.ends_with(".mlir") || word.ends_with(".mlirbc") || word.starts_with("--pass-pipeline");
      });
  call.isProgram = !isNamedLikeTool(call.name()) && (isScript || driverNamed(call.name()) ||
                                                     isListed(call.name(), &CompilerInfo::interpreters));
  if (call.isProgram || consumesResult(call.name())) {
    call.stage.flags.assign(words.begin() + 1, words.end());
  } else {
    std::vector<std::string> arguments;
    expandResponseFiles(words.subspan(1), arguments, call.responseFiles);
    readArguments(arguments, call);
  }
  if (!shell.input.empty() && isOneOf(call.input, {"", "-"}))
    call.input = shell.input;
  if (call.output.empty())
    call.output = shell.output;
  if (!shell.errors.empty())
    call.leftOut.push_back("2> " + shellQuote(shell.errors));
  return call;
}

bool filtersText(std::string_view name) {
  return isOneOf(name, {"grep", "egrep", "rg", "head", "tail", "sed", "awk", "perl", "tr", "cut", "sort",
                        "uniq", "cat", "tee", "echo", "printf"});
}

bool consumesResult(std::string_view name) {
  return filtersText(name) || isOneOf(name, {"count", "less", "more", "wc", "diff", "cmp"}) ||
         isListed(name, &CompilerInfo::consumers);
}

bool isNamedLikeTool(std::string_view name) {
  return isListed(name, &CompilerInfo::toolNames) || isListed(name, &CompilerInfo::tools);
}

bool mayEditFiles(std::string_view name) {
  return isOneOf(name, {"sed", "perl", "awk", "sort", "tee"}) ||
         (!consumesResult(name) && !isNamedLikeTool(name));
}

} // namespace lowerscope
