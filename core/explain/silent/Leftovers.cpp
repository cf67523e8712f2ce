#include "core/explain/Blame.h"
#include "core/explain/Converters.h"
#include "core/explain/Legality.h"
#include "core/explain/silent/Checks.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace lowerscope {
namespace {

constexpr std::string_view unrealizedCast = "builtin.unrealized_conversion_cast";

/// Dialects that are translated to LLVM IR.
bool isTranslated(std::string_view dialect) {
  return isOneOf(dialect, {"llvm", "nvvm", "rocdl"}) || dialect.starts_with("arm_") ||
         dialect.starts_with("x86") ||
         isOneOf(dialect, {"builtin", "gpu", "omp", "acc", "amx", "ptr", "xevm", "vcix", "transform"});
}

class Search {
public:
  Search(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), stop(std::move(stop)), last(int(trace.steps.size()) - 1),
        end(analysis.plainSnapshot(last)) {
    for (int step : trace.route(0, last))
      if (contains(trace.steps[step].pass, "reconcile-unrealized") ||
          contains(trace.steps[step].pass, "finalizing"))
        finishing = step;
    for (const Op &op : end->ops)
      if (op.name == "llvm.func" && op.hasRegions())
        llvmModules.insert(op.parent);
    std::vector<bool> live = liveOps(*end);
    for (OpId op = 0; op < end->ops.size(); ++op)
      if (live[op] && !isContainer(op) &&
          (end->ops[op].dialect() != "builtin" || end->ops[op].name == unrealizedCast))
        byDialect[end->ops[op].dialect()].push_back(op);
  }

  std::vector<Finding> run() const {
    bool isInLlvm = !llvmModules.empty();
    bool leavesMlir = isInLlvm && finishing != none;
    // While there is more to convert and no pass was to remove them, casts are how a conversion is meant to
    // look.
    bool castsRemain =
        byDialect.contains("builtin") &&
        (finishing != none || (isInLlvm && std::ranges::all_of(byDialect | std::views::keys, isTranslated)));
    std::vector<Finding> findings;
    for (auto [dialect, ops] : byDialect) {
      if (dialect == "builtin")
        continue;
      // A pass that is nested was not meant for the ops elsewhere.
      std::erase_if(ops, [&](OpId op) { return !goesToLlvm(op) && !wasWithinReach(op); });
      if (!ops.empty() && !wasConvertedAway(dialect, ops.size()))
        std::erase_if(ops, [&](OpId op) { return !leavesMlir || isTranslated(dialect) || !goesToLlvm(op); });
      if (!ops.empty())
        findings.push_back(describe(ops));
    }
    // A function stays unconverted for the sake of what is in it.
    if (findings.size() > 1)
      std::erase_if(findings,
                    [&](const Finding &finding) { return end->ops[finding.op].name == "func.func"; });
    if (castsRemain && findings.empty())
      findings.push_back(describe(byDialect.at("builtin")));
    else if (castsRemain)
      findings[0].explanation.table.rows.push_back(
          {{std::string(unrealizedCast), concat(byDialect.at("builtin").size())}});
    return findings;
  }

private:
  /// A pass cannot remove the op that it runs on, and a module only holds what was converted. The same goes
  /// for their terminators.
  bool isContainer(OpId id) const {
    const Op &op = end->ops[id];
    if (op.parent != none && op.mnemonic().ends_with("terminator") &&
        op.dialect() == end->ops[op.parent].dialect())
      return isContainer(op.parent);
    if (!op.hasRegions() || op.name.ends_with("func") || (op.symbol.empty() && !op.name.ends_with("module")))
      return false;
    return op.name.ends_with("module") ||
           std::ranges::any_of(convertersOf(trace, op.dialect(), last), [&](int step) {
             return std::ranges::any_of(trace.steps[step].anchors, [&](const Anchor &anchor) {
               return std::ranges::count(anchor, op.name) > 0;
             });
           });
  }

  /// Only the functions and globals of a module that has LLVM functions are translated. A compiler such as
  /// IREE keeps its own ops around that module, and beside them.
  bool goesToLlvm(OpId id) const {
    while (end->ops[id].parent != none && !end->ops[end->ops[id].parent].name.ends_with("module"))
      id = end->ops[id].parent;
    const Op &top = end->ops[id];
    return llvmModules.contains(top.parent) &&
           (!top.hasRegions() || top.symbol.empty() || top.name.ends_with("func"));
  }

