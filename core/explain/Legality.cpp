#include "core/explain/Legality.h"

#include "core/explain/Blame.h"
#include "core/explain/Converters.h"
#include "core/explain/Declines.h"
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/FunctionType.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <algorithm>
#include <set>

namespace lowerscope {
namespace {

bool hasShapedResult(const Snapshot &snapshot, OpId op) {
  return std::ranges::any_of(snapshot.results(op), looksShaped, &Value::type);
}

/// The nearest ops around `start` at which `passesThrough` ends: its users and, beyond a cast, definers.
std::vector<OpId> neighboursOf(const Snapshot &snapshot, OpId start, auto passesThrough) {
  constexpr size_t enough = 16;
  std::vector<OpId> found, pending{start};
  std::set<OpId> seen{start, none};
  auto visit = [&](OpId op) {
    if (seen.insert(op).second)
      (passesThrough(op) ? pending : found).push_back(op);
  };
  for (size_t next = 0; next < pending.size() && found.size() < enough; ++next) {
    OpId op = pending[next];
    for (ValueId result : snapshot.ops[op].results.ids())
      for (Use use : snapshot.uses(result) | std::views::take(enough))
        visit(use.op);
    if (isCast(snapshot.ops[op]))
      for (const Operand &operand : snapshot.operands(op))
        visit(snapshot.definer(operand.value));
  }
  return found;
}

/// For an op that only asks a tensor for a number: the op that needs the answer, or none.
OpId askerOf(const Snapshot &snapshot, OpId query) {
  if (snapshot.operands(query).empty() || !looksShaped(snapshot.operands(query)[0].type) ||
      hasShapedResult(snapshot, query))
    return none;
  for (OpId op : neighboursOf(snapshot, query, [&](OpId user) { return !hasShapedResult(snapshot, user); }))
    if (op > query)
      return op;
  return none;
}

/// What patterns commonly ask of an op: its types, and which operands are constant.
Table operandTable(const Snapshot &snapshot, OpId op) {
  Table table{{"#", "type", "is"}};
  auto add = [&](std::string label, std::string_view type, std::string_view nature) {
    std::string_view shape = parseType(type).isDynamic() ? "dynamic" : "";
    table.rows.push_back({{std::move(label), type.empty() ? "unknown" : shortType(type),
                           std::string(nature.empty() ? shape : nature)}});
  };
  for (int i = 0; i < snapshot.operands(op).size(); ++i) {
    const Operand &operand = snapshot.operands(op)[i];
    OpId definer = snapshot.definer(behindCasts(snapshot, operand.value));
    auto isFixed = [&](OpId definingOp) {
      return definingOp != none && isConstant(snapshot.ops[definingOp]);
    };
    bool fixed =
        isFixed(definer) || (definer != none && isAggregate(snapshot, definer) &&
                             std::ranges::all_of(snapshot.operands(definer), [&](const Operand &entry) {
                               return isFixed(snapshot.definer(entry.value));
                             }));
    add(concat(i), operand.type, fixed ? "constant" : looksShaped(operand.type) ? "" : "not constant");
  }
  for (const Value &result : snapshot.results(op))
    add("result", result.type, "");
  return table;
}

class IllegalOpExplainer {
public:
  IllegalOpExplainer(const Analysis &analysis, Finding &finding, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), finding(finding), stop(std::move(stop)),
        snapshot(analysis.snapshot(finding.step, this->stop)), pass(trace.steps[finding.step].pass),
        culprit{finding.step, opServedBy(analysis, {finding.step, finding.op}, this->stop)},
        name(snapshot->ops[culprit.op].name) {}

