#include "core/diff/LinkBuilder.h"
#include "core/diff/Linking.h"
#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// The op that supplies the same operand in the other step, where the two users line up.
OpId counterpart(const Snapshot &here, Use use, const Snapshot &there, OpId otherUser) {
  if (otherUser == none || here.ops[use.op].operands.size() != there.ops[otherUser].operands.size())
    return none;
  return there.definer(there.operands(otherUser)[use.operand].value);
}

template <typename Visit> void forEachUse(const Snapshot &snapshot, OpId op, Visit visit) {
  for (ValueId result : snapshot.ops[op].results.ids())
    for (Use use : snapshot.uses(result))
      visit(use);
}

/// A pattern that matches an op together with its producer leaves one op for both.
OpId replacementOfOnlyUser(const LinkBuilder &linker, OpId from) {
  const Op &op = linker.before.ops[from];
  // A cast of a constant is folded into a constant of the new type.
  for (Use use : isConstant(op) ? linker.before.uses(op.results.begin) : std::span<const Use>())
    for (OpId heir : linker.targets[use.op])
      if (isCast(linker.before.ops[use.op]) && isConstant(linker.after.ops[heir]))
        return heir;
  if (op.results.size() != 1 || isConstant(op) || isCast(op) ||
      linker.before.uses(op.results.begin).size() != 1)
    return none;
  OpId user = linker.before.uses(op.results.begin)[0].op;
  if (linker.survivor[user] != none || linker.targets[user].size() != 1)
    return none;
  OpId host = linker.targets[user][0];
  return linker.mainSource(host) == user && !isConstant(linker.after.ops[host]) ? host : none;
}

class RewriteLinker {
public:
  explicit RewriteLinker(LinkBuilder &linker) : linker(linker), before(linker.before), after(linker.after) {
    for (OpId from = 0; from < before.ops.size(); ++from)
      if (!linker.hasTarget(from) && !isUnknownLocation(before.ops[from].location))
        vanishedAt[before.ops[from].location].push_back(from);
  }

  void run() {
    // Users first: a value's place in its user says whose value it used to be.
    for (OpId to = int(after.ops.size()) - 1; to >= 0; --to)
      if (!linker.hasSource(to) && !hasNewParent(to))
        link(firstOf({byOwnLocation(to), byUsers(to)}), to);
    for (OpId to = 0; to < after.ops.size(); ++to)
      if (!linker.hasSource(to) && !isConstant(after.ops[to]))
        link(firstOf({byOwnLocation(to), byTerminator(to), byParent(to), byOperands(to)}), to);
    for (OpId to = int(after.ops.size()) - 1; to >= 0; --to)
      if (!linker.hasSource(to))
        link(firstOf({byUsers(to), byParent(to)}), to);
  }

private:
  static OpId firstOf(std::initializer_list<OpId> candidates) {
    const OpId *found = std::ranges::find_if(candidates, [](OpId op) { return op != none; });
    return found == candidates.end() ? none : *found;
  }

  void link(OpId from, OpId to) {
    throwIfStopped(linker.stop);
    if (from != none)
      linker.link(from, to, LinkKind::Derived, Evidence::Inferred);
  }

  bool hasNewParent(OpId to) const {
    return after.ops[to].parent != none && !linker.hasSource(after.ops[to].parent);
  }

  bool vanished(OpId from) const { return from != none && linker.survivor[from] == none; }

  /// The recorded location is good evidence where only one vanished op had it.
  OpId byOwnLocation(OpId to) const {
    auto found = vanishedAt.find(after.ops[to].location);
    return found != vanishedAt.end() && found->second.size() == 1 ? found->second[0] : none;
  }

  OpId byParent(OpId to) const {
    OpId parent = after.ops[to].parent;
    OpId from = parent == none ? none : linker.mainSource(parent);
    return vanished(from) && before.ops[from].symbol.empty() ? from : none;
  }

  /// The op that ended the same body.
  OpId byTerminator(OpId to) const {
    OpId parent = after.ops[to].parent, scope = parent == none ? none : linker.mainSource(parent);
    if (scope == none || after.ops[to].end != after.ops[parent].end || !isTerminator(after, to))
      return none;
    OpId last = before.ops[scope].end - 1;
    return before.ops[last].parent == scope && !linker.hasTarget(last) && isTerminator(before, last) ? last
                                                                                                     : none;
  }

  OpId byUsers(OpId to) const {
    OpId replaced = none, served = none;
    bool shared = false;
    forEachUse(after, to, [&](Use use) {
      OpId source = linker.mainSource(use.op);
      if (source == none)
        return;
      if (linker.survivor[source] == use.op) {
        if (OpId from = counterpart(after, use, before, source); vanished(from)) {
          replaced = from;
          return;
        }
        if (isTerminator(before, source))
          return;
      } else if (OpId from = replacedOperand(to, source); from != none) {
        replaced = from;
        return;
      }
      shared |= served != none && served != source;
      served = source;
    });
    // A constant that serves several ops belongs to none of them.
    return replaced != none ? replaced : shared && isConstant(after.ops[to]) ? none : served;
  }

