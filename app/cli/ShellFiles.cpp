#include "app/cli/ShellFiles.h"

#include "core/support/Shell.h"
#include "core/support/Text.h"

#include <ranges>

namespace lowerscope {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + replaceAll(replaceAll(replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq"),
                            "\n", "\n\\&");
}

std::string manFlags(const CommandHelp &command, const CommandHelp *shared) {
  std::string out;
  for (const FlagHelp &flag : command.flags)
    if (!shared || std::ranges::count(shared->flags, flag.summary, &FlagHelp::summary) == 0)
      out += concat(".TP\n\\fB", roff(join(flag.names, ", ")), flag.names.empty() ? "\\fI" : " \\fI",
                    roff(flag.choices.empty() ? flag.value : join(flag.choices, "|")), "\\fR\n",
                    roff(flag.summary), '\n');
  return out;
}

std::string manPage(const std::vector<CommandHelp> &commands) {
  const CommandHelp &program = commands[0];
  std::string out =
      concat(".TH LOWERSCOPE 1\n.SH NAME\nlowerscope \\- a debugger for MLIR lowerings\n.SH SYNOPSIS\n"
             ".B lowerscope\n[\\fICOMMAND\\fR] [\\fISOURCE\\fR] [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n",
             roff(program.summary), "\n.SH OPTIONS\nCommands that take a source take these too.\n",
             manFlags(program, nullptr), ".SH COMMANDS\n");
  for (const CommandHelp &command : commands | std::views::drop(1))
    out += concat(".SS ", command.name, '\n', roff(command.summary), ".\n", manFlags(command, &program),
                  ".PP\n.nf\n", roff(command.footer), "\n.fi\n");
  return concat(out, ".SH NOTES\n", replaceAll(roff(program.footer), "\n\\&\n", "\n.PP\n"), '\n');
}

std::string bashCompletion(const std::vector<CommandHelp> &commands) {
  std::string flagCases, valueCases;
  std::vector<std::string> names;
  for (const CommandHelp &command : commands | std::views::reverse) {
    std::string pattern = &command == commands.data() ? "*" : names.emplace_back(command.name);
    std::vector<std::string> flags;
    for (const FlagHelp &flag : command.flags) {
      flags.insert(flags.end(), flag.names.begin(), flag.names.end());
      if (!flag.choices.empty() && !flag.names.empty())
        valueCases += concat("    ", pattern, ':', flag.names.back(),
                             ") words=", shellQuote(join(flag.choices, " ")), " ;;\n");
    }
    flagCases += concat("      ", pattern, ") words=", shellQuote(join(flags, " ")), " ;;\n");
  }
  return concat(R"(# shellcheck shell=bash
_lowerscope() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  COMPREPLY=()
  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]} in
    *:--tool) mapfile -t COMPREPLY < <(compgen -c -X '!*-opt*' -- "$word") ;;
    *:--tour | tour:tour) words=$("${COMP_WORDS[0]}" tour 2>/dev/null | cut -d ' ' -f 1) ;;
)",
                valueCases, R"(  esac
  if [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
)",
                flagCases, R"(    esac
  elif [[ $COMP_CWORD -eq 1 ]]; then
    words=)",
                shellQuote(join(names, " ")), R"(
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  local each
  while read -r each; do
    [[ -n $each && $each == "$word"* ]] && COMPREPLY+=("$each")
  done <<<"${words// /$'\n'}"
  return 0
}
complete -o default -F _lowerscope lowerscope
)");
}

std::string zshCompletion(const std::vector<CommandHelp> &commands) {
  std::string cases, names;
  for (const CommandHelp &command : commands | std::views::reverse) {
    bool isProgram = &command == commands.data();
    if (!isProgram)
      names += concat("\n  ", shellQuote(concat(command.name, ':', command.summary)));
    cases += concat("  ", isProgram ? "*" : command.name, ") _arguments -S '*:file:_files'");
    for (const FlagHelp &flag : command.flags)
      for (const std::string &name : flag.names)
        cases +=
            concat(" \\\n    ", shellQuote(concat('*', name, '[', replaceAll(flag.summary, "]", "\\]"), ']',
                                                  flag.value.empty() ? ""
                                                  : flag.choices.empty()
                                                      ? ":value:_files"
                                                      : concat(":value:(", join(flag.choices, " "), ')'))));
    cases += " ;;\n";
  }
  return concat("#compdef lowerscope\nlocal -a subcommands=(", names,
                "\n)\n(( CURRENT == 2 )) && _describe command subcommands\ncase $words[2] in\n", cases,
                "esac\n");
}

} // namespace

std::string shellFile(const std::string &kind, const std::vector<CommandHelp> &commands) {
  return (kind == "man" ? manPage : kind == "bash" ? bashCompletion : zshCompletion)(commands);
}

} // namespace lowerscope
