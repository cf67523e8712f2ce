#include "core/explain/FailingOp.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <algorithm>

namespace lowerscope {

FailingOpFinder::FailingOpFinder(const Snapshot &snapshot, const IrText &located) : snapshot(snapshot) {
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (std::vector<SourcePoint> points = pointsIn(located.locationAt(snapshot.ops[op].lastLine));
        !points.empty())
      opsAt[{points[0].file, points[0].line, points[0].column}].push_back(op);
    else if (std::string_view name = located.locationAt(snapshot.ops[op].lastLine); !name.empty())
      opsNamed[std::string(name)].push_back(op);
}

OpId FailingOpFinder::find(const Diagnostic &diagnostic) const {
  SnapshotPtr note = readIr(verbatim(diagnostic.currentOperation()));
  const Op *noted = note->ops.empty() ? nullptr : note->ops.data();
  std::string_view name = noted ? noted->name : wording::opNameIn(diagnostic.message);
  // Functions that were made from one op share its location, and the pass was running on one of them.
  auto isInScope = [&](OpId op) {
    for (; op != none; op = snapshot.ops[op].parent)
      if (!snapshot.ops[op].symbol.empty() && unquote(snapshot.ops[op].symbol) == diagnostic.symbol)
        return true;
    return false;
  };
  auto likeness = [&](OpId op) {
    if (snapshot.ops[op].name != name && snapshot.ops[op].registeredName() != name)
      return 0;
    if (!noted)
      return 1;
    bool hasItsBody = noted->hasRegions() &&
                      std::ranges::equal(std::span(snapshot.ops).subspan(op, snapshot.ops[op].end - op),
                                         std::span(note->ops).first(noted->end), {}, &Op::name, &Op::name);
    return 1 + 5 * hasItsBody + 2 * (snapshot.ops[op].genericHash == noted->genericHash) +
           std::ranges::equal(snapshot.results(op), note->results(0), {}, &Value::name, &Value::name) +
           std::ranges::equal(snapshot.operands(op), note->operands(0), {}, &Operand::name, &Operand::name);
  };
  // A conversion that fails is rolled back, so the op that it names may be gone: the location stands.
  const SourcePoint &where = diagnostic.where;
  if (auto found = opsAt.find({where.file, where.line, where.column}); found != opsAt.end())
    return *std::ranges::max_element(found->second, {}, [&](OpId op) {
      return std::tuple(isInScope(op), likeness(op),
                        !diagnostic.symbol.empty() && isInKernelModule(snapshot, op) &&
                            snapshot.ops[op].is(Trait::Function));
    });

  if (auto found = opsNamed.find(diagnostic.namedLocation()); found != opsNamed.end())
    return *std::ranges::max_element(found->second, {}, [&](OpId op) {
      return std::tuple(isInScope(op), likeness(op),
                        !diagnostic.symbol.empty() && isInKernelModule(snapshot, op) &&
                            snapshot.ops[op].is(Trait::Function));
    });
  OpId best = none;
  int bestLikeness = 0;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    int value = likeness(op);
    value *= value > 0 && isInScope(op) ? 8 : 1;
    if (value >= bestLikeness)
      best = value > bestLikeness ? op : none;
    bestLikeness = std::max(bestLikeness, value);
  }
  return best;
}

OpId guessOpOfCrash(const Snapshot &snapshot, std::string_view message) {
  std::vector<std::string_view> words = splitAtAny(message, " ,:;'\"`()<>");
  for (std::string_view &word : words)
    word = word.substr(0, word.find_last_not_of('.') + 1);
  std::vector<std::set<std::string_view>> named(snapshot.ops.size());
  std::set<std::string_view> all;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    auto note = [&](std::string_view word) {
      if (!word.empty() && word != "index" && std::ranges::count(words, word) > 0)
        all.insert(*named[op].insert(word).first);
    };
    auto noteType = [&](std::string_view type) { note(looksShaped(type) ? parseType(type).element : type); };
    note(snapshot.ops[op].name);
    std::ranges::for_each(snapshot.operands(op), noteType, &Operand::type);
    std::ranges::for_each(snapshot.results(op), noteType, &Value::type);
  }
  return !all.empty() && std::ranges::count(named, all) == 1 ? std::ranges::find(named, all) - named.begin()
                                                             : none;
}

} // namespace lowerscope
