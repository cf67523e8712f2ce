#include "passes/why/SimilarOps.h"

#include "core/docs/Reference.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/patterns/ActionLog.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "passes/driver/Libraries.h"
#include "passes/driver/PlainRun.h"
#include "passes/probe/PassProbe.h"

namespace lowerscope {
namespace {

/// No tool lists its ops, but each name is a string in its program. The tool refuses what only looks like
/// one.
std::set<std::string> namesIn(const std::vector<std::string> &programs, std::string_view prefix,
                              const std::stop_token &stop) {
  constexpr size_t longestName = 100;
  std::set<std::string> names;
  for (const std::string &program : programs) {
    std::string text;
    forEachBlock(program, [&](std::string_view block) {
      text.erase(0, text.size() - std::min(text.size(), longestName)).append(block);
      for (size_t at = 0; (at = text.find(prefix, at)) != npos; ++at)
        if (size_t end = skipIdentifier(text, at);
            end < text.size() && text[end] == '\0' && end > at + prefix.size() && end - at < longestName)
          names.insert(text.substr(at, end - at));
      return !stop.stop_requested();
    });
  }
  throwIfStopped(stop);
  return names;
}

/// The share of their pairs of letters that both have, from 0 to 1.
double likeness(std::string_view a, std::string_view b) {
  auto pairsOf = [](std::string_view name) {
    std::string spaced = concat('_', replaceAll(name, ".", "_"), '_');
    std::set<std::string> pairs;
    for (size_t at = 0; at + 1 < spaced.size(); ++at)
      pairs.insert(spaced.substr(at, 2));
    return pairs;
  };
  std::set<std::string> one = pairsOf(a), other = pairsOf(b);
  return 2.0 *
         double(std::ranges::count_if(one, [&](const std::string &pair) { return other.contains(pair); })) /
         double(one.size() + other.size());
}

/// Without the module and the function around it.
std::string bodyOf(std::string module) {
  SnapshotPtr snapshot = readIr(verbatim(std::move(module)));
  std::vector<OpId> functions = functionsOf(*snapshot);
  return functions.empty() || snapshot->ops[functions[0]].end - functions[0] <= 2
             ? std::string(snapshot->text())
             : dedent(snapshot->text(snapshot->regions(functions[0])[0]));
}

} // namespace

std::vector<Reason> findSimilarOps(const Trace &trace, const Step &step, OpId op,
                                   const std::stop_token &stop) try {
  constexpr size_t mostShown = 3, mostReshaped = 40, mostTried = 300;
  PassProbe pass(trace, step, op, stop);
  std::optional<Probe> alone = pass.alone();
  if (!alone)
    return {};
  const Stage &stage = trace.recipe.stages[step.stage];
  std::string_view own = pass.subject().name;
  std::set<std::string> known = namesIn(programFilesOf(stage, stop), own.substr(0, own.find('.') + 1), stop);
  known.erase(std::string(own));
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const std::string &name : known)
    ranked.emplace(likeness(own.substr(own.find('.')), name.substr(name.find('.'))), name);

  std::vector<Probe> probes;
  std::vector<std::string> names;
  for (size_t rank = 0; const std::string &name : ranked | std::views::values | std::views::take(mostTried)) {
    std::vector<Probe> forms = alone->renamings(own, name);
    forms.resize(rank++ < mostReshaped ? forms.size() : 1);
    names.insert(names.end(), forms.size(), name);
    std::ranges::move(forms, std::back_inserter(probes));
  }

  std::vector<Reason> reasons;
  std::set<std::string> shown;
  for (auto &[number, result] : pass.lower(probes, names)) {
    if (shown.size() == mostShown || !shown.insert(names[number]).second)
      continue;
    std::string text = probes[number].text(number);
    Reason &reason = reasons.emplace_back(
        Reason{.kind = "similar",
               .evidence = Evidence::Exact,
               .before = bodyOf(reprint(text, stage, printFlags({.localScope = true}), stop).value_or(text)),
               .after = bodyOf(std::move(result))});
    // A driver stops at the pattern that matches.
    if (std::vector<std::string> tried = pass.patternsOn(
            text, pass.subject().is(Trait::Placeholder) ? pass.subject().registeredName() : names[number]);
        !tried.empty())
      reason.patterns.push_back({tried.back()});
    reason.explanation =
        concat(names[number], " is like it, and ", step.pass, " lowers that",
               reason.patterns.empty() ? "" : " with " + patternTitle(reason.patterns[0].spelled), '.');
  }
  return reasons;
} catch (const UserError &) {
  return {};
}

} // namespace lowerscope
