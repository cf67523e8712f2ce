#include "core/export/LitTest.h"

#include "core/explain/Converters.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/support/Paths.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// A line as a FileCheck pattern. `nameOf` gives the pattern for each value's name.
std::string patternOf(std::string_view line, const std::function<std::string(std::string_view)> &nameOf) {
  std::string pattern;
  size_t stringEnd = 0;
  for (size_t at = 0, end = 0; at < line.size(); at = end) {
    char c = line[at];
    if (c == '"' && at >= stringEnd)
      stringEnd = skipString(line, at);
    bool isValue = c == '%' && at >= stringEnd;
    end = isValue ? skipValueName(line, at) : at + 1;
    if (isValue)
      pattern += '%' + nameOf(line.substr(at, end - at));
    else if ((c == '[' || c == '{') && end < line.size() && line[end] == c)
      pattern += concat("{{[", c, "]}}");
    else
      pattern += c;
  }
  // A literal brace or bracket before such a block would open it early.
  return replaceAll(pattern, "{{{[", "{{[{]}}{{[");
}

/// FileCheck's variables for the values of one function.
class Captures {
public:
  bool knows(std::string_view value) const { return variables.contains(value); }
  std::string use(std::string_view value) const { return concat("[[", variables.find(value)->second, "]]"); }

  /// A value that has only a number is named after its op.
  std::string define(std::string_view value, std::string_view mnemonic) {
    std::string stem(value.size() > 1 && isLetter(value[1]) ? value.substr(1)
                     : mnemonic.empty()                     ? "value"
                                                            : mnemonic);
    for (char &c : stem)
      c = isLetter(c) || isDigit(c) ? char(std::toupper(c)) : '_';
    std::string variable = stem;
    while (!taken.insert(variable).second)
      variable = concat(stem, '_', ++repeats[stem]);
    return concat("[[", variables[std::string(value)] = variable, ":.+]]");
  }

private:
  std::map<std::string, std::string, std::less<>> variables;
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
};

std::string symbolPattern(std::string_view symbol) {
  return patternOf(concat('@', symbol), [](std::string_view name) { return std::string(name.substr(1)); });
}

} // namespace

Checks checksAgainst(const Analysis &analysis, const Finding &finding, const Reproducer &reproducer) {
  if (finding.isOfRun())
    return {": {{^}}ok:"};
  FindingKind kind = finding.explanation.kind;
  auto opOf = [&](OpRef op) { return analysis.plainSnapshot(op.step)->ops[op.op]; };
  std::string unwanted;
  if (finding.op != none && isOneOf(kind, {FindingKind::Leftover, FindingKind::UnknownDialect})) {
    unwanted = opOf({finding.step, finding.op}).name;
  } else if (finding.op != none && finding.severity != Severity::Error) {
    std::string line(firstLineFromName(*analysis.plainSnapshot(finding.step), finding.op));
    unwanted = replaceAll(
        patternOf(withoutSecrets(trim(line)), [](std::string_view) { return "{{[^ ,]+}}"; }), "…", "{{.*}}");
  } else if (finding.cause && finding.cause->op) {
    // Without this, a conversion that did nothing would pass.
    Op guilty = opOf(finding.cause->op);
    if (kind == FindingKind::Unconverted ||
        std::ranges::count(convertersOf(analysis, guilty.dialect(), finding.cause->step, {}),
                           finding.cause->step, &Converter::step) > 0)
      unwanted = guilty.is(Trait::Function) || guilty.is(Trait::Terminator) || guilty.is(Trait::Call)
                     ? ""
                     : guilty.name;
  }

  return checksAgainst(unwanted, reproducer);
}

