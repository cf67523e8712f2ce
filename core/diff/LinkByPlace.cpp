#include "core/diff/Segments.h"
#include "core/ir/OpTraits.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <algorithm>
#include <unordered_map>

namespace lowerscope {
namespace {

class PlaceLinker {
public:
  explicit PlaceLinker(LinkBuilder &linker)
      : linker(linker), before(linker.before), after(linker.after), segmenter(linker),
        source(after.ops.size(), none) {
    for (OpId function : functionsOf(before))
      functions.emplace(before.ops[function].symbol, function);
  }

  void run() {
    std::vector<std::pair<OpId, OpId>> scopes = linker.inferredScopes();
    for (auto [scope, laterScope] : scopes)
      placeChildren(scope, laterScope);
    for (OpId to = 0; to < after.ops.size(); ++to)
      if (OpId parent = after.ops[to].parent; parent != none && source[to] == none && !linker.hasSource(to))
        source[to] = source[parent];
    std::unordered_map<OpId, std::vector<OpId>> runs;
    for (OpId to = 0; to < after.ops.size(); ++to)
      if (source[to] != none)
        runs[source[to]].push_back(to);
    for (const auto &[from, made] : runs)
      pairBodies(from, made);
    for (auto [scope, laterScope] : scopes)
      placeHelpers(scope, laterScope);
    for (OpId to = 0; to < after.ops.size(); ++to)
      if (source[to] != none && (!linker.hasSource(to) || linker.sources[to][0].kind == LinkKind::Derived))
        linker.link(source[to], to, LinkKind::Derived, Evidence::Inferred);
  }

private:
  /// These are put wherever it suits the pass, so their place says nothing.
  static bool floats(const Snapshot &snapshot, OpId op) {
    return isConstant(snapshot.ops[op]) || isMaterialization(snapshot.ops[op]) ||
           packedArgument(snapshot, op) != none;
  }

  void placeChildren(OpId scope, OpId laterScope) {
    std::vector<OpId> earlier = before.children(scope), later = after.children(laterScope), stayed, twins;
    for (OpId from : earlier) {
      if (OpId to = linker.survivor[from];
          to != none && after.ops[to].parent == laterScope && !floats(before, from)) {
        stayed.push_back(from);
        twins.push_back(to);
      }
    }
    std::vector<BlockId> blocks = before.blocksOf(scope), laterBlocks = after.blocksOf(laterScope);
    if (stayed.empty() && blocks.size() == laterBlocks.size()) {
      for (size_t i = 0; i < blocks.size(); ++i) {
        stayed.push_back(before.blocks[blocks[i]].ops.begin);
        twins.push_back(after.blocks[laterBlocks[i]].ops.begin);
      }
    }
    std::erase_if(earlier, [&](OpId from) { return linker.hasTarget(from) || floats(before, from); });
    std::erase_if(later, [&](OpId to) { return linker.hasSource(to) || floats(after, to); });
    if (later.empty())
      return;
    auto from = earlier.begin(), to = later.begin();
    auto assignUpTo = [&](OpId end, OpId laterEnd) {
      auto fromEnd = std::lower_bound(from, earlier.end(), end),
           toEnd = std::lower_bound(to, later.end(), laterEnd);
      for (OpId made : segmenter.assign({from, fromEnd}, {to, toEnd}))
        source[*to++] = made;
      from = fromEnd;
    };
    for (int anchor : longestIncreasing(twins))
      assignUpTo(stayed[anchor], twins[anchor]);
    assignUpTo(before.ops[scope].end, after.ops[laterScope].end);
  }

  /// A body moves into the ops that replace its owner, and a callee's is copied in place of the call.
  void pairBodies(OpId from, const std::vector<OpId> &made) {
    auto callee = functions.find(calleeOf(before, from));
    bool isCall = callee != functions.end() && !callee->first.empty();
    OpId owner = isCall ? callee->second : from;
    std::vector<OpId> body;
    for (OpId inner = owner + 1; inner < before.ops[owner].end; ++inner)
      if (isCall || !linker.hasTarget(inner))
        body.push_back(inner);
    if (!body.empty())
      linker.linkAlike(body, made, isCall ? LinkKind::Derived : LinkKind::Same);
  }

  OpId sourceOf(OpId to) const { return source[to] != none ? source[to] : linker.mainSource(to); }

  void placeHelpers(OpId scope, OpId laterScope) {
    std::unordered_map<std::string, OpId> unused;
    for (OpId from : before.children(scope))
      if (isConstant(before.ops[from]) && !linker.hasTarget(from) &&
          before.uses(before.ops[from].results.begin).empty())
        unused.emplace(constantKey(before, from), from);
    OpId following = none;
    std::vector<OpId> children = after.children(laterScope);
    for (OpId to : children | std::views::reverse) {
      const Op &op = after.ops[to];
      if (!floats(after, to))
        following = source[to];
      if (!floats(after, to) || linker.hasSource(to))
        continue;
      OpId producer = op.operands.size() == 0 ? none : after.definer(after.operands(to)[0].value);
      std::span<const Use> uses = after.uses(op.results.begin);
      if (isMaterialization(op) && producer != none && source[producer] != none && !floats(after, producer))
        source[to] = source[producer];
      else if (uses.empty() && isConstant(op) && unused.contains(constantKey(after, to)))
        source[to] = unused[constantKey(after, to)];
      else if (uses.empty()) // Patterns make constants in advance, and leave those that they did not need.
        source[to] = following;
      else if (OpId user = sourceOf(uses[0].op); user != none)
        source[to] = sourceOfHelper(to, user, uses[0].op);
    }
  }

  /// A new constant or cast that serves what `user` became.
  OpId sourceOfHelper(OpId to, OpId user, OpId laterUser) const {
    if (isConstant(after.ops[to])) {
      std::string payload = constantKey(after, to);
      for (OpId inner = user; inner < before.ops[user].end; ++inner)
        for (const Operand &operand : before.operands(inner))
          if (OpId from = before.definer(behindCasts(before, operand.value));
              from != none && isConstant(before.ops[from]) && linker.survivor[from] == none &&
              constantKey(before, from) == payload)
            return before.definer(operand.value); // A cast of a constant is folded into a new one.
    }
    return source[laterUser] != none || (isMaterialization(after.ops[to]) && isTerminator(after, laterUser))
               ? user
               : none;
  }

  LinkBuilder &linker;
  const Snapshot &before, &after;
  Segmenter segmenter;
  std::vector<OpId> source; ///< By later op.
  std::unordered_map<std::string_view, OpId> functions;
};

} // namespace

void linkByPlace(LinkBuilder &linker) {
  if (std::ranges::any_of(linker.sources, &std::vector<Link>::empty) && !linker.inferredScopes().empty())
    PlaceLinker(linker).run();
}

} // namespace lowerscope
