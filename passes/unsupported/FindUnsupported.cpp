#include "passes/unsupported/FindUnsupported.h"

#include "core/dialects/builtin/Names.h"
#include "core/examine/Examine.h"
#include "core/explain/Converters.h"
#include "core/ir/Liveness.h"
#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Type.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "passes/probe/ProbeRunner.h"
#include "passes/replay/Rerunnable.h"
#include "passes/replay/ToolReplayer.h"

namespace lowerscope {
namespace {

/// The ops that give the same probe.
struct Group {
  Probe probe;
  std::string name, types;
  std::vector<OpId> ops; ///< In the step.
  Verdict verdict;
  std::string hint;
};

/// Without scalar constants and lists of scalars, which only spell the op's options.
std::string typesText(const Snapshot &snapshot, OpId op) {
  std::vector<std::string> operands, results;
  for (const Operand &operand : snapshot.operands(op)) {
    OpId definer = snapshot.definer(operand.value);
    if (definer != none && isAggregate(snapshot, definer)) {
      for (const Operand &entry : snapshot.operands(definer))
        if (looksShaped(entry.type))
          operands.push_back(shortType(entry.type));
    } else if (looksShaped(operand.type) || definer == none || !isConstant(snapshot.ops[definer])) {
      operands.push_back(shortType(operand.type));
    }
  }
  for (const Value &result : snapshot.results(op))
    results.push_back(shortType(result.type));
  return concat('(', join(operands, ", "), ") → (", join(results, ", "), ')');
}

class Survey {
public:
  Survey(const Analysis &analysis, const Step &guilty, std::set<std::string> unwanted,
         const std::stop_token &stop)
      : analysis(analysis), guilty(guilty), stop(stop), snapshot(analysis.plainSnapshot(guilty.before)),
        runner(analysis.trace().recipe, guilty.stage, std::move(unwanted), stop),
        found{.step = guilty.before, .stage = guilty.stage} {}

  UnsupportedOps run() {
    makeProbes();
    std::vector<Probe> probes;
    probes.reserve(groups.size());
    for (const Group &group : groups)
      probes.push_back(group.probe);
    std::vector<bool> lowered = runner.lowers(probes);
    forEachInParallel(groups.size(), [&](size_t i) {
      if (!lowered[i])
        groups[i].verdict = runner.judge(groups[i].probe, groups[i].name);
      return true;
    });

    std::set<std::string> withPatterns;
    std::set<OpId> failing;
    for (const Group &group : groups) {
      found.probed += group.verdict.kind == Verdict::Refused ? 0 : group.ops.size();
      if (group.verdict.kind == Verdict::Lowered)
        withPatterns.insert(group.name);
      else if (group.verdict.kind == Verdict::Failed)
        failing.insert(group.ops.begin(), group.ops.end());
    }
    // One that crashes would take the others' log with it.
    for (size_t i = groups.size(); i-- > 0;)
      if (groups[i].verdict.obstacle == Obstacle::Crash)
        probes.erase(probes.begin() + i);
    // An op that fails for the sake of one inside it is not listed.
    std::erase_if(groups, [&](const Group &group) {
      auto inner = failing.upper_bound(group.ops[0]);
      return group.verdict.kind != Verdict::Failed ||
             (inner != failing.end() && snapshot->encloses(group.ops[0], *inner));
    });
    findHints();
    tellDeclinedFromMissing(probes, withPatterns);
    for (const Group &group : groups)
      list(group);
    std::ranges::stable_sort(found.ops, std::greater(), &UnsupportedOp::count);
    for (UnsupportedOp &op : found.ops)
      std::ranges::stable_sort(op.uses, std::greater(),
                               [](const UnsupportedUse &use) { return use.ops.size(); });
    return std::move(found);
  }

private:
  void makeProbes() {
    const Trace &trace = analysis.trace();
    Step start = trace.steps[guilty.before];
    start.stage = guilty.stage;
    std::optional<IrText> text = toolReplayer()->genericForm(trace, start, stop);
    if (!text)
      throw UserError(concat(trace.recipe.stages[guilty.stage].tool, " cannot read step ", start.number,
                             " back, so its ops cannot be lowered one by one."));
    SnapshotPtr generic = readIr(std::make_shared<const IrText>(std::move(*text)));
    std::map<std::string, size_t> groupByKey;
    for (OpId twin = 0; twin < generic->ops.size(); ++twin) {
      std::vector<SourcePoint> points = pointsIn(generic->ops[twin].location);
      OpId op = points.empty() ? none : snapshot->opAt(points[0].line, points[0].column);
      std::string_view name = generic->ops[twin].name;
      // What custom form leaves implicit has its parent's location.
      std::optional<Probe> probe =
          op != none && snapshot->ops[op].name == name ? Probe::of(*generic, twin) : std::nullopt;
      if (!probe)
        continue;
      auto [entry, isNew] = groupByKey.try_emplace(probe->key(), groups.size());
      if (isNew)
        groups.push_back(
            {.probe = std::move(*probe), .name = std::string(name), .types = typesText(*generic, twin)});
      groups[entry->second].ops.push_back(op);
    }
  }