  /// `to` feeds something that was made from `user`. It may be a part of that, or else stand for
  /// one of `user`'s operands: then it has that operand's location, and not `user`'s.
  OpId replacedOperand(OpId to, OpId user) const {
    std::string_view location = after.ops[to].location;
    if (isUnknownLocation(location) || location == before.ops[user].location)
      return none;
    for (const Operand &operand : before.operands(user))
      if (OpId from = before.definer(operand.value); vanished(from) && before.ops[from].location == location)
        return from;
    return none;
  }

  /// For an op without users, such as a store: the one vanished user of its operands.
  OpId byOperands(OpId to) const {
    for (const Operand &operand : after.operands(to)) {
      OpId definer = after.definer(operand.value);
      OpId source = definer == none || isConstant(after.ops[definer]) ? none : linker.mainSource(definer);
      if (source == none)
        continue;
      if (vanished(source))
        return source;
      if (OpId user = onlyVanishedUser(source); user != none)
        return user;
    }
    return none;
  }

  OpId onlyVanishedUser(OpId source) const {
    auto [known, isNew] = onlyUsers.try_emplace(source, none);
    if (!isNew)
      return known->second;
    std::vector<OpId> users;
    forEachUse(before, source, [&](Use use) {
      if (vanished(use.op) && (users.empty() || users.back() != use.op))
        users.push_back(use.op);
    });
    return known->second = users.size() == 1 ? users[0] : none;
  }

  LinkBuilder &linker;
  const Snapshot &before, &after;
  std::unordered_map<std::string_view, std::vector<OpId>> vanishedAt;
  mutable std::unordered_map<OpId, OpId> onlyUsers;
};

} // namespace

void linkRewritesByDataflow(LinkBuilder &linker) {
  RewriteLinker(linker).run();
}

void linkMergedFunctions(LinkBuilder &linker) {
  const Snapshot &before = linker.before;
  std::vector<OpId> kernels = functionsOf(before);
  std::erase_if(kernels, [&](OpId function) {
    return !before.ops[function].is(Trait::Function) || !isInKernelModule(before, function);
  });
  if (std::ranges::all_of(kernels, [&](OpId function) { return linker.hasTarget(function); }))
    return;
  auto keyOf = [&](OpId function) {
    const Op &op = before.ops[function];
    return hashText(replaceAll(before.text(op.span), op.symbol, ""));
  };
  std::unordered_map<uint64_t, OpId> kept;
  for (OpId function : kernels)
    if (linker.survivor[function] != none)
      kept.emplace(keyOf(function), function);
  for (OpId function : kernels) {
    auto twin = linker.hasTarget(function) ? kept.end() : kept.find(keyOf(function));
    for (int offset = 0; twin != kept.end() && function + offset < before.ops[function].end; ++offset)
      if (OpId to = linker.survivor[twin->second + offset]; to != none)
        linker.link(function + offset, to, LinkKind::Merged, Evidence::Inferred);
  }
}

void linkMerges(LinkBuilder &linker) {
  const Snapshot &before = linker.before, &after = linker.after;
  std::vector<OpId> standIn = linker.survivor;
  for (OpId from = int(before.ops.size()) - 1; from >= 0; --from) {
    if (linker.hasTarget(from))
      continue;

    // Fusion moves a body into another op.
    for (OpId inner = from + 1; inner < before.ops[from].end && !linker.hasTarget(from);
         inner = before.ops[inner].end) {
      OpId host = linker.survivor[inner] == none ? none : after.ops[linker.survivor[inner]].parent;
      if (host != none && after.ops[host].name == before.ops[from].name && before.ops[from].symbol.empty())
        linker.link(from, host, LinkKind::Derived, Evidence::Inferred);
    }

    forEachUse(before, from, [&](Use use) {
      OpId to = counterpart(before, use, after, standIn[use.op]);
      if (to == none || linker.hasTarget(from))
        return;
      linker.link(from, to, LinkKind::Merged, Evidence::Inferred);
      if (sameContent(before, from, after, to))
        standIn[from] = to;
    });

    if (OpId host = linker.hasTarget(from) ? none : replacementOfOnlyUser(linker, from); host != none)
      linker.link(from, host, LinkKind::Merged, Evidence::Inferred);
    // The body of a merged twin went the same way.
    OpId twin = standIn[from];
    if (twin != none && before.ops[from].end - from == after.ops[twin].end - twin)
      for (int offset = 1; from + offset < before.ops[from].end; ++offset)
        if (!linker.hasTarget(from + offset))
          linker.link(from + offset, twin + offset, LinkKind::Merged, Evidence::Inferred);
  }
}

} // namespace lowerscope
