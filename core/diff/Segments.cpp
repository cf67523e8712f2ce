#include "core/diff/Segments.h"

#include "core/diff/TypeDiff.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

namespace lowerscope {
namespace {

/// How unlikely each thing is. Only their ratios matter.
namespace cost {
constexpr int run = 1, relatedName = -2, splitCast = 12, trailingOps = 4, lostSize = 2, noResult = 6,
              wrongType = 10, extraResult = 8, foreignTensor = 8, foreignScalar = 3, unreadTensor = 6,
              unreadScalar = 2, sharedSize = 1, orphan = 4, identityFolded = 5, scalarFolded = 3,
              vanishedWithoutTrace = 13, hopeless = 30;
} // namespace cost

constexpr size_t beamWidth = 16, longestRun = 2000, mostImages = 16;
/// Runs that are far longer than their stretch's average draw on a shared allowance of steps, which keeps the
/// whole search linear.
constexpr int64_t firstAllowance = 500'000, allowancePerOp = 32, shortRun = 24;

template <typename Visit> void forEachOperandWithin(const Snapshot &snapshot, OpId op, Visit visit) {
  for (OpId inner = op; inner < snapshot.ops[op].end; ++inner)
    for (const Operand &operand : snapshot.operands(inner))
      if (operand.value != none)
        visit(operand.value);
}

/// The op that has the value as a result, or as an argument of a block.
OpId ownerOf(const Snapshot &snapshot, ValueId value) {
  const Value &info = snapshot.values[value];
  return info.op != none ? info.op : snapshot.blocks[info.block].parent;
}

/// For types of which one has no shape. A dialect's own type may stand for much.
bool couldStandFor(const Type &old, const Type &now) {
  if (old.isShaped() || now.isShaped())
    return (old.isShaped() ? now : old).text.starts_with('!');
  return old.text.starts_with('!') || old.text[0] == now.text[0];
}

/// Such as "mul" for both `torch.aten.mul.Tensor` and `arith.mulf`.
std::string_view stemOf(std::string_view name) {
  size_t last = name.rfind('.');
  bool hasOverload = std::ranges::count(name, '.') > 2;
  name = hasOverload ? name.substr(0, last) : name;
  name.remove_prefix(name.rfind('.') + 1);
  consume(name, "_");
  return name.substr(0, 3);
}

} // namespace

ValueId packedArgument(const Snapshot &snapshot, OpId op) {
  ValueId packed = none;
  for (; op != none && !isConstant(snapshot.ops[op]); --op) {
    std::span<const Operand> operands = snapshot.operands(op);
    if (!snapshot.ops[op].is(Trait::Packing) || operands.size() != 2)
      return none;
    int inner = snapshot.definer(operands[0].value) == op - 1 ? 0 : 1;
    if (snapshot.definer(operands[inner].value) != op - 1 ||
        snapshot.definer(operands[1 - inner].value) != none)
      return none;
    packed = operands[1 - inner].value;
  }
  return packed;
}

class Segmenter::Search {
public:
  explicit Search(const LinkBuilder &linker)
      : linker(linker), before(linker.before), after(linker.after), lastUse(after.values.size(), none),
        readIn(after.values.size()), images(before.values.size()), placeOf(before.ops.size(), none),
        isLive(before.ops.size()) {
    for (OpId user = int(after.ops.size()) - 1; user >= 0; --user)
      for (const Operand &operand : after.operands(user))
        if (operand.value != none)
          lastUse[operand.value] =
              std::max(lastUse[operand.value],
                       isMaterialization(after.ops[user]) ? lastUse[after.ops[user].results.begin] : user);
    for (OpId op = int(before.ops.size()) - 1; op >= 0; --op) {
      isLive[op] = isLive[op] || before.results(op).empty() || linker.survivor[op] != none;
      for (const Operand &operand : before.operands(op))
        if (OpId definer = before.definer(operand.value); definer != none && isLive[op])
          isLive[definer] = true;
    }
  }

