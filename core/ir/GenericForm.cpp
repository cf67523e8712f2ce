#include "core/ir/GenericForm.h"

#include "core/ir/Location.h"

#include <algorithm>

namespace lowerscope {

/// For each op of `generic`, the op of `snapshot` that it is a print of.
static std::vector<OpId> pairOps(const Snapshot &snapshot, const Snapshot &generic) {
  std::vector<OpId> own(generic.ops.size(), none);
  std::vector<bool> taken(snapshot.ops.size());
  for (OpId twin = 0; twin < generic.ops.size(); ++twin) {
    std::vector<SourcePoint> points = pointsIn(generic.ops[twin].location);
    OpId op = points.empty() ? none : snapshot.opAt(points[0].line, points[0].column);
    // An implicit body has its parent's location, and the parent comes first.
    if (op == none || taken[op] || snapshot.ops[op].results.size() != generic.ops[twin].results.size())
      continue;
    own[twin] = op;
    taken[op] = true;
  }
  return own;
}

void adoptGenericForm(Snapshot &snapshot, const Snapshot &generic) {
  std::vector<OpId> ownOp = pairOps(snapshot, generic);
  std::vector<ValueId> ownValue(generic.values.size(), none);
  auto pairValues = [&](Span twins, Span values) {
    for (int i = 0; twins.size() == values.size() && i < twins.size(); ++i) {
      ownValue[twins.begin + i] = values.begin + i;
      snapshot.values[values.begin + i].isGuessed = false;
      snapshot.values[values.begin + i].type = snapshot.keep(generic.values[twins.begin + i].type);
    }
  };
  for (OpId twin = 0; twin < generic.ops.size(); ++twin) {
    if (ownOp[twin] == none)
      continue;
    const Op &source = generic.ops[twin];
    Op &op = snapshot.ops[ownOp[twin]];
    op.name = snapshot.keep(source.name);
    op.info = source.info;
    op.genericHash = source.genericHash;
    op.genericAttributes = snapshot.keep(source.genericAttributes);
    pairValues(source.results, op.results);
    const Block &block = generic.blocks[source.block];
    if (block.arguments.size() > 0 && ownValue[block.arguments.begin] == none)
      pairValues(block.arguments, snapshot.blocks[op.block].arguments);
  }

  std::vector<Operand> operands;
  std::vector<OpId> twinOf(snapshot.ops.size(), none);
  for (OpId twin = 0; twin < generic.ops.size(); ++twin)
    if (ownOp[twin] != none)
      twinOf[ownOp[twin]] = twin;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    int begin = operands.size();
    bool complete =
        twinOf[op] != none && std::ranges::all_of(generic.operands(twinOf[op]), [&](const Operand &use) {
          return use.value != none && ownValue[use.value] != none;
        });
    for (Operand operand : complete ? generic.operands(twinOf[op]) : snapshot.operands(op)) {
      if (complete)
        operand.value = ownValue[operand.value];
      if (operand.value != none)
        operand = {operand.value, snapshot.values[operand.value].name, snapshot.values[operand.value].type};
      operands.push_back(operand);
    }
    snapshot.ops[op].operands = {begin, int(operands.size())};
  }
  snapshot.allOperands = std::move(operands);
  snapshot.indexUses();
}

} // namespace lowerscope
