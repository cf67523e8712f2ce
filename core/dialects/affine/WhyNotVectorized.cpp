// The conditions under which MLIR's super-vectorizer takes an affine loop. It does not say which one fails.
#include "core/ir/AffineMap.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/why/NotVectorized.h"

namespace lowerscope {
namespace {

struct LoopAccess {
  OpId op = none;
  ValueId buffer = none;
  bool writes = false;
  std::vector<std::string> indices; ///< Those that the loop's variable is in; the others are empty.
};

LoopAccess readAccess(const Snapshot &snapshot, OpId op, ValueId variable) {
  bool writes = snapshot.ops[op].name == "affine.store";
  std::span<const Operand> operands = snapshot.operands(op).subspan(writes);
  LoopAccess access{.op = op, .buffer = operands[0].value, .writes = writes};
  AffineMap map = parseAffineMap(snapshot.attribute(op, "map").value_or("")).value_or(AffineMap());
  access.indices.resize(map.results.size());
  for (int dim = 0; dim < map.dims.size() && dim + 1 < operands.size(); ++dim)
    for (int result = 0; operands[dim + 1].value == variable && result < map.results.size(); ++result)
      if (map.mentions(result, dim))
        access.indices[result] = replaceAll(map.results[result], map.dims[dim], "i");
  return access;
}

VectorObstacle check(const Snapshot &snapshot, OpId loop, const Vectorizer &vectorizer) {
  const Step &pass = vectorizer.step;
  if (pass.pass == "affine-super-vectorize" && !contains(pass.options, "virtual-vector-size="))
    return {"The pass was given no virtual-vector-size."};
  if (snapshot.ops[loop].results.size() > 0 && (!contains(pass.options, "vectorize-reductions") ||
                                                contains(pass.options, "vectorize-reductions=false")))
    return {"The loop carries a value from one iteration to the next. A reduction is vectorized only with "
            "the option vectorize-reductions."};
  std::vector<LoopAccess> accesses;
  for (OpId op = loop + 1; op < snapshot.ops[loop].end; ++op) {
    const Op &inner = snapshot.ops[op];
    if (isOneOf(inner.name, {"affine.load", "affine.store"}) &&
        inner.operands.size() > (inner.name == "affine.store"))
      accesses.push_back(readAccess(snapshot, op, snapshot.entryArguments(loop).begin));
    else if (!isOneOf(inner.dialect(), {"arith", "math"}) &&
             !isOneOf(inner.name, {"affine.for", "affine.yield", "affine.apply"}))
      return {concat("Its body has a ", inner.name, ", which the vectorizer does not take."), op};
  }
  for (const LoopAccess &access : accesses) {
    if (std::string_view layout = parseType(snapshot.operands(access.op)[access.writes].type).layout;
        !layout.empty())
      return {concat("A buffer has the layout ", layout, ", and only the identity is vectorized."),
              access.op};
    size_t varying = access.indices.size() - std::ranges::count(access.indices, "");
    if (varying > 1)
      return {concat("The loop's variable is in ", varying,
                     " indices of one access, so its elements lie along no one dimension."),
              access.op};
    for (const LoopAccess &other : access.writes ? accesses : std::vector<LoopAccess>())
      if (other.buffer == access.buffer && (varying == 0 || other.indices != access.indices))
        return {"One iteration may touch an element that another writes, so the loop is not parallel.",
                other.op};
  }
  return {};
}

std::vector<Reason> askVectorization(const Question &question) {
  return question.analysis.plainSnapshot(question.op.step)->ops[question.op.op].name == "affine.for"
             ? explainNotVectorized(question, check)
             : std::vector<Reason>();
}

const Registered<WhyRule> rule({"affine-vectorization", askVectorization});

} // namespace
} // namespace lowerscope