  bool wasWithinReach(OpId id) const {
    Anchor around;
    for (OpId op = id; op != none && !end->isRoot(op); op = end->ops[op].parent)
      around.emplace(around.begin(), end->ops[op].name);
    return std::ranges::any_of(convertersOf(trace, end->ops[id].dialect(), last), [&](int step) {
      return std::ranges::any_of(trace.steps[step].anchors, [&](const Anchor &anchor) {
        // A function may have gone into another dialect since.
        return anchor.size() <= around.size() &&
               std::equal(anchor.begin(), anchor.end(), around.begin(),
                          [](const std::string &a, const std::string &b) {
                            return a == b || (a.ends_with("func") && b.ends_with("func"));
                          });
      });
    });
  }

  bool wasConvertedAway(std::string_view dialect, int remaining) const {
    if (!isMeantToGo(trace, dialect, last))
      return false;
    std::vector<int> converters = convertersOf(trace, dialect, last);
    int removed = 0;
    for (int step : converters)
      removed += std::max(0, countRemoved(trace, step, dialect));
    // A later pass may raise to the dialect on purpose.
    for (int step : trace.route(converters.back(), last))
      if (contains(trace.steps[step].pass, concat("to-", dialect)) ||
          contains(trace.steps[step].pass, "raise"))
        return false;
    return removed >= remaining ||
           !trace.steps[converters.back()].counts.byDialect.contains(std::string(dialect));
  }

  Finding describe(const std::vector<OpId> &ops) const {
    auto worker =
        std::ranges::find_if(ops, [&](OpId op) { return !isAuxiliary(*end, op) && !isTerminator(*end, op); });
    OpRef shown{last, worker == ops.end() ? ops[0] : *worker},
        culprit{last, opServedBy(analysis, shown, stop)};
    std::string_view name = end->ops[shown.op].name, dialect = end->ops[culprit.op].dialect();
    Explanation out{.kind = "leftover", .table = {{"left over", "count"}}};
    std::map<std::string_view, int> counts;
    for (OpId op : ops)
      ++counts[end->ops[op].name];
    for (auto [kind, count] : counts)
      out.table.rows.push_back({{std::string(kind), concat(count)}, kind == name});
    out.headline = concat(
        "The pipeline ends with ", counted(counts[name], concat(name, " op")),
        counts.size() > 1 ? concat(" and ", ops.size() - counts[name], " more of its dialect") : "",
        " still in use",
        culprit == shown ? ""
                         : concat(", because the ", nameInProse(end->ops[culprit.op]), " was not converted"),
        '.');

    std::optional<Cause> cause = blameSurvivor(analysis, culprit, stop);
    std::vector<int> converters = convertersOf(trace, dialect, last);
    if (dialect == "builtin") {
      cause = blameMaker(analysis, culprit, stop);
      out.advice =
          finishing > cause->step
              ? "These casts do not cancel: two conversions disagree about the type."
              : concat("The ops on both sides are converted, so the casts can cancel. Run ",
                       finishing == none ? "reconcile-unrealized-casts" : trace.steps[finishing].pass,
                       " last.");
    } else if (!cause) {
      cause = blameMaker(analysis, culprit, stop);
      cause->step = cause->step == 0 ? std::max(finishing, 0) : cause->step;
      out.advice = concat("No pass of the pipeline converts it. Add one that lowers ", dialect, '.');
    } else if (converters.back() < cause->step) {
      out.advice =
          concat("Run ", trace.steps[converters.back()].pass, " after ", trace.steps[cause->step].pass, '.');
    } else {
      out.advice = concat(
          "The rest of ", dialect,
          " was converted. Add the pass that lowers this op, or change the op so that a pattern takes it.");
    }
    out.advice += " Whatever reads the result next is likely to refuse it.";
    Finding finding = findingAt(analysis, shown, std::move(out), stop);
    finding.cause = std::move(cause);
    return finding;
  }

  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
  int last, finishing = none;
  SnapshotPtr end;
  std::set<OpId> llvmModules;
  std::map<std::string_view, std::vector<OpId>> byDialect; ///< The live ops.
};

} // namespace

std::vector<Finding> findLeftovers(const Analysis &analysis, const std::stop_token &stop) {
  return Search(analysis, stop).run();
}

} // namespace lowerscope