Checks checksAgainst(std::string_view unwanted, const Reproducer &reproducer) {
  Checks checks;
  SnapshotPtr input = readIr(verbatim(reproducer.ir));
  for (OpId function : functionsOf(*input)) {
    if (input->ops[function].symbol.empty() || hasKeyword(*input, function, "private"))
      continue;
    // A NOT holds only between its neighbours, and the op may be above the label or on its line.
    if (!unwanted.empty() && (input->ops[function].name == unwanted ||
                              std::ranges::any_of(std::views::iota(0, function), [&](OpId earlier) {
                                return !input->encloses(earlier, function);
                              })))
      checks.push_back(concat("-NOT: ", unwanted));
    checks.push_back("-LABEL: " + symbolPattern(input->ops[function].symbol));
    break;
  }
  if (checks.empty())
    checks.emplace_back(": module");
  if (!unwanted.empty())
    checks.push_back(concat("-NOT: ", unwanted));
  return checks;
}

Checks checksFor(std::string_view ir) {
  SnapshotPtr snapshot = readIr(verbatim(std::string(ir)));
  std::vector<std::string_view> lines = splitLines(ir);
  bool skipsModule = lines.size() > 2 && trim(lines[0]) == "module {";
  Checks checks;
  Captures captures;
  for (size_t at = skipsModule; at + skipsModule < lines.size(); ++at) {
    std::string_view line = trim(lines[at]);
    OpId op = snapshot->opAtLine(int(at) + 1);
    const Op *starting = op != none && snapshot->ops[op].line == at + 1 ? &snapshot->ops[op] : nullptr;
    std::string indent(std::max<ptrdiff_t>(0, line.data() - lines[at].data() - (skipsModule ? 2 : 0)), ' ');
    std::string directive = checks.empty() ? ":       " : "-NEXT:  ";
    // A label may hold no variable, so the arguments follow on a line of their own.
    if (size_t open = starting && starting->is(Trait::Function) && !starting->isGeneric
                          ? findTopLevel(line, "(")
                          : npos;
        open != npos) {
      checks.push_back(concat("-LABEL: ", indent,
                              patternOf(line.substr(0, open + 1),
                                        [](std::string_view name) { return std::string(name.substr(1)); })));
      line.remove_prefix(open + 1);
      directive = "-SAME:      ";
      captures = {};
    }
    // The printer uses a name again in another region, so each definition is captured afresh.
    std::string_view results = line.substr(
        0, starting && line.starts_with('%') && !starting->is(Trait::Function) ? line.find(" = ") : 0);
    checks.push_back(concat(directive, indent, patternOf(line, [&](std::string_view name) {
                              std::string_view after = line.substr(name.data() - line.data() + name.size());
                              bool isResult = name.data() < results.data() + results.size();
                              return isResult || !captures.knows(name) || after.starts_with(": ") ||
                                             after.starts_with(" = ")
                                         ? captures.define(name, isResult ? starting->mnemonic() : "")
                                         : captures.use(name);
                            })));
  }
  return checks;
}

LitTest litTest(const Reproducer &reproducer, const Checks &checks, int secondsAllowed) {
  std::string about = describeReproducer(reproducer, "");
  LitTest test{.prefix = "CHECK"};
  while (contains(reproducer.ir, test.prefix) || contains(about, test.prefix))
    test.prefix = "X" + test.prefix;

  constexpr std::string_view placeholder = "INPUT_FILE";
  std::string run = replaceAll(portableCommand(reproducer, placeholder), "%", "%%");
  run.replace(run.find(placeholder), placeholder.size(), "%s");
  // lit would take a RUN: from anywhere, also from a string in the IR, were it not for the END.
  test.text = concat("// RUN: ", secondsAllowed > 0 ? concat("timeout ", secondsAllowed, ' ') : "", run,
                     checks.empty() ? " -o %t" : " | FileCheck %s",
                     checks.empty() || test.prefix == "CHECK" ? "" : " --check-prefix=" + test.prefix,
                     "\n// END.\n\n", commented(about, "//"), '\n');
  for (const std::string &check : checks)
    test.text += concat("// ", test.prefix, check, '\n');
  test.text += concat('\n', reproducer.ir);
  return test;
}

} // namespace lowerscope
