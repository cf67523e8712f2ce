#include "core/source/RunLines.h"

#include "core/source/CommandLine.h"
#include "core/source/ProgramCall.h"
#include "core/support/Error.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace fs = std::filesystem;
namespace {

/// Stands for a percent sign that is only text, while substitutions are still being looked for.
constexpr std::string_view plainPercent = "\x01";
constexpr size_t longestCommand = 1 << 20;

struct Directive {
  std::string_view keyword;
  int line = 0;
  std::string text;
};

/// lit takes the first keyword of a line, whatever stands before it.
std::vector<Directive> findDirectives(std::string_view text) {
  std::vector<Directive> found;
  bool continues = false;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trim(takeLine(text)), keyword;
    size_t first = npos;
    for (std::string_view each : {"RUN:", "DEFINE:", "REDEFINE:", "END."})
      if (size_t at = line.find(each); at < first)
        std::tie(first, keyword) = std::pair(at, each);
    if (first == npos)
      continue;
    line = trim(line.substr(first + keyword.size()));
    if (keyword == "END." && line.empty())
      break;
    if (!continues || found.back().keyword != keyword)
      found.push_back({keyword, number});
    continues = line.ends_with('\\');
    found.back().text +=
        concat(found.back().text.empty() ? "" : " ", trim(line.substr(0, line.size() - continues)));
  }
  return found;
}

using Substitutions = std::vector<std::pair<std::string, std::string>>;

Substitutions substitutionsFor(const fs::path &path) {
  std::string folder = path.has_parent_path() ? path.parent_path() : ".";
  Substitutions all{{"%{s:basename}", path.filename()},
                    {"%{s:stem}", path.stem()},
                    {"%{pathsep}", ":"},
                    {"%{fs-sep}", "/"}};
  for (const auto &[letter, value] :
       Substitutions{{"s", asArgument(path.string())}, {"S", folder}, {"p", folder}})
    for (const std::string &name :
         {'%' + letter, "%/" + letter, concat("%{", letter, ":real}"), concat("%{/", letter, ":real}")})
      all.emplace_back(name, value);
  return all;
}

/// lit's own shell expands nothing, so `$` is escaped for the reader of commands.
std::string fillInPaths(std::string_view command, const Substitutions &paths) {
  std::string out;
  char quote = 0;
  while (!command.empty()) {
    auto known = std::ranges::find_if(paths, [&](const auto &entry) {
      size_t end = entry.first.size();
      return command.starts_with(entry.first) &&
             (entry.first.ends_with('}') || end == command.size() || !isLetter(command[end]));
    });
    if (known != paths.end()) {
      // Outside any quotes that are open, so that no path can end them.
      std::string reopen(quote == 0 ? 0 : 1, quote);
      out += concat(reopen, replaceAll(shellQuote(known->second), "%", plainPercent), reopen);
      command.remove_prefix(known->first.size());
      continue;
    }
    char c = command[0];
    size_t length = c == '\\' && quote != '\'' && command.size() > 1 ? 2 : 1;
    if ((c == '\'' || c == '"') && (quote == 0 || quote == c))
      quote = quote == 0 ? c : '\0';
    out += concat((c == '$' || c == '`') && quote != '\'' ? "\\" : "", command.substr(0, length));
    command.remove_prefix(length);
  }
  return out;
}

/// Whether a command writes the file, or names it to a program that may.
bool mayWrite(std::string_view command, const std::string &file) try {
  for (const ShellPipe &pipe : splitShellWords(command))
    for (const ShellStage &stage : pipe)
      if (ProgramCall call = readCall(stage);
          call.output == file || (mayEditFiles(call.name()) && std::ranges::count(stage.words, file) > 0))
        return true;
  return false;
} catch (const UserError &) {
  return contains(command, file);
}

/// Throws UserError for a substitution in a part that would be run.
void requireFilledIn(const Recipe &recipe) {
  std::vector<std::string> words{recipe.input};
  for (const Stage &stage : recipe.stages) {
    words.insert(words.end(), {stage.tool, stage.pipeline});
    words.insert(words.end(), stage.environment.begin(), stage.environment.end());
    for (size_t i = 0; i < stage.flags.size(); ++i)
      if (!observesRun(stage.flags[flagName(stage.flags[i]).empty() && i > 0 ? i - 1 : i]))
        words.push_back(stage.flags[i]);
  }
  for (std::string_view word : words) {
    size_t at = word.find('%');
    if (at == npos)
      continue;
    word.remove_prefix(at);
    std::string_view name =
        word.substr(0, word.starts_with("%{") ? word.find('}') + 1 : word.find_first_of(" /,)}", 2));
    throw UserError(concat("It uses ", name,
                           name == "%t" || name.starts_with("%t.")
                               ? ", a temporary file that no tool of an earlier line hands on"
                               : ", which only the test suite's configuration defines",
                           ". Give the command with --command, and write that out."));
  }
}

/// Makes the last line whole, or says why it cannot be run.
void complete(std::vector<RunLine> &lines) try {
  RunLine &run = lines.back();
  if (run.command.size() > longestCommand)
    throw UserError("Its substitutions make it longer than 1 MB.");
  if (contains(run.command, "%if "))
    throw UserError("It uses %if, which needs the test suite's configuration. Give the command with "
                    "--command, and write out the branch that you want.");
  Recipe recipe = parseCommand(run.command);
  if (recipe.input.starts_with("%t")) {
    auto writer = std::find_if(lines.rbegin() + 1, lines.rend(), [&](const RunLine &earlier) {
      return mayWrite(earlier.command, recipe.input);
    });
    if (writer != lines.rend())
      recipe = parseCommand(run.command = concat(writer->command, " && ", run.command));
  }
  requireFilledIn(recipe);
} catch (const UserError &error) {
  lines.back().refusal = concat("The RUN line on line ", lines.back().line, " cannot be run. ", error.what());
}

} // namespace

std::vector<RunLine> findRunLines(std::string_view text, const std::string &path) {
  std::vector<RunLine> lines;
  Substitutions defined, paths = substitutionsFor(path);
  for (const Directive &directive : findDirectives(text)) {
    std::string command = replaceAll(directive.text, "%%", plainPercent);
    if (directive.keyword == "RUN:") {
      for (const auto &[name, value] : defined | std::views::reverse)
        if (command.size() <= longestCommand)
          command = replaceAll(command, name, value);
      lines.push_back(
          {directive.line, fillInPaths(replaceAll(command, "%(line)", concat(directive.line)), paths)});
      complete(lines);
    } else if (command.starts_with("%{") && contains(command, "=")) {
      std::string name(trim(std::string_view(command).substr(0, command.find('='))));
      auto known = std::ranges::find(defined, name, &Substitutions::value_type::first);
      (known != defined.end() ? *known : defined.emplace_back(name, "")).second = trim(flagValue(command));
    }
  }
  for (RunLine &run : lines)
    for (std::string *words : {&run.command, &run.refusal})
      *words = replaceAll(*words, plainPercent, "%");
  return lines;
}

} // namespace lowerscope
