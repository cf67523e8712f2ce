// Warns of live ops that a pipeline set out to remove, and that are still there at its end.
#include "core/explain/Blame.h"
#include "core/explain/Checks.h"
#include "core/explain/Converters.h"
#include "core/explain/Legality.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

class LeftoverSearch {
public:
  LeftoverSearch(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), stop(std::move(stop)), last(int(trace.steps.size()) - 1),
        end(analysis.plainSnapshot(last)) {
    for (int step : trace.route(0, last))
      for (const DialectInfo *dialect : describedDialects())
        if (std::ranges::count(dialect->finalizers, trace.steps[step].pass) > 0)
          finalizer = step;
    for (const Op &op : end->ops)
      if (op.is(Trait::Function) && op.hasRegions() && !op.info->dialect->companions.empty()) {
        translatedModules.insert(op.parent);
        translated = op.info->dialect;
      }
    std::vector<bool> live = liveOps(*end);
    for (OpId op = 0; op < end->ops.size(); ++op)
      if (live[op] && !isContainer(op))
        (end->ops[op].is(Trait::UncheckedCast) ? casts : byDialect[end->ops[op].dialect()]).push_back(op);
  }

  std::vector<Finding> run() {
    auto isTranslated = [&](std::string_view dialect) {
      return translated && matchesAny(dialect, translated->companions);
    };
    bool leavesMlir = translated && finalizer != none;
    // While there is more to convert and no pass was to remove them, casts are how a conversion is meant to
    // look.
    bool castsRemain =
        !casts.empty() && (finalizer != none ||
                           (translated && std::ranges::all_of(byDialect | std::views::keys, isTranslated)));
    std::vector<Finding> findings;
    for (auto [dialect, ops] : byDialect) {
      const std::vector<Converter> &own = converters(dialect);
      // A pass that is nested was not meant for the ops elsewhere.
      auto isUnreached = [&](OpId op) { return !isInTranslatedCode(op) && !wasWithinReach(op, own); };
      bool wasToGo = wasConvertedAway(dialect, ops.size() - std::ranges::count_if(ops, isUnreached));
      std::erase_if(ops, [&](OpId op) {
        bool wasMissed = wasToGo && !isUnreached(op);
        bool stopsTranslation = leavesMlir && !isTranslated(dialect) && isInTranslatedCode(op);
        return !wasMissed && !stopsTranslation &&
               !wasWithinReach(op, ownConvertersOf(trace, end->ops[op], last));
      });
      if (!ops.empty())
        findings.push_back(describe(ops));
    }
    // A function stays unconverted for the sake of what is in it.
    if (findings.size() > 1)
      std::erase_if(findings, [&](const Finding &finding) { return hasOpenSignature(end->ops[finding.op]); });
    if (castsRemain && findings.empty())
      findings.push_back(describe(casts));
    else if (castsRemain)
      findings[0].explanation.table.rows.push_back(
          {{std::string(end->ops[casts[0]].name), concat(casts.size())}});
    return findings;
  }

private:
  const std::vector<Converter> &converters(std::string_view dialect) {
    auto [entry, isNew] = knownConverters.try_emplace(dialect);
    if (isNew)
      entry->second = convertersOf(analysis, dialect, last, stop);
    return entry->second;
  }

  /// A pass cannot remove the op that it runs on, and a module only holds what was converted. The same goes
  /// for their terminators.
  bool isContainer(OpId id) {
    const Op &op = end->ops[id];
    if (op.parent != none && op.is(Trait::Terminator) && op.dialect() == end->ops[op.parent].dialect())
      return isContainer(op.parent);
    if (op.is(Trait::Module))
      return true;
    if (!op.hasRegions() || op.is(Trait::Function) || op.symbol.empty())
      return false;
    return std::ranges::any_of(converters(op.dialect()), [&](const Converter &converter) {
      return std::ranges::any_of(trace.steps[converter.step].anchors, [&](const Anchor &anchor) {
        return std::ranges::count(anchor, op.name) > 0;
      });
    });
  }

  /// Only the functions and globals of a module that has final functions are translated. A compiler such as
  /// IREE keeps its own ops around that module, and beside them.
  bool isInTranslatedCode(OpId id) const {
    while (end->ops[id].parent != none && !end->ops[end->ops[id].parent].is(Trait::Module))
      id = end->ops[id].parent;
    const Op &top = end->ops[id];
    return translatedModules.contains(top.parent) &&
           (!top.hasRegions() || top.symbol.empty() || top.is(Trait::Function));
  }