  void run(const Diagnostic &diagnostic) {
    std::optional<Cause> survivor = blameSurvivor(analysis, culprit, stop);
    if (!survivor && culprit.op != finding.op && !hasOpenSignature(snapshot->ops[culprit.op]))
      survivor = blameDecliner(analysis, culprit, stop);
    Cause cause = survivor.value_or(
        Cause{.step = finding.step, .origin = originOf(analysis, culprit, stop), .op = culprit});
    if (int birth = blameCreator(analysis, culprit, stop).step;
        cause.reason.empty() && birth > 0 && birth < finding.step)
      cause.reason =
          concat("The ", name, " was introduced by ", trace.steps[birth].pass, " in step ", birth, '.');

    SnapshotPtr note = readIr(verbatim(diagnostic.currentOperation()));
    if (!note->ops.empty() && isMaterialization(note->ops[0]))
      finding.explanation = materialization(*note, 0);
    else if (isMaterialization(snapshot->ops[finding.op]))
      finding.explanation = materialization(*snapshot, finding.op);
    else if (wording::speaksOfBufferization(diagnostic.message) ||
             wording::speaksOfLoopBuffers(diagnostic.message))
      finding.explanation = unbufferized(diagnostic);
    else if (hasOpenSignature(snapshot->ops[culprit.op]))
      finding.explanation = signature();
    else
      finding.explanation = unconverted(cause.step);
    finding.cause = std::move(cause);
    // No pattern is at fault for refusing an op that contradicts itself.
    if (std::optional<Cause> earlier = finding.explanation.kind == FindingKind::Unconverted
                                           ? blameHiddenFault(analysis, culprit, stop)
                                           : std::nullopt) {
      finding.explanation = explainInvalidOp(*snapshot, culprit.op).value_or(finding.explanation);
      earlier->reason = concat(earlier->step == 0 ? "The input contradicts itself"
                                                  : "The op contradicts itself from there on",
                               ", though it verifies. ", pass, " is the first to refuse it.");
      finding.cause = std::move(earlier);
    }
  }

private:
  Explanation materialization(const Snapshot &printed, OpId cast) const {
    std::string from = spellType(printed.operands(cast)[0].type),
                to = spellType(printed.results(cast)[0].type);
    bool knowsOp = !isAuxiliary(*snapshot, culprit.op);
    return {.kind = FindingKind::Materialization,
            .headline = concat("A cast from ", from, " to ", to, " cannot be removed",
                               knowsOp ? concat(", because the ", nameInProse(snapshot->ops[culprit.op]),
                                                " next to it was not converted.")
                                       : "."),
            .table = {{"side", "type"}, {{{"made as", from}}, {{"used as", to}, true}}},
            .advice =
                concat("A conversion puts such casts between converted and unconverted ops, and they cancel "
                       "once both sides are converted. Convert ",
                       knowsOp ? "that" : "the other side", " before ", pass, '.'),
            .operands = {0}};
  }

  Explanation signature() const {
    FunctionType type = functionTypeOf(*snapshot, culprit.op).value_or(FunctionType());
    Explanation out{.kind = FindingKind::Unconverted,
                    .headline = concat("The ", nameInProse(snapshot->ops[culprit.op]),
                                       " was not converted, so ", pass, " refuses its types."),
                    .table = {{"", "type"}},
                    .advice = concat("Converting a function's ops leaves its arguments and results as they "
                                     "were. Run the pass that converts signatures before ",
                                     pass, '.')};
    for (const std::string &input : type.inputs)
      out.table.rows.push_back({{"takes", spellType(input)}});
    for (const std::string &result : type.results)
      out.table.rows.push_back({{"returns", spellType(result)}});
    return out;
  }

  Explanation unbufferized(const Diagnostic &diagnostic) const {
    const Op &op = snapshot->ops[culprit.op];
    Explanation out{.kind = FindingKind::NotBufferized, .table = operandTable(*snapshot, culprit.op)};
    for (TableRow &row : out.table.rows)
      row.cells.pop_back();
    out.table.header.pop_back();
    if (wording::speaksOfLoopBuffers(diagnostic.message)) {
      out.headline = "This loop yields a tensor that lives in another buffer than the one that it was given.";
      out.advice =
          "Compute each value into its own iter_arg, by using that as the outs operand. Or allow a new "
          "buffer in every iteration, with the option allow-return-allocs-from-loops.";
    } else if (op.info->broadcasting == Broadcasting::None && countElementwiseOperands(op) > 0) {
      out.headline = concat("This ", name, " works on whole tensors, and has no form that works on buffers.");
      out.advice = concat("Lower it to an op that can be bufferized, before ", pass, '.');
    } else {
      out.headline = concat(pass, " does not know how ", name, " reads and writes its tensors.");
      out.advice = concat("Only ops that implement BufferizableOpInterface can be bufferized. Lower ", name,
                          " to such ops first, as those of linalg and tensor are.");
    }
    if (auto own = op.info->dialect->advice.find(std::string(kindName(out.kind)));
        own != op.info->dialect->advice.end() && !wording::speaksOfLoopBuffers(diagnostic.message))
      out.advice = replaceAll(own->second, "{pass}", pass);
    return out;
  }

