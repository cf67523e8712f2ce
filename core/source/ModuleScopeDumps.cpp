#include "core/source/ModuleScopeDumps.h"

#include "core/compilers/Compilers.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// The module's text before and after the op.
std::array<std::string_view, 2> around(const OpHeading &scope, const IrTextPtr &module) {
  Outline outline(module);
  std::vector<Outline::Path> found = outline.find(scope);
  std::string_view text = module->text, op = found.size() == 1 ? outline.textAt(found[0]) : text.substr(0, 0);
  return {std::string_view(text.begin(), op.begin()), std::string_view(op.end(), text.end())};
}

bool losesLines(const std::array<std::string_view, 2> &before, const std::array<std::string_view, 2> &after) {
  std::unordered_set<std::string_view> kept;
  for (std::string_view part : after)
    for (std::string_view line : splitLines(part))
      kept.insert(line);
  return std::ranges::any_of(before, [&](std::string_view part) {
    return std::ranges::any_of(splitLines(part), [&](std::string_view line) { return !kept.contains(line); });
  });
}

} // namespace

IrTextPtr opInScope(const OpHeading &scope, const IrTextPtr &module) {
  if (scope.name.empty() || scope == readHeading(module->text))
    return module;
  Outline outline(module);
  std::vector<Outline::Path> found = outline.find(scope);
  if (found.size() != 1)
    return module;
  auto op = std::make_shared<IrText>(outline.extract(found[0]));
  op->aliasNames = module->aliasNames;
  return op;
}

void ModuleScopeDumps::close(const Dump &next, const IrTextPtr &module) {
  Pass &last = group.back();
  bool isOwn = last.before == lastModule;
  last.after = isOwn ? module : opInScope(last.dump.scope, module);
  if (!isOwn) {
    auto before = around(last.dump.scope, lastModule), after = around(last.dump.scope, module);
    bool isListedChild = family + 1 == group.size() && runsNested(group[0].dump.pass, last.dump.pass, true);
    isOwn = family > 0 && (isListedChild || (before != after && losesLines(before, after)));
    // The parent has removed the function; or else the pass has added to the module, as some do.
    if (isOwn ? last.after == module : before != after)
      last.after = isOwn ? last.before : module;
    // The parent runs a child on one function again because it has changed that, and the two cannot be told
    // apart.
    if (isListedChild && next.isBefore && next.pass == last.dump.pass && next.scope == last.dump.scope)
      last.after = last.before;
  }
  if (isOwn)
    std::tie(family, afterFamily) = std::pair(group.size(), module);
}

void ModuleScopeDumps::flush(bool isInterrupted) {
  if (group.size() > 1 && !group.back().after && family + 1 == group.size() &&
      runsNested(group[0].dump.pass, group.back().dump.pass, true))
    ++family;
  auto end = [&](Pass &pass, const IrTextPtr &ir) {
    pass.dump.isBefore = false;
    assembler.add(pass.dump, ir);
  };
  for (size_t i = 0; i < group.size(); ++i) {
    Pass &pass = group[i];
    if (pass.after || isInterrupted || pass.dump.failed)
      assembler.add(pass.dump, pass.before);
    for (Diagnostic &diagnostic : pass.said)
      assembler.add(std::move(diagnostic));
    if (!pass.after && isInterrupted)
      break;
    if ((i > 0 || family <= 1) && (pass.after || pass.dump.failed))
      end(pass, pass.after ? pass.after : pass.before);
    if (family > 1 && i + 1 == family) {
      group[0].dump.failed = pass.dump.failed;
      end(group[0], afterFamily);
    }
  }
  group.clear();
  family = 0;
}

void ModuleScopeDumps::add(const Dump &dump, const IrTextPtr &module) {
  IrTextPtr op = opInScope(dump.scope, module);
  if (!group.empty()) {
    group.back().dump.failed = dump.failed;
    close(dump, module);
  }
  if (op == module || !dump.isBefore)
    flush(false);
  lastModule = module;
  if (dump.isBefore)
    group.push_back(
        {{.isBefore = true, .pass = dump.pass, .options = dump.options, .scope = dump.scope}, op});
}

std::string ModuleScopeDumps::finish(std::optional<StepStatus> status) {
  if (group.empty())
    return {};
  std::string unseen = status ? "" : group.back().dump.pass;
  group.back().dump.failed = status == StepStatus::Failed;
  flush(status == StepStatus::Interrupted);
  return unseen;
}

} // namespace lowerscope
