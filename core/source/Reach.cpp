#include "core/source/Reach.h"

#include "core/compilers/Compilers.h"
#include "core/source/ProgramCall.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

bool namesSomethingOutside(std::string_view option, std::string_view value) {
  // A switch or a count names nothing, though a file may be called like one.
  bool isPlain = isOneOf(value, {"true", "false"}) || parseInteger(value);
  if (isOneOf(value, {"", "-"}) ||
      (isPlain && !option.ends_with("file") && !option.ends_with("filename") && !option.ends_with("path")))
    return false;
  if (value.starts_with('~') || contains(value, "/"))
    return true;
  std::vector<std::string_view> words = splitAtAny(option, "-_");
  // The last word says what the value is, as in `output-format`.
  return !words.empty() && !isOneOf(words.back(), {"format", "type", "mode", "scope", "level"}) &&
         std::ranges::any_of(words, [](std::string_view word) {
           return startsWithAny(word,
                                {"file", "path", "folder", "librar", "command", "tool", "plugin", "dump"}) ||
                  (word.ends_with("file") && word != "profile") ||
                  isOneOf(word, {"dir", "directory", "lib", "libs", "l", "cmd", "opts", "load", "out",
                                 "output", "import", "imports", "export", "link", "linker", "archive", "exe",
                                 "program", "script"});
         });
}

/// Finds `name=value` at any depth: an option's value may be a pipeline with options of its own.
void addOptions(std::string_view text, Reach &reach) {
  for (size_t at = 0; (at = text.find('=', at)) != npos; ++at) {
    std::string_view name = trim(text.substr(0, at)), value = text.substr(at + 1);
    name = name.substr(0, name.find_last_not_of("\"'") + 1);
    name.remove_prefix(name.find_last_of(" \t\n{(,=\"'") + 1);
    value.remove_prefix(std::min(value.find_first_not_of("\"'{"), value.size()));
    // White space ends an empty value, unless it is quoted.
    if (value.data() > text.data() + at + 1)
      value = trim(value);
    value = value.substr(0, value.find_first_of(" \t\n}\"'"));
    if (namesSomethingOutside(name, value))
      reach.push_back(concat(name, '=', value));
  }
}

/// A transform script in the IR can run any pass, with options that it may compute.
void addScriptedPasses(const IrTextPtr &ir, Reach &reach) {
  std::string_view text = ir ? std::string_view(ir->text) : "";
  for (const std::string &name : allOf(&CompilerInfo::scriptOps)) {
    // Within a script the op may be written without its dialect.
    std::string mnemonic = name.substr(name.find('.') + 1);
    size_t at = text.find(mnemonic);
    while (at != npos && !contains(text.substr(at, text.find("->", at) - at), "options"))
      at = text.find(mnemonic, at + 1);
    if (at != npos)
      reach.push_back("a pass with options in " + name);
  }
}

void addTool(const Stage &stage, bool isKnown, Reach &reach) {
  if (!isKnown && !stage.tool.empty() && stage.tool != embeddedTool)
    reach.push_back("the program " + stage.tool);
}

} // namespace

Reach reachOf(const Stage &stage, const IrTextPtr &ir) {
  Reach reach;
  addOptions(stage.pipeline, reach);
  for (size_t i = 0; i < stage.flags.size(); ++i) {
    std::string flag = stage.flags[i];
    if (!contains(flag, "=") && i + 1 < stage.flags.size() && flagName(stage.flags[i + 1]).empty() &&
        !stage.flags[i + 1].starts_with('@'))
      flag += '=' + stage.flags[++i];
    if (flag.starts_with('@'))
      reach.push_back(flag);
    else if (!observesRun(flag))
      addOptions(flag, reach);
  }
  // Any variable may make a loader or a launcher script run something else.
  for (const std::string &entry : stage.environment)
    if (contains(entry, "=") &&
        (startsWithAny(entry, {"LD_", "PATH="}) ||
         (!parseInteger(flagValue(entry)) && !isOneOf(flagValue(entry), {"", "true", "false"}))))
      reach.push_back(entry);
  if (isListed(concat(stage.pipeline, join(stage.flags, " ")), &CompilerInfo::scriptPasses))
    addScriptedPasses(ir, reach);
  return reach;
}

Reach reachOfRunLine(const Recipe &recipe, const IrTextPtr &ir, const std::string &vouched) {
  Reach reach;
  for (const Stage &stage : recipe.stages) {
    addTool(stage, stage.tool == vouched || (isNamedLikeTool(stage.tool) && !contains(stage.tool, "/")),
            reach);
    std::ranges::move(reachOf(stage, ir), std::back_inserter(reach));
  }
  return reach;
}

Reach reachOfRecording(const Trace &trace, const std::string &vouched) {
  Reach reach;
  for (const Stage &stage : trace.recipe.stages) {
    addTool(stage, stage.tool == vouched, reach);
    std::ranges::move(reachOf(stage, trace.source), std::back_inserter(reach));
  }
  for (const Step &step : trace.steps) {
    addOptions(pipelineOf(step.passes()), reach);
    if (isListed(step.pass, &CompilerInfo::scriptPasses) && step.before != none)
      addScriptedPasses(trace.steps[step.before].ir, reach);
  }
  addOptions(pipelineOf(trace.notRun), reach);
  return reach;
}

void requireTrust(std::string_view subject, const Reach &reach) {
  std::set<std::string> each(reach.begin(), reach.end());
  if (!each.empty())
    throw UserError(
        concat(subject, " names a path, a plugin or a program: ", shorten(join(each, ", "), 600),
               ". It can do anything that you can. If you trust where it came from, add --trust."));
}

} // namespace lowerscope
