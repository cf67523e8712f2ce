// Says why a structured op was not fused with its neighbour. A release build does not tell, so the conditions
// of elementwise fusion are checked here, in the order in which MLIR checks them.
#include "core/compilers/Compilers.h"
#include "core/dialects/linalg/LoopNest.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/why/Why.h"

namespace lowerscope {
namespace {

bool isPermutation(const AffineMap &map) {
  std::set<int> dims;
  for (int result = 0; result < map.results.size(); ++result)
    dims.insert(map.plainDim(result).value_or(none));
  return !dims.contains(none) && dims.size() == map.results.size() && dims.size() == map.dims.size();
}

/// A slice, a reshape or a cast of one tensor.
bool onlyPassesOn(const Op &op) {
  return op.operands.size() > 0 && op.results.size() == 1 && !op.is(Trait::Structured) &&
         !op.is(Trait::InsertSlice) &&
         (op.is(Trait::Slice) || op.is(Trait::Reshape) || isCast(op) || op.info->moves == 1);
}

/// Empty where all that is known allows it.
std::string obstacleTo(const Snapshot &snapshot, Use use) {
  ValueId value = snapshot.operands(use.op)[use.operand].value;
  OpId producer = snapshot.definer(value);
  if (onlyPassesOn(snapshot.ops[producer]))
    return concat("A ", snapshot.ops[producer].name,
                  " stands between them, and only an op's direct producer is fused.");
  for (auto [op, role] : {std::pair(producer, "producer"), {use.op, "consumer"}})
    if (snapshot.ops[op].name != "linalg.generic")
      return concat("The ", role, " is a ", snapshot.ops[op].name,
                    ", and only two linalg.generic fuse. Run linalg-generalize-named-ops first.");
  std::optional<LoopNest> made = readLoopNest(snapshot, producer), taken = readLoopNest(snapshot, use.op);
  if (!made || !taken || made->maps.size() != made->operands.size() ||
      taken->maps.size() != taken->operands.size())
    return {};
  if (statesReduction(snapshot, producer))
    return "The producer has a reduction loop, so no element of its result is ready before that loop has "
           "ended.";
  if (use.operand >= taken->operands.size() - taken->outputs)
    return "The consumer takes the value as one of its outs, and only ins are fused.";
  if (size_t output = made->operands.size() - made->outputs + snapshot.values[value].index;
      output < made->maps.size() && !isPermutation(made->maps[output]))
    return concat("The producer writes its result by ", made->maps[output].text(),
                  ", which is no permutation of its loops.");
  for (int loop = 0; loop < taken->loops && statesReduction(snapshot, use.op); ++loop) {
    bool isBounded = false;
    for (int operand = 0; operand < taken->operands.size(); ++operand)
      isBounded |= operand != use.operand && taken->sizeAlong(operand, loop);
    // Through the fused operand, the producer's inputs give their sizes to the consumer's loops.
    for (int dim = 0; dim < taken->maps[use.operand].results.size() && dim < made->maps.back().results.size();
         ++dim)
      for (int input = 0; input < made->operands.size() - made->outputs; ++input)
        isBounded |= taken->maps[use.operand].plainDim(dim) == loop &&
                     made->sizeAlong(input, made->maps.back().plainDim(dim).value_or(none));
    if (!isBounded)
      return concat("After fusing, no operand would give the consumer's loop d", loop, " its size.");
  }
  size_t uses = 0;
  for (ValueId result : snapshot.ops[producer].results.ids())
    uses += snapshot.uses(result).size();
  return uses > 1 ? concat("The producer has ", uses,
                           " uses, and would be computed again for each. By default only one with a single "
                           "use is fused.")
                  : "";
}

std::vector<Reason> askFusion(const Question &question) {
  constexpr size_t mostPairs = 4;
  const Analysis &analysis = question.analysis;
  if (!analysis.plainSnapshot(question.op.step)->ops[question.op.op].is(Trait::Structured))
    return {};
  int step =
      question.nearestStep([](const Step &one) { return isListed(one.pass, &CompilerInfo::fusionPasses); });
  OpRef op = step == none ? question.op : question.sameOpIn(step);
  if (!op)
    return {};
  SnapshotPtr snapshot = analysis.snapshot(op.step, question.stop);
  std::vector<Use> pairs;
  for (int operand = 0; operand < snapshot->operands(op.op).size(); ++operand)
    pairs.push_back({op.op, operand});
  for (ValueId result : snapshot->ops[op.op].results.ids())
    std::ranges::copy(snapshot->uses(result), std::back_inserter(pairs));

  if (step != none && std::ranges::any_of(snapshot->operands(op.op), isBuffer, &Operand::type))
    return {{.kind = "not-fused",
             .explanation = concat("It works on buffers, and ", analysis.trace().steps[step].pass,
                                   " fuses only ops on tensors. Fuse before bufferization.")}};
  std::vector<Reason> reasons;
  std::set<std::pair<OpId, OpId>> seen;
  for (Use use : pairs) {
    OpId producer = snapshot->definer(snapshot->operands(use.op)[use.operand].value);
    if (producer != none && onlyPassesOn(snapshot->ops[producer]))
      producer = snapshot->definer(snapshot->operands(producer)[0].value);
    if (producer == none || !snapshot->ops[producer].is(Trait::Structured) ||
        !snapshot->ops[use.op].is(Trait::Structured) || snapshot->ops[producer].is(Trait::Fill) ||
        reasons.size() == mostPairs || !seen.emplace(producer, use.op).second)
      continue;
    std::string obstacle = obstacleTo(*snapshot, use);
    Reason reason{
        .kind = "not-fused",
        .explanation =
            concat(step == none ? "No pass of the pipeline fuses elementwise ops, so nothing fused "
                                : analysis.trace().steps[step].pass + " did not fuse ",
                   question.name({op.step, producer}), " into ", question.name({op.step, use.op}), ". ",
                   !obstacle.empty() ? obstacle
                   : step == none
                       ? "linalg-fuse-elementwise-ops should."
                       : "They meet every condition that Lowerscope knows, so the pass has one of its own."),
        .related = {question.mention({op.step, producer}, "producer"),
                    question.mention({op.step, use.op}, "consumer")},
        .links = {"", "not fused"}};
    if (step != none)
      question.addPatterns(reason, step, {op.step, use.op});
    reasons.push_back(std::move(reason));
  }
  return reasons;
}

const Registered<WhyRule> rule({"linalg-fusion", askFusion});

} // namespace
} // namespace lowerscope
