#include "core/why/NotVectorized.h"

#include "core/compilers/Compilers.h"
#include "core/explain/ScriptBlame.h"
#include "core/ir/Accessors.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// Whether an op of a script was given the op, or one around it.
static bool isHandedTo(const Analysis &analysis, int step, OpRef op, const std::stop_token &stop) {
  const Step &script = analysis.trace().steps[step];
  OpId former = followOp(analysis, op, script.before, stop);
  for (const Handle &handle : script.script->handles)
    for (OpRef held : handle.isResult ? std::vector<OpRef>() : payloadOf(analysis, step, handle))
      if (analysis.plainSnapshot(held.step)->encloses(held.op, former))
        return true;
  return former == none;
}

std::vector<Reason>
explainNotVectorized(const Question &question,
                     const std::function<VectorObstacle(const Snapshot &, OpId, const Vectorizer &)> &check) {
  const Analysis &analysis = question.analysis;
  int step = question.nearestStep(
      [](const Step &one) { return isListed(one.pass, &CompilerInfo::vectorizationPasses); });
  OpRef op = question.sameOpIn(step);
  if (!op)
    return {};
  SnapshotPtr snapshot = analysis.snapshot(step, question.stop);
  for (OpId inner = op.op; inner < snapshot->ops[op.op].end; ++inner)
    if (std::ranges::any_of(snapshot->results(inner), [](const Value &value) {
          return parseType(value.type).container == Container::Vector;
        }))
      return {};
  const Step &pass = analysis.trace().steps[step];
  Reason reason{.kind = "not-vectorized", .explanation = pass.pass + " did not vectorize it. "};
  if (pass.script && !isHandedTo(analysis, step, op, question.stop)) {
    reason.explanation += "No handle that it was given holds this op.";
    reason.evidence = Evidence::Exact;
    return {reason};
  }
  Vectorizer vectorizer{pass, {}, pass.script && pass.script->line > 0};
  if (vectorizer.areKnown) {
    SnapshotPtr script = analysis.plainSnapshot(analysis.trace().steps[pass.parent].before);
    vectorizer.sizes = bracketedIndices(*script, script->opAtLine(pass.script->line));
  }
  VectorObstacle obstacle = check(*snapshot, op.op, vectorizer);
  reason.explanation += obstacle.words.empty() ? "It meets every condition that Lowerscope knows, so the "
                                                 "pass has one of its own, or is for other ops."
                                               : obstacle.words;
  if (obstacle.op != none)
    reason.related.push_back(question.mention({step, obstacle.op}, "obstacle"));
  question.addPatterns(reason, step, op);
  return {reason};
}

} // namespace lowerscope