  std::vector<OpId> assign(std::span<const OpId> someVanished, std::span<const OpId> someFresh) {
    vanished = someVanished;
    fresh = someFresh;
    paths.clear();
    usualRun = shortRun + 4 * fresh.size() / std::max<size_t>(vanished.size(), 1);
    allowance += allowancePerOp * int64_t(vanished.size() + fresh.size());
    for (int i = 0; i < vanished.size(); ++i)
      placeOf[vanished[i]] = i;
    std::vector<const Path *> beam{&paths.emplace_back()};
    for (OpId op : vanished)
      beam = advance(beam, op);
    const Path *best = *std::ranges::min_element(beam, {}, [&](const Path *path) {
      return path->cost + cost::orphan * (int(fresh.size()) - path->end);
    });

    std::vector<OpId> sources(fresh.size(), none);
    for (const Path *path = best; path->earlier; path = path->earlier) {
      OpId op = vanished[path->depth - 1];
      std::fill(sources.begin() + path->earlier->end, sources.begin() + path->end, op);
      placeOf[op] = none;
      for (ValueId result : before.ops[op].results.ids())
        images[result] = path->images;
    }
    return sources;
  }

private:
  using Values = std::vector<ValueId>;

  /// One way to give runs to the first `depth` vanished ops.
  struct Path {
    const Path *earlier = nullptr, *jump = nullptr;
    int depth = 0, end = 0, cost = 0;
    Values images; ///< The later values that stand for the results of the last of those ops.

    /// In logarithmic time, by jumps whose lengths are skew-binary.
    const Path *at(int wanted) const {
      const Path *path = this;
      while (path->depth > wanted)
        path = path->jump && path->jump->depth >= wanted ? path->jump : path->earlier;
      return path;
    }
  };

  /// What one operand has become. Where an op was folded away, any of its own operands.
  struct Expected {
    Values values;
    int costIfUnread = 0;
  };

  std::vector<const Path *> advance(const std::vector<const Path *> &beam, OpId op) {
    throwIfStopped(linker.stop);
    std::map<int, Path> byEnd;
    auto offer = [&](const Path *earlier, int end, int price, Values values) {
      if (auto known = byEnd.find(end); known == byEnd.end() || earlier->cost + price < known->second.cost)
        byEnd[end] = {.earlier = earlier,
                      .jump = nullptr,
                      .depth = earlier->depth + 1,
                      .end = end,
                      .cost = earlier->cost + price,
                      .images = std::move(values)};
    };
    for (const Path *path : beam) {
      std::vector<Expected> operands = expectedOperands(op, *path);
      Values passedOn;
      for (const Expected &operand : operands)
        for (ValueId value : operand.values)
          if (passedOn.size() < mostImages && std::ranges::count(passedOn, value) == 0)
            passedOn.push_back(value);
      offer(path, path->end, costOfFolding(op), std::move(passedOn));
      tryRuns(op, *path, std::move(operands), offer);
    }
    std::vector<Path *> ranked;
    ranked.reserve(byEnd.size());
    for (auto &[end, path] : byEnd)
      ranked.push_back(&path);
    std::ranges::stable_sort(ranked, {}, &Path::cost);
    std::vector<const Path *> next;
    for (Path *path : ranked | std::views::take(beamWidth)) {
      const Path *from = path->earlier, *far = from->jump;
      path->jump =
          far && far->jump && from->depth - far->depth == far->depth - far->jump->depth ? far->jump : from;
      next.push_back(&paths.emplace_back(std::move(*path)));
    }
    return next;
  }

  int costOfFolding(OpId id) const {
    const Op &op = before.ops[id];
    if (!isLive[id] || isCast(op) || isAllocation(op) || isAggregate(before, id))
      return 0;
    if (op.results.size() == 0 || !looksShaped(before.results(id)[0].type))
      return op.hasRegions() ? cost::vanishedWithoutTrace : cost::scalarFolded;
    bool keepsType = !op.hasRegions() && op.operands.size() > 0 &&
                     before.operands(id)[0].type == before.results(id)[0].type;
    return keepsType ? cost::identityFolded : cost::vanishedWithoutTrace;
  }

