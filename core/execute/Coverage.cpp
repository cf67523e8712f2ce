#include "core/execute/Coverage.h"

#include "core/execute/RunFinding.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"

namespace lowerscope {
namespace {

bool chooses(const Snapshot &program, OpId id) {
  const Op &op = program.ops[id];
  // The terminator of a while loop takes its condition.
  bool endsLoop = op.is(Trait::Terminator) && op.parent != none && program.ops[op.parent].is(Trait::Loop) &&
                  program.ops[op.parent].is(Trait::Conditional);
  return op.is(Trait::Conditional) || op.is(Trait::Loop) || op.is(Trait::Select) ||
         op.successors.size() > 1 || endsLoop;
}

/// The conditions that a lowering made are not the user's to know of, and a comparison that an op chooses by
/// is told of as that op.
bool isWorthTelling(const Snapshot &program, OpId op, const Branch &branch) {
  if (branch.kind != "comparison")
    return chooses(program, op);
  return program.ops[op].is(Trait::Comparison) && !program.ops[op].info->dialect->isHighLevel &&
         std::ranges::none_of(program.uses(program.ops[op].results.begin), [&](const Use &use) {
           return chooses(program, use.op) || program.ops[use.op].is(Trait::Assert);
         });
}

std::string missingSide(const Branch &branch) {
  if (branch.wasTrue == branch.wasFalse)
    return {};
  if (branch.kind == "condition" || branch.kind == "comparison")
    return branch.wasTrue ? "the false side" : "the true side";
  return branch.wasTrue ? "" : branch.kind == "loop" ? "the body" : branch.kind;
}

} // namespace

std::vector<std::string> describeUntaken(const Analysis &analysis, int step,
                                         const std::vector<Branch> &branches) {
  SnapshotPtr program = analysis.plainSnapshot(step);
  std::map<std::pair<OpId, std::string>, Branch> own;
  for (const Branch &branch : branches)
    if (OpId op = opOnLine(analysis, step, branch.line); op != none && isWorthTelling(*program, op, branch)) {
      Branch &merged = own.try_emplace({op, branch.kind}, branch).first->second;
      merged.wasFalse |= branch.wasFalse;
      merged.wasTrue |= branch.wasTrue;
    }
  std::vector<std::string> untaken;
  for (const auto &[key, branch] : own)
    if (std::string side = missingSide(branch); !side.empty()) {
      const Op &op = program->ops[key.first];
      std::optional<InputOp> input = step == 0 ? analysis.inputOp(key.first) : std::nullopt;
      untaken.push_back(concat(side, " of ", op.name, " on line ", input ? input->where.line : op.line));
    }
  return untaken;
}

std::vector<std::string> describeUnchecked(const Snapshot &program, std::string_view entry) {
  std::map<std::string, OpId, std::less<>> uncalled;
  for (OpId function : functionsOf(program))
    if (const Op &op = program.ops[function];
        op.info->dialect->level != DialectInfo::Script && op.is(Trait::Function))
      uncalled[unquote(op.symbol)] = function;
  for (std::vector pending{std::string(entry)}; !pending.empty();) {
    auto called = uncalled.extract(pending.back());
    pending.pop_back();
    for (OpId op = called ? called.mapped() : 0; called && op < program.ops[called.mapped()].end; ++op)
      if (std::string callee = calleeOf(program, op); !callee.empty())
        pending.push_back(unquote(callee));
  }
  std::vector<std::string> unchecked;
  for (const std::string &name : uncalled | std::views::keys)
    unchecked.push_back(concat('@', name, ", which it does not call"));
  for (OpId op = 0; op < program.ops.size(); ++op)
    if (program.ops[op].is(Trait::Global) && !program.ops[op].symbol.empty() &&
        program.ops[op].results.size() == 0 && !hasKeyword(program, op, "constant")) {
      unchecked.emplace_back("what it leaves in globals");
      break;
    }
  return unchecked;
}

} // namespace lowerscope
