#include "core/diff/LinkBuilder.h"
#include "core/diff/Linking.h"
#include "core/diff/TypeDiff.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// Whether the value could be one of the op's results in another dialect.
bool couldBeResult(const Snapshot &before, OpId from, std::string_view type) {
  Type now = parseType(type);
  return std::ranges::any_of(before.results(from),
                             [&](const Value &result) { return holdSameData(parseType(result.type), now); });
}

/// An op that converts a rewritten op's finished result is not a part of that rewrite. It stands for a
/// user that left no other trace, or else serves its own user.
OpId trueSource(const LinkBuilder &linker, OpId to) {
  const Snapshot &before = linker.before, &after = linker.after;
  OpId from = linker.mainSource(to);
  if (after.results(to).size() != 1 || after.operands(to).empty() || after.operands(to)[0].value == none ||
      before.results(from).empty())
    return none;
  const Value &input = after.values[after.operands(to)[0].value];
  std::string_view type = after.results(to)[0].type;
  std::span<const Use> uses = after.uses(after.ops[to].results.begin);
  if (input.op == none || linker.mainSource(input.op) != from || uses.empty() || !looksShaped(type) ||
      std::ranges::any_of(uses, [&](Use use) { return linker.mainSource(use.op) == from; }) ||
      couldBeResult(before, from, type) || !couldBeResult(before, from, input.type))
    return none;
  for (ValueId result : before.ops[from].results.ids())
    for (Use use : before.uses(result))
      if (!linker.hasTarget(use.op) && couldBeResult(before, use.op, type))
        return use.op;
  return after.ops[to].is(Trait::Conversion) && !isCast(after.ops[to]) ? linker.mainSource(uses[0].op) : none;
}

bool isByLocationAlone(const LinkBuilder &linker, OpId to) {
  const std::vector<Link> &links = linker.sources[to];
  return links.size() == 1 && links[0].kind == LinkKind::Derived && links[0].evidence != Evidence::Inferred;
}

} // namespace

void returnBorrowedLocations(LinkBuilder &linker) {
  std::vector<bool> borrowed(linker.after.ops.size());
  for (OpId to = 0; to < linker.after.ops.size(); ++to) {
    if (!isByLocationAlone(linker, to))
      continue;
    OpId from = linker.mainSource(to), lender = linker.survivor[from];
    if (lender == none || !sameContent(linker.before, from, linker.after, lender) ||
        linker.after.encloses(lender, to))
      continue;
    borrowed[to] = consumes(linker.after, to, lender) ||
                   std::ranges::any_of(linker.after.operands(to), [&](const Operand &operand) {
                     OpId definer = linker.after.definer(operand.value);
                     return definer != none && borrowed[definer];
                   });
  }
  for (OpId to = 0; to < borrowed.size(); ++to)
    if (borrowed[to])
      linker.unlink(to);
  for (OpId to = 0; to < borrowed.size(); ++to) {
    if (!isByLocationAlone(linker, to))
      continue;
    if (OpId source = trueSource(linker, to); source != none) {
      linker.unlink(to);
      linker.link(source, to, LinkKind::Derived, Evidence::Inferred);
    }
  }
}

} // namespace lowerscope