  /// Tries each failing op again with less left to run time, the smallest change first.
  void findHints() {
    std::vector<Probe> variants;
    std::vector<std::pair<Group *, std::string>> meanings;
    for (Group &group : groups) {
      auto add = [&](std::optional<Probe> variant, const std::string &condition) {
        if (!variant)
          return;
        variants.push_back(std::move(*variant));
        meanings.emplace_back(&group, "lowers once " + condition);
      };
      std::string isStatic = "its shapes are static", isConstant = "its scalar operands are constant";
      std::optional<Probe> fixed = group.probe.withStaticShapes(2);
      add(fixed, isStatic);
      // Sizes that depend on each other, as a concatenation's do, are consistent only if the result is left
      // open.
      add(group.probe.withStaticOperands(32), isStatic);
      for (int value : {2, 1})
        add(group.probe.withConstantScalars(value), isConstant);
      for (int operand = 1; operand < snapshot->operands(group.ops[0]).size(); ++operand)
        add(group.probe.withConstantTensor(operand), concat("operand ", operand, " is constant"));
      if (!fixed)
        continue;
      add(fixed->withConstantScalars(2), concat(isStatic, " and ", isConstant));
      // Sizes that are products of others stay consistent only if all are 1.
      if (std::optional<Probe> unit = group.probe.withStaticShapes(1))
        add(unit->withConstantScalars(1), concat(isStatic, " and ", isConstant, " (tried with sizes of 1)"));
    }
    std::vector<bool> lowered = runner.lowers(variants);
    for (size_t i = 0; i < variants.size(); ++i)
      if (auto &[group, hint] = meanings[i]; lowered[i] && group->hint.empty())
        group->hint = hint;
  }

  void tellDeclinedFromMissing(const std::vector<Probe> &probes,
                               const std::set<std::string> &lowerElsewhere) {
    if (std::ranges::none_of(
            groups, [](const Group &group) { return group.verdict.obstacle == Obstacle::Unconverted; }))
      return;
    std::optional<std::set<std::string>> tried = runner.opsWithPatterns(probes);
    for (Group &group : groups) {
      if (group.verdict.obstacle != Obstacle::Unconverted)
        continue;
      // The log names only the placeholder, and not the op that a pattern was for.
      if (const Op &op = snapshot->ops[group.ops[0]];
          op.is(Trait::Placeholder) && op.name.starts_with(concat(op.dialect(), '.')))
        std::tie(group.verdict.obstacle, group.hint) =
            std::pair(Obstacle::NoPattern, concat("the ", op.dialect(), " dialect lacks this op"));
      else if (op.is(Trait::Placeholder) && !lowerElsewhere.contains(group.name) && group.hint.empty())
        continue;
      else if (op.is(Trait::Placeholder) || lowerElsewhere.contains(group.name) ||
               (tried ? tried->contains(group.name) : !group.hint.empty()))
        group.verdict.obstacle = Obstacle::Declined;
      else if (tried)
        group.verdict.obstacle = Obstacle::NoPattern;
    }
  }

