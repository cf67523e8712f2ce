// The conditions under which MLIR vectorizes a structured op. A release build does not say which one fails.
#include "core/dialects/linalg/LoopNest.h"
#include "core/ir/Number.h"
#include "core/ir/OpTraits.h"
#include "core/why/NotVectorized.h"

namespace lowerscope {
namespace {

/// Each accumulator must go through one op, of a kind that vector.multi_reduction has.
VectorObstacle checkReductions(const Snapshot &snapshot, OpId op, const LoopNest &nest) {
  Span arguments = snapshot.entryArguments(op);
  if (!statesReduction(snapshot, op) || arguments.size() < nest.outputs)
    return {};
  for (ValueId accumulator = arguments.end - nest.outputs; accumulator < arguments.end; ++accumulator) {
    std::span<const Use> uses = snapshot.uses(accumulator);
    if (uses.size() != 1)
      return {concat("It reduces, and its accumulator has ", counted(uses.size(), "use"),
                     ". It must have one, by the op that combines."),
              uses.empty() ? none : uses[0].op};
    const Op &combiner = snapshot.ops[uses[0].op];
    if (combiner.dialect() != "arith" ||
        !startsWithAny(combiner.mnemonic(), {"add", "mul", "min", "max", "and", "or", "xor"}))
      return {concat("It reduces with ", combiner.name,
                     ". Only a sum, a product, a minimum, a maximum and the bitwise ops have a reduction on "
                     "vectors."),
              uses[0].op};
    if (std::span<const Use> next = snapshot.uses(combiner.results.begin);
        next.size() != 1 || !isTerminator(snapshot, next[0].op))
      return {"It reduces, and what it combines goes through a further op before it is yielded.",
              next.empty() ? none : next[0].op};
  }
  return {};
}

VectorObstacle check(const Snapshot &snapshot, OpId op, const Vectorizer &vectorizer) {
  for (OpId inner : snapshot.children(op)) {
    const Op &work = snapshot.ops[inner];
    if (!isOneOf(work.dialect(), {"arith", "math", "linalg"}) &&
        !isOneOf(work.name, {"tensor.extract", "affine.apply"}))
      return {concat("Its body has a ", work.name, ", which has no form on vectors."), inner};
  }
  for (const Operand &operand : snapshot.operands(op))
    if (Type type = parseType(operand.type);
        type.isShaped() && parseNumber(type.element).kind == Number::Other)
      return {concat("No vector can hold elements of ", type.element, '.')};
  std::optional<LoopNest> nest = readLoopNest(snapshot, op);
  for (int operand = 0; nest && operand < nest->maps.size(); ++operand)
    for (int dim = 0; dim < nest->maps[operand].results.size(); ++dim)
      if (const std::string &index = nest->maps[operand].results[dim];
          !nest->maps[operand].plainDim(dim) && index != "0")
        return {concat("Operand ", operand, " is indexed by ", index,
                       ", which is not one loop alone. Of such ops only convolutions and poolings in one "
                       "dimension are vectorized, so tile and decompose a larger one first.")};
  if (VectorObstacle obstacle = nest ? checkReductions(snapshot, op, *nest) : VectorObstacle();
      !obstacle.words.empty())
    return obstacle;
  const MixedIntegers &sizes = vectorizer.sizes;
  // A named op prints no maps. If all its operands have one type, its loops are that type's dimensions.
  std::span<const Operand> operands = snapshot.operands(op);
  std::optional<Integers> loops = nest ? std::optional(nest->loopSizes()) : std::nullopt;
  if (!nest && !operands.empty() && !snapshot.ops[op].is(Trait::Product) &&
      std::ranges::count(operands, operands[0].type, &Operand::type) == operands.size())
    std::ranges::transform(parseType(operands[0].type).dims, std::back_inserter(loops.emplace()), &Dim::size);
  if (loops && !sizes.empty() && sizes.size() != loops->size())
    return {concat("It has ", counted(loops->size(), "loop"), ", and was given ",
                   counted(sizes.size(), "vector size"), '.')};
  for (int loop = 0; loops && loop < sizes.size(); ++loop)
    if (int64_t needed = (*loops)[loop], given = sizes[loop].value_or(needed); given < needed)
      return {concat("Loop d", loop, " has size ", needed, ", and its vector size is ", given,
                     ". A vector must hold all of its loop, so tile that first.")};
  for (int operand = 0; sizes.empty() && operand < snapshot.operands(op).size(); ++operand)
    if (std::string_view type = snapshot.operands(op)[operand].type; parseType(type).isDynamic())
      return {concat("Operand ", operand, " is a ", type, ", and a vector has a fixed size. ",
                     vectorizer.areKnown ? "Give vector sizes, so that it is masked"
                                         : "That takes vector sizes and masking, if the pass has them",
                     "; or tile it, and pad or peel the tiles.")};
  return {};
}

std::vector<Reason> askVectorization(const Question &question) {
  return question.analysis.plainSnapshot(question.op.step)->ops[question.op.op].is(Trait::Structured)
             ? explainNotVectorized(question, check)
             : std::vector<Reason>();
}

const Registered<WhyRule> rule({"linalg-vectorization", askVectorization});

} // namespace
} // namespace lowerscope
