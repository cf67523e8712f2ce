#include "core/diff/LinkBuilder.h"
#include "core/ir/OpTraits.h"

namespace lowerscope {

void linkWrappedOps(LinkBuilder &linker) {
  const Snapshot &before = linker.before;
  for (OpId wrapper = 0; wrapper < before.ops.size(); ++wrapper) {
    if (!before.ops[wrapper].is(Trait::Wrapper) || linker.survivor[wrapper] != none)
      continue;
    std::vector<OpId> body = before.children(wrapper);
    std::erase_if(body, [&](OpId op) { return isTerminator(before, op) || isConstant(before.ops[op]); });
    if (body.size() != 1 || linker.hasTarget(body[0]))
      continue;
    for (OpId to : std::vector(linker.targets[wrapper])) {
      std::vector<Link> links = linker.sources[to];
      linker.unlink(to);
      for (const Link &link : links)
        linker.link(link.before == wrapper ? body[0] : link.before, to, link.kind, link.evidence);
    }
  }
}

} // namespace lowerscope
