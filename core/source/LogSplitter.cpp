#include "core/source/LogSplitter.h"

#include "core/compilers/Compilers.h"
#include "core/ir/Aliases.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <cstring>

namespace lowerscope {

/// Past the aliases.
static std::string_view opIn(std::string_view dump) {
  while (Aliases::findDefinition(dump) != npos)
    takeLine(dump);
  return dump;
}

/// For needles that start with a common letter, on which `find` is slow.
static size_t search(std::string_view dump, std::string_view needle, size_t from = 0) {
  const void *found = memmem(dump.data() + from, dump.size() - from, needle.data(), needle.size());
  return found ? static_cast<const char *>(found) - dump.data() : npos;
}

static bool hasInnerModule(std::string_view dump) {
  return search(dump, "  module ") != npos || search(dump, concat("  ", usualTopOp)) != npos;
}

/// The name of a module's first op.
static std::string firstOpIn(std::string_view dump) {
  takeLine(dump = opIn(dump));
  return readHeading(trim(takeLine(dump)).substr(0, 400)).name;
}

/// Those that its locations name, or the first few of them.
static std::set<std::string_view> filesIn(std::string_view dump, size_t most) {
  std::set<std::string_view> files;
  for (size_t at = 0; files.size() < most && (at = search(dump, "loc(\"", at)) != npos;)
    if (size_t end = dump.find('"', at += 5); end != npos && dump.substr(end).starts_with("\":"))
      files.insert(dump.substr(at, end - at));
  return files;
}

static bool shareNoFile(std::string_view dump, std::string_view other) {
  auto areApart = [&](size_t most) {
    std::set<std::string_view> own = filesIn(dump, most), theirs = filesIn(other, most);
    return !own.empty() && !theirs.empty() &&
           std::ranges::none_of(own, [&](std::string_view file) { return theirs.contains(file); });
  };
  // The first file settles it for nearly every dump.
  return areApart(1) && areApart(npos);
}

LogSplitter::Contents::Contents(std::string_view dump) {
  for (dump = opIn(dump); !dump.empty();) {
    std::string_view line = takeLine(dump), code = trim(line);
    if (code.empty() || (!isLetter(code[0]) && code[0] != '%' && code[0] != '"'))
      continue;
    // Most lines have an op that was seen before, and need not be read.
    if (size_t equals = code.find(" = "); code[0] == '%' && !code.ends_with('{') && equals != npos) {
      std::string_view name = code.substr(equals + 3);
      name = name.substr(0, name.find(' '));
      if (working.contains(name)) {
        ++dialects.find(name.substr(0, name.find('.')))->second;
        ++ops;
        continue;
      }
    }
    OpHeading op = readHeading(code.substr(0, 400));
    if (!op.symbol.empty() && code.ends_with('{'))
      (line.starts_with("   ") ? nested : defined).insert(concat(op.name, " @", op.symbol));
    ++dialects[op.name.substr(0, op.name.find('.'))];
    ++ops;
    if (code[0] == '%')
      working.insert(op.name);
  }
}

bool LogSplitter::startsAnother(const Dump &dump, const OpHeading &op) const {
  bool startsAlike = dump.pass == first.pass && dump.isBefore == first.isBefore &&
                     (isModule(firstOp) ? isModule(op) : op == firstOp);
  bool isPaired = dump.isBefore && !lastWasBefore && depth == 0 && isModule(op);

  if (dump.followsCrash && (startsAlike || isModule(op)))
    return true;
  // No pass has run since the last dump, or the input is back.
  if (startsAlike && dump.isBefore && isModule(op) && dump.body != lastModule &&
      ((isPaired && lastWasModule) || dump.body == first.body))
    return true;

  // Elsewhere a pass may have renamed every symbol, so it takes dialects that were gone and are back.
  bool mayRename = !startsAlike && (!isPaired || dump.body == lastModule);
  if (mayRename &&
      (!isModule(op) || !lastWithInnerModules.empty() || firstOpIn(dump.body) == firstOpIn(lastModule)))
    return false;
  const Contents now(dump.body);
  auto isMostlyOf = [&](auto isWanted) {
    int ops = 0;
    for (const auto &[dialect, count] : now.dialects)
      ops += isWanted(dialect) ? count : 0;
    return 2 * ops >= now.ops && ops > 0;
  };
  auto wasThereFirst = [&](const std::string &dialect) { return firstContents.dialects.contains(dialect); };
  if (mayRename && !isMostlyOf(wasThereFirst))
    return false;
  const std::string &before = isModule(op) ? lastModule : lastOfFirstOp;
  const Contents previous(before), outer(lastWithInnerModules);
  auto symbolOf = [](const std::string &name) { return name.substr(name.find('@')); };
  if (previous.ops == 0 ||
      std::ranges::any_of(now.defined, [&](const std::string &name) { return outer.nested.contains(name); }))
    return false;
  std::set<std::string> known;
  for (const Contents *earlier : {&previous, &firstContents})
    for (const std::set<std::string> *names : {&earlier->defined, &earlier->nested})
      std::ranges::transform(*names, std::inserter(known, known.end()), symbolOf);

  if (!mayRename && !now.defined.empty() && !previous.defined.empty() &&
      std::ranges::none_of(now.defined,
                           [&](const std::string &name) { return known.contains(symbolOf(name)); }))
    return true;
  auto wasThereLast = [&](const std::string &dialect) { return previous.dialects.contains(dialect); };
  // A pass that replaces every op does so with those of another dialect.
  bool hasOtherOps =
      now.working.size() > 1 && previous.working.size() > 1 &&
      std::ranges::none_of(now.working,
                           [&](const std::string &name) { return previous.working.contains(name); }) &&
      std::ranges::all_of(now.dialects | std::views::keys, wasThereLast);
  if (startsAlike && lastWithInnerModules.empty() &&
      (hasOtherOps || (shareNoFile(dump.body, before) && shareNoFile(dump.body, first.body))))
    return true;
  return isMostlyOf(
      [&](const std::string &dialect) { return wasThereFirst(dialect) && !wasThereLast(dialect); });
}

void LogSplitter::add(Dump &dump) {
  OpHeading op = readHeading(opIn(dump.body).substr(0, opIn(dump.body).find('\n')));
  if (dumps == 0 || startsAnother(dump, op)) {
    sawBoundary = dumps > 0;
    first = {.isBefore = dump.isBefore, .pass = dump.pass, .body = dump.body};
    firstOp = op;
    hasFailedPass = false;
    firstContents = Contents(dump.body);
    size_t at = opIn(dump.body).find('@');
    std::string_view symbol = opIn(dump.body).substr(std::min(at, opIn(dump.body).size()));
    parts.push_back(
        {{.title = symbol.empty() ? "a module" : shorten(symbol.substr(0, symbol.find_first_of("( \n")), 80),
          .isDumped = true,
          .size = dump.body.size()},
         dumps,
         dumps == 0 ? 0 : dump.outputBefore});
    depth = 0;
    lastModule = lastOfFirstOp = lastWithInnerModules = "";
  }
  ++dumps;
  depth = std::max(0, depth + (dump.isBefore ? 1 : -1));
  lastWasBefore = dump.isBefore;
  lastWasModule = isModule(op);

  // What seemed to be other compilations were those that this pass made on the side.
  if (isListed(dump.pass, &CompilerInfo::sideCompilations)) {
    if (dump.isBefore)
      partsBeforeSide = parts.size();
    else if (size_t own = partsBeforeSide.value_or(partsAtLastSide + 1); own < parts.size())
      parts.resize(own);
    if (!dump.isBefore)
      std::tie(partsBeforeSide, partsAtLastSide) = std::pair(std::nullopt, parts.size());
  }
  // A pipeline that goes on with the whole module has outlived any error before.
  hasFailedPass |= dump.failed;
  if (hasFailedPass || (isModule(op) && dump.scope.name.empty()))
    parts.back().compilation.ending = hasFailedPass ? Ending::Failed : Ending::Finished;

  if (isModule(op) && hasInnerModule(dump.body))
    lastWithInnerModules = dump.body;
  if (isModule(op) && !isModule(firstOp))
    lastOfFirstOp = dump.body;
  if (isModule(op) || op == firstOp)
    (isModule(op) ? lastModule : lastOfFirstOp) = std::move(dump.body);
}

void LogSplitter::add(const Diagnostic &diagnostic) {
  if (diagnostic.severity != Severity::Error || parts.empty())
    return;
  // With every pass seen to end well, it is of the next input or a later tool, unless the result is being
  // translated.
  bool isOutsidePasses = first.isBefore && !lastWasBefore && depth == 0;
  if (!isOutsidePasses || (diagnostic.where.line > 0 && wording::speaksOfTranslation(diagnostic.message)))
    parts.back().compilation.ending = Ending::Failed;
  else if (diagnostic.where.line > 0 && !hasFailedPass && strayError.empty() &&
           parts.back().compilation.ending != Ending::Failed)
    strayError = concat(shortPlace(diagnostic.where), ": ", shorten(diagnostic.message, 300));
}

std::vector<LogSplitter::Part> LogSplitter::finish(std::string_view output) {
  for (size_t i = parts.size(); i-- > 0;) {
    size_t start = std::min(parts[i].outputBefore, output.size());
    parts[i].compilation.part = int(i) + 1;
    if (wording::reportsCrash(output.substr(start)))
      parts[i].compilation.ending = Ending::Crashed;
    output = output.substr(0, start);
  }
  return std::move(parts);
}

} // namespace lowerscope