  Explanation unconverted(int guiltyStep) {
    const std::string &guilty = trace.steps[guiltyStep].pass;
    Explanation out{.kind = FindingKind::Unconverted, .table = operandTable(*snapshot, culprit.op)};
    std::string later =
        guiltyStep == finding.step
            ? ""
            : concat(counted(trace.route(guiltyStep, finding.step).size(), "pass", "passes"), " later ");
    if (culprit.op != finding.op)
      out.headline = concat(name, " was not converted; ", later, "the error names the ",
                            snapshot->ops[finding.op].name, " that it keeps alive.");
    else if (guiltyStep != finding.step)
      out.headline = concat(name, " was not converted; ", later, pass, " refuses it.");
    else
      out.headline = concat(pass, " has to remove ", name, ", and none of its patterns does.");

    std::optional<Explanation> fault = explainInvalidOp(*snapshot, culprit.op);
    OpId asker = askerOf(*snapshot, culprit.op);
    if (const Op &op = snapshot->ops[culprit.op]; op.is(Trait::Placeholder)) {
      out.isVague = !name.starts_with(concat(op.dialect(), '.'));
      out.headline = out.isVague
                         ? concat(guilty, " does not convert this ", name, '.')
                         : concat("The ", op.dialect(), " dialect has no op ", name, ", and ", guilty,
                                  " does not convert the ", op.registeredName(), " that stands for it.");
      out.advice = !out.isVague
                       ? "Have the frontend decompose it into ops that the dialect has, or add the op and a "
                         "lowering for it."
                       : concat("Either ", guilty,
                                " has no pattern for this op, or one declined these types or attributes.");
    } else if (fault && !fault->someVersionsAccept) {
      out.advice = concat("Patterns may refuse it because it is inconsistent. ", fault->headline);
      out.table = fault->table;
    } else if (asker != none) {
      finding.related.push_back(mention(analysis, {finding.step, asker}, "The size is needed by", stop));
      out.advice = concat("This op only asks for a size, and stays because the ", snapshot->ops[asker].name,
                          " needs it. Make the dimension static, or have that op get by without the size, as "
                          "a view does with one -1.");
    } else if (out.isVague = true; convertedOthers(guiltyStep)) {
      out.advice = concat(guilty, " converted other ", name,
                          " ops, so a pattern exists and declined this one. "
                          "Patterns often need static sizes, constant operands or certain element types.");
    } else {
      out.advice = concat("Either no pattern of ", guilty,
                          " is for this op, or one declined these types. Another pass "
                          "may have to lower or decompose it first.");
    }
    return out;
  }

  bool convertedOthers(int step) const {
    auto countIn = [&](int number) {
      return std::ranges::count(analysis.plainSnapshot(number)->ops, name, &Op::name);
    };
    return step > 0 && countIn(step) < countIn(trace.steps[step].before);
  }

  const Analysis &analysis;
  const Trace &trace;
  Finding &finding;
  std::stop_token stop;
  SnapshotPtr snapshot;
  const std::string &pass;
  OpRef culprit;
  std::string_view name;
};

} // namespace

bool hasOpenSignature(const Op &op) {
  return op.is(Trait::Function) && op.info->dialect->level != DialectInfo::Final;
}

OpId opServedBy(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
  const Op &start = snapshot->ops[op.op];
  auto isOpenReturn = [&](OpId end) {
    return isReturn(*snapshot, end) && hasOpenSignature(snapshot->ops[snapshot->ops[end].parent]);
  };
  if (isOpenReturn(op.op))
    return start.parent;
  if (!isAuxiliary(*snapshot, op.op))
    return op.op;
  std::vector<OpId> around =
      neighboursOf(*snapshot, op.op, [&](OpId other) { return isAuxiliary(*snapshot, other); });
  // A constant that only converted ops use is itself what was left.
  std::erase_if(around, [&](OpId other) {
    const Op &user = snapshot->ops[other];
    return isCast(start) ? user.info->dialect->level == DialectInfo::Final
                         : user.dialect() != start.dialect();
  });
  // The converted side of a cast is as new as the cast. The other side is older.
  auto birth = [&](OpId other) { return birthOf(analysis, {op.step, other}, stop).step; };
  auto oldest = std::ranges::min_element(around, {}, [&](OpId other) {
    return std::tuple(isTerminator(*snapshot, other), birth(other), other);
  });
  if (oldest != around.end() && (!isCast(start) || birth(*oldest) < birth(op.op)))
    return isOpenReturn(*oldest) ? snapshot->ops[*oldest].parent : *oldest;
  ValueId source = start.results.size() == 1 ? behindCasts(*snapshot, start.results.begin) : none;
  if (OpId parentOp = source == none || snapshot->definer(source) != none
                          ? none
                          : snapshot->blocks[snapshot->values[source].block].parent;
      parentOp != none && hasOpenSignature(snapshot->ops[parentOp]))
    return parentOp;
  return oldest == around.end() ? op.op : *oldest;
}

std::string nameInProse(const Op &op) {
  return hasOpenSignature(op) ? concat("signature of @", op.symbol) : std::string(op.name);
}

void explainIllegalOp(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                      const std::stop_token &stop) {
  if (finding.op != none)
    IllegalOpExplainer(analysis, finding, stop).run(diagnostic);
}

} // namespace lowerscope