  void tryRuns(OpId op, const Path &path, std::vector<Expected> operands, auto &offer) {
    int price = cost::run, unread = 0;
    for (const Expected &operand : operands)
      unread += operand.costIfUnread;
    if (path.end > 0 && path.end < fresh.size() && !isCast(before.ops[op]) &&
        castsResultOf(fresh[path.end], fresh[path.end - 1]))
      price += cost::splitCast;
    bool isRelated = false;
    Values escaping;
    std::string_view stem = stemOf(before.ops[op].name);
    std::vector<std::pair<ValueId, Expected *>> expected;
    for (Expected &operand : operands)
      for (ValueId value : operand.values)
        expected.emplace_back(value, &operand);
    std::ranges::sort(expected);
    ++tries;
    // No longer run costs less than `price` and the bonus, so once the beam is full at that, none gets into
    // it.
    size_t unbeatable = 0;
    for (size_t at = path.end; at < fresh.size() && at < path.end + longestRun && price < cost::hopeless &&
                               unbeatable < beamWidth && (at < path.end + usualRun || allowance-- > 0);
         ++at) {
      OpId last = fresh[at], end = after.ops[last].end;
      forEachOperandWithin(after, last, [&](ValueId used) {
        ValueId value = uncast(used);
        OpId owner = ownerOf(after, value);
        if ((owner >= fresh[path.end] && owner < end) || isConstantValue(value) ||
            std::exchange(readIn[value], tries) == tries)
          return;
        auto readers = std::ranges::equal_range(expected, value, {}, &std::pair<ValueId, Expected *>::first);
        bool known = !readers.empty();
        for (Expected *operand : readers | std::views::values)
          unread -= std::exchange(operand->costIfUnread, 0);
        price += known || (after.values[value].type == "index" && owner != none && !linker.hasSource(owner))
                     ? 0
                 : looksShaped(after.values[value].type) ? cost::foreignTensor
                                                         : cost::foreignScalar;
      });
      for (OpId inner = last; inner < end && !isRelated; ++inner)
        isRelated = contains(after.ops[inner].mnemonic(), stem);
      for (ValueId result : after.ops[last].results.ids())
        escaping.push_back(result);
      std::erase_if(escaping, [&](ValueId value) { return lastUse[value] < end; });

      Values results;
      int total =
          price + unread + (isRelated ? cost::relatedName : 0) + costOfResults(op, at, escaping, results);
      if (isTerminator(before, op) != isTerminator(after, last))
        total += cost::wrongType;
      if (total < cost::hopeless)
        offer(&path, at + 1, total, std::move(results));
      unbeatable += total < cost::hopeless && total <= price + cost::relatedName;
    }
  }

  /// Of ending `op`'s run at `fresh[at]`. Fills `results` with what then stands for the op's.
  int costOfResults(OpId op, size_t at, Values escaping, Values &results) {
    OpId last = fresh[at];
    std::span<const Value> wanted = before.results(op);
    // A bufferized op has no result, but writes to its last operand.
    bool writes = !wanted.empty() && after.results(last).empty() && !after.operands(last).empty() &&
                  after.operands(last).back().value != none && isBuffer(after.operands(last).back().type);
    if (writes && std::ranges::count(escaping, after.operands(last).back().value) == 0)
      escaping.push_back(after.operands(last).back().value);
    // A query of a size looks through casts, so it may read a result in its earlier type.
    if (!escaping.empty() && uncast(escaping.back()) != escaping.back())
      std::erase(escaping, uncast(escaping.back()));
    // Sizes that were worked out for one tensor are often used again for the next.
    int price =
        cost::sharedSize * std::erase_if(escaping, [&](ValueId value) {
          return !wanted.empty() && looksShaped(wanted[0].type) && after.values[value].type == "index";
        });
    price += std::max(0, int(escaping.size()) - int(wanted.size())) * cost::extraResult;
    if (escaping.size() > wanted.size() + cost::hopeless / cost::extraResult)
      return price;
    if (escaping.empty())
      price += wanted.empty() || !isLive[op] ? 0 : cost::noResult;
    else if (!writes && after.definer(escaping.back()) != last)
      price += cost::trailingOps;
    for (ValueId value : escaping) {
      int least = wanted.empty() ? 0 : cost::wrongType;
      for (const Value &result : wanted)
        least = std::min(least, costOfType(result.type, after.values[value].type));
      price += least;
      results.push_back(uncast(value));
    }

    return price;
  }

  int costOfType(std::string_view old, std::string_view now) {
    auto [entry, isNew] = typeCosts.try_emplace({old.data(), now.data()});
    if (!isNew || old.empty() || now.empty())
      return entry->second;
    Type a = parseType(old), b = parseType(now);
    if (!a.isShaped() || !b.isShaped())
      return entry->second = couldStandFor(a, b) ? 0 : cost::wrongType;
    return entry->second = !holdSameData(a, b)                            ? cost::wrongType
                           : diffTypes(a, b).verdict == TypeVerdict::Lost ? cost::lostSize
                                                                          : 0;
  }