  bool wasWithinReach(OpId id, const std::vector<Converter> &passes) const {
    Anchor around;
    for (OpId op = id; !passes.empty() && op != none && !end->isRoot(op); op = end->ops[op].parent)
      around.emplace(around.begin(), end->ops[op].name);
    // A function may have gone into another dialect since.
    auto isSameOp = [](const std::string &a, const std::string &b) {
      return a == b || (opInfo(a).is(Trait::Function) && opInfo(b).is(Trait::Function));
    };
    return std::ranges::any_of(passes, [&](const Converter &converter) {
      return std::ranges::any_of(trace.steps[converter.step].anchors, [&](const Anchor &anchor) {
        return anchor.size() <= around.size() &&
               std::equal(anchor.begin(), anchor.end(), around.begin(), isSameOp);
      });
    });
  }

  bool wasConvertedAway(std::string_view dialect, int remaining) {
    const std::vector<Converter> &own = converters(dialect);
    if (!hasWholeConverter(own) || isProducedAfter(analysis, dialect, own.back().step, stop))
      return false;
    int removed = 0;
    for (const Converter &converter : own)
      removed += std::max(0, converter.removed);
    return removed >= remaining ||
           !trace.steps[own.back().step].counts.byDialect.contains(std::string(dialect));
  }

  Finding describe(const std::vector<OpId> &ops) const {
    auto worker =
        std::ranges::find_if(ops, [&](OpId op) { return !isAuxiliary(*end, op) && !isTerminator(*end, op); });
    OpRef shown{last, worker == ops.end() ? ops[0] : *worker},
        culprit{last, opServedBy(analysis, shown, stop)};
    const Op &guilty = end->ops[culprit.op];
    std::string_view name = end->ops[shown.op].name;
    Explanation out{.kind = FindingKind::Leftover, .table = {{"left over", "count"}}};
    std::map<std::string_view, int> counts;
    for (OpId op : ops)
      ++counts[end->ops[op].name];
    for (auto [kind, count] : counts)
      out.table.rows.push_back({{std::string(kind), concat(count)}, kind == name});
    out.headline = concat(
        "The pipeline ends with ", counted(counts[name], concat(name, " op")),
        counts.size() > 1 ? concat(" and ", ops.size() - counts[name], " more of its dialect") : "",
        " still in use",
        culprit == shown ? "" : concat(", because the ", nameInProse(guilty), " was not converted"), '.');

    std::optional<Cause> cause = blameSurvivor(analysis, culprit, stop);
    if (guilty.is(Trait::UncheckedCast)) {
      cause = blameCreator(analysis, culprit, stop);
      out.advice = finalizer > cause->step
                       ? "These casts do not cancel: two conversions disagree about the type."
                       : concat("The ops on both sides are converted, so the casts can cancel. Run ",
                                finalizer == none ? join(guilty.info->dialect->finalizers, " or ")
                                                  : trace.steps[finalizer].pass,
                                " last.");
    } else if (!cause) {
      cause = blameCreator(analysis, culprit, stop);
      cause->step = cause->step == 0 ? std::max(finalizer, 0) : cause->step;
      out.advice = concat("No pass of the pipeline converts it. Add one that lowers ", guilty.dialect(), '.');
    } else if (int latest = convertersOfOp(analysis, guilty, last, stop).back().step; latest < cause->step) {
      out.advice = concat("Run ", trace.steps[latest].pass, " after ", trace.steps[cause->step].pass, '.');
    } else {
      out.advice = concat(ownConvertersOf(trace, guilty, last).empty()
                              ? concat("The rest of ", guilty.dialect(), " was converted. ")
                              : "",
                          "Add the pass that lowers this op, or change the op so that a pattern takes it.");
    }
    out.advice += " Whatever reads the result next is likely to refuse it.";
    Finding finding = findingAt(analysis, shown, std::move(out), stop);
    finding.cause = std::move(cause);
    return finding;
  }

  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
  int last, finalizer = none;
  SnapshotPtr end;
  const DialectInfo *translated = nullptr; ///< The final dialect that some functions have reached.
  std::set<OpId> translatedModules;
  std::vector<OpId> casts;                                 ///< The live unrealized ones.
  std::map<std::string_view, std::vector<OpId>> byDialect; ///< The other live ops.
  std::map<std::string_view, std::vector<Converter>> knownConverters;
};

std::vector<Finding> findLeftovers(const Analysis &analysis, const std::stop_token &stop) {
  return LeftoverSearch(analysis, stop).run();
}

const Registered<RunCheck> check({"leftovers", findLeftovers});

} // namespace
} // namespace lowerscope