  void list(const Group &group) {
    auto op = std::ranges::find(found.ops, group.name, &UnsupportedOp::name);
    if (op == found.ops.end())
      op = found.ops.insert(op, {group.name});
    auto use = std::ranges::find_if(op->uses, [&](const UnsupportedUse &other) {
      return other.types == group.types && other.obstacle == group.verdict.obstacle &&
             other.hint == group.hint;
    });
    if (use == op->uses.end())
      use = op->uses.insert(use, {.types = group.types,
                                  .obstacle = group.verdict.obstacle,
                                  .message = group.verdict.message,
                                  .hint = group.hint,
                                  .alone = group.probe.textFor(group.name)});
    for (OpId id : group.ops)
      use->ops.push_back(mention(analysis, {found.step, id}, {}, stop));
  }

  const Analysis &analysis;
  const Step &guilty;
  std::stop_token stop;
  SnapshotPtr snapshot;
  ProbeRunner runner;
  std::vector<Group> groups;
  UnsupportedOps found;
};

} // namespace

UnsupportedOps findUnsupported(const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  Report report = examineBriefly(analysis, stop);
  if (report.outcome == Outcome::BadInput)
    throw UserError("The tool refuses the input, so no op can be lowered. " +
                    report.findings[0].explanation.headline);
  if ((report.outcome == Outcome::Incomplete && trace.ending != Ending::Finished) || trace.steps.size() == 1)
    throw UserError(
        "The pipeline has not run to its end. Give a pipeline or a preset, and let it finish or fail.");

  int guilty = none;
  std::set<std::string> unwanted;
  for (const Finding &finding : report.findings) {
    bool isLeftover = finding.explanation.kind == FindingKind::Leftover;
    if (!isLeftover && finding.severity != Severity::Error)
      continue;
    int step = finding.cause && finding.cause->step > 0 ? finding.cause->step : finding.step;
    guilty = guilty == none ? step : std::min(guilty, step);
    if (isLeftover)
      for (OpRef op : {OpRef{finding.step, finding.op}, finding.cause.value_or(Cause()).op})
        if (std::string_view dialect =
                op ? analysis.plainSnapshot(op.step)->ops[op.op].dialect() : builtin::dialect;
            dialect != builtin::dialect)
          unwanted.emplace(dialect);
  }
  // However few of a dialect's ops a conversion took, it could not lower the others.
  int last = int(trace.steps.size()) - 1;
  for (const std::string &dialect : trace.steps[last].counts.byDialect | std::views::keys) {
    std::vector<Converter> converters = convertersOf(analysis, dialect, last, stop);
    if (!hasWholeConverter(converters))
      continue;
    unwanted.insert(dialect);
    if (guilty == none)
      guilty = mainConverter(converters);
  }
  if (guilty == none)
    return {};
  // A pass that another pass ran, and a stage that refused its input, have no IR of their own to start from.
  guilty = trace.outermost(guilty);
  while (trace.steps[guilty].isInput() && guilty > 1)
    guilty = trace.steps[guilty].before;
  requireRerunnable(trace, guilty, "Listing unsupported ops runs the compiler");
  if (trace.provenance == Provenance::Dumps)
    throw UserError("Dumps do not say how the pipeline goes on. Open the input, or paste the command.");
  UnsupportedOps found = Survey(analysis, trace.steps[std::max(guilty, 1)], std::move(unwanted), stop).run();
  found.runFailed = trace.ending != Ending::Finished;
  return found;
}

} // namespace lowerscope