  bool castsResultOf(OpId cast, OpId op) const {
    return isCast(after.ops[cast]) && !after.operands(cast).empty() &&
           after.definer(after.operands(cast)[0].value) == op;
  }

  bool isConstantValue(ValueId value) const {
    return after.definer(value) != none && isConstant(after.ops[after.definer(value)]);
  }

  ValueId uncast(ValueId value) const {
    value = behindCasts(after, value);
    ValueId argument = packedArgument(after, after.definer(value));
    return argument == none ? value : argument;
  }

  std::vector<Expected> expectedOperands(OpId op, const Path &path) const {
    std::vector<Expected> expected;
    Values pending;
    forEachOperandWithin(before, op, [&](ValueId value) { pending.push_back(value); });
    std::ranges::sort(pending);
    pending.erase(std::ranges::unique(pending).begin(), pending.end());
    for (size_t i = 0, direct = pending.size(); i < pending.size(); ++i) {
      ValueId value = pending[i];
      OpId definer = before.definer(value), owner = ownerOf(before, value);
      if ((owner != none && before.encloses(op, owner)) ||
          (definer != none && isConstant(before.ops[definer])))
        continue;
      if (i < direct && definer != none && isAggregate(before, definer))
        forEachOperandWithin(before, definer, [&](ValueId item) { pending.push_back(item); });
      Values values = imagesOf(value, path);
      std::erase_if(values, [&](ValueId image) { return isConstantValue(image); });
      bool matters = !values.empty() && (definer == none || !isAllocation(before.ops[definer]));
      expected.push_back({std::move(values), !matters                                 ? 0
                                             : looksShaped(before.values[value].type) ? cost::unreadTensor
                                                                                      : cost::unreadScalar});
    }
    return expected;
  }

  Values imagesOf(ValueId value, const Path &path) const {
    for (int depth = 0; depth < mostImages; ++depth) {
      const Value &info = before.values[value];
      if (info.op == none)
        return imageOfArgument(info);
      if (OpId twin = linker.survivor[info.op]; twin != none && info.index < after.ops[twin].results.size())
        return {uncast(after.ops[twin].results.begin + info.index)};
      if (int place = placeOf[info.op]; place != none && place < path.depth)
        return path.at(place + 1)->images;
      if (!isMaterialization(before.ops[info.op]) || before.operands(info.op)[0].value == none)
        break;
      value = before.operands(info.op)[0].value;
    }
    return images[value];
  }

  /// Arguments may be split or dropped, so where their numbers differ any may stand for this one.
  Values imageOfArgument(const Value &argument) const {
    const Block &block = before.blocks[argument.block];
    OpId twin =
        block.parent == none || !linker.hasTarget(block.parent) ? none : linker.targets[block.parent][0];
    if (twin == none)
      return {};
    auto [blocks, isNew] = blocksOf.try_emplace(twin);
    if (isNew)
      blocks->second = after.blocksOf(twin);
    Span later =
        block.index < blocks->second.size() ? after.blocks[blocks->second[block.index]].arguments : Span();
    if (later.size() == block.arguments.size())
      return {later.begin + argument.index};
    return {later.ids().begin(), later.ids().end()};
  }

  const LinkBuilder &linker;
  const Snapshot &before, &after;
  std::vector<OpId> lastUse;   ///< By later value, looking through materializations.
  std::vector<int64_t> readIn; ///< By later value: the last try of runs that read it.
  std::vector<Values> images;  ///< By earlier value, for the stretches that are done.
  std::vector<int> placeOf;    ///< By earlier op: its place in `vanished`.
  std::vector<bool> isLive;    ///< By earlier op.
  std::map<std::pair<const char *, const char *>, int> typeCosts;
  mutable std::unordered_map<OpId, std::vector<BlockId>> blocksOf; ///< By later op.
  std::span<const OpId> vanished, fresh;
  std::deque<Path> paths;
  int64_t tries = 0, allowance = firstAllowance;
  size_t usualRun = 0;
};

Segmenter::Segmenter(const LinkBuilder &linker) : search(std::make_unique<Search>(linker)) {}
Segmenter::~Segmenter() = default;

std::vector<OpId> Segmenter::assign(std::span<const OpId> vanished, std::span<const OpId> fresh) {
  return search->assign(vanished, fresh);
}

} // namespace lowerscope
