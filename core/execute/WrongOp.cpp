#include "core/execute/WrongOp.h"

#include "core/edit/Weights.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <cmath>
#include <deque>

namespace lowerscope {
namespace {

using Values = std::vector<long double>;

/// Compares a value with its counterpart, which may be a wider integer or may have been rounded otherwise.
struct Closeness {
  int width = 0;
  long double relative = 0, absolute = 0;

  long double normal(long double value) const {
    long double count = std::ldexp(1.0L, width);
    return width == 0 ? value : value - (count * std::floor(value / count));
  }
  long double margin(long double value) const {
    return width == 0 && std::isfinite(value) ? absolute + (relative * std::abs(value)) : 0;
  }
  bool operator()(long double a, long double b) const {
    if (relative == 0 && a == 0 && b == 0)
      return std::signbit(a) == std::signbit(b);
    return normal(a) == normal(b) || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= margin(a);
  }
  /// The first element that differs, or none.
  int firstDifference(const Values &a, const Values &b) const {
    auto [left, right] = std::ranges::mismatch(a, b, *this);
    return left == a.end() && right == b.end() ? none : int(left - a.begin());
  }
};

/// An evaluation of the earlier side that the later one does not have.
struct Difference {
  Watch watch;
  const Watched *was = nullptr, *now = nullptr;
  OpId successor = none;
  int evaluation = 0, element = 0;
  /// The values are all there, but in another order or number, as after a right change to a loop.
  bool isWeak = false;

  auto order() const {
    return std::pair(isWeak, was->times[std::min<size_t>(evaluation, was->times.size() - 1)]);
  }
};

class Finder {
public:
  Finder(const StepDiff &diff, const Observations &before, const Observations &after)
      : diff(diff), old(*diff.before), before(before), after(after) {
    for (const auto &[watch, watched] : after) {
      Span results = diff.after->ops[watch.op].results;
      ValueId former = watch.isResult && watch.index < results.size()
                           ? diff.formerValue[results.begin + watch.index]
                           : none;
      if (OpId definer = old.definer(former); definer != none)
        successors.emplace(Watch{definer, true, old.values[former].index}, watch);
      else if (OpId self = diff.lineage->formerSelfOf(watch.op); self != none)
        successors.emplace(Watch{self, watch.isResult, watch.index}, watch);
    }
  }

  void fill(Diagnosis &diagnosis) {
    diagnosis.errors = errors();
    std::optional<Difference> first;
    // What differs only a little is looked at last, since that may be rounding.
    for (long double share : {1e-3L, 0.0L}) {
      relative = share;
      if (std::optional<Difference> found = firstDifference(); found && (!first || !found->isWeak))
        first = found;
      if (first && !first->isWeak)
        break;
    }
    OpId only = onlyAlteredOp(), guilty = first && (!first->isWeak || only == none) ? blame(*first) : only;
    diagnosis.op = {diff.from, guilty};
    if (!first || guilty == none) {
      diagnosis.opReason =
          guilty != none
              ? "The op is inferred: no value was seen to differ, but the pass changed nothing else."
              : "No op is named: no value that lineage pairs was seen to differ.";
      diagnosis.forms = guilty == none ? Table() : formsOf(guilty, nullptr);
      return;
    }
    const Op &seen = old.ops[first->watch.op];
    if (auto [source, added] = insertionBefore(*first); added != none && guilty == first->watch.op) {
      diagnosis.op.op = source != none && isTerminator(old, guilty) ? source : guilty;
      diagnosis.opReason =
          concat("The pass put a new ", diff.after->ops[added].name, " in front of an operand of ", seen.name,
                 ", and that is the first value that differs.");
      diagnosis.forms = formsOf(diagnosis.op.op, &*first, added);
      return;
    }
    diagnosis.opReason = concat(
        "The first value that differs is ",
        first->watch.isResult ? "the result" : concat("operand ", first->watch.index), " of ", seen.name,
        first->was->evaluations.size() > 1 || first->evaluation > 0
            ? concat(", in its evaluation ", first->evaluation + 1)
            : "",
        guilty == first->watch.op
            ? "."
            : concat(". It depends on the ", old.ops[guilty].name, ", which the pass changed."));
    diagnosis.forms = formsOf(guilty, &*first);
  }

private:
  std::optional<ChangeStatus> statusOf(OpId op) const {
    return op == none || diff.changeOfBefore[op] == none
               ? std::nullopt
               : std::optional(diff.changes[diff.changeOfBefore[op]].status);
  }

  /// The op itself; or, of one with a body, the only one of its name that was made from it.
  OpId successorOf(OpId op) const {
    std::vector<OpId> alike;
    for (const Link &link : diff.lineage->targetsOf(op))
      if (old.ops[op].hasRegions() && diff.after->ops[link.after].name == old.ops[op].name)
        alike.push_back(link.after);
    return alike.size() == 1 ? alike[0] : diff.lineage->survivorOf(op);
  }

  /// It may now run at another time.
  bool isDisplaced(OpId op) const {
    for (OpId function = enclosingFunction(old, op); op != none && op != function; op = old.ops[op].parent)
      if (statusOf(op))
        return true;
    return false;
  }

  /// It is gone, or it does something else. An op that only has the successors of its operands is not.
  bool isAltered(OpId op) const {
    if (statusOf(op).value_or(ChangeStatus::Moved) == ChangeStatus::Moved ||
        enclosingFunction(old, op) == op || enclosingFunction(old, op) == none)
      return false;
    OpId now = successorOf(op);
    if (now == none)
      return true;
    // A loop that only carries other values, or has another body, is not itself what changed.
    if (old.ops[op].hasRegions()) {
      auto same = [](const Attribute &a, const Attribute &b) {
        return a.name == b.name && a.value == b.value;
      };
      if (!std::ranges::equal(old.attributes(op), diff.after->attributes(now), same))
        return true;
      if (old.operands(op).size() != diff.after->operands(now).size() ||
          old.results(op).size() != diff.after->results(now).size())
        return false;
    }
    if (old.ops[op].customHash != diff.after->ops[now].customHash ||
        old.ops[op].genericHash != diff.after->ops[now].genericHash)
      return true;
    return !std::ranges::equal(
        old.operands(op), diff.after->operands(now), [&](const Operand &was, const Operand &is) {
          return was.value == none || is.value == none || diff.formerValue[is.value] == was.value ||
                 (old.definer(was.value) != none && diff.lineage->survivorOf(old.definer(was.value)) == none);
        });
  }

  Closeness closenessOf(const Watched &was, const Watched &now) const {
    Values sizes;
    for (const Values &values : was.evaluations | std::views::take(256))
      for (long double value : values | std::views::take(256))
        if (std::isnormal(value))
          sizes.push_back(std::abs(value));
    std::ranges::sort(sizes);
    return {std::min(was.width, now.width), relative,
            sizes.empty() ? 0 : relative * sizes[sizes.size() / 4] / 10};
  }

  std::vector<OpError> errors() const {
    std::vector<OpError> all;
    for (const auto &[watch, was] : before) {
      auto match = successors.find(watch);
      if (!watch.isResult || match == successors.end() || isAuxiliary(old, watch.op))
        continue;
      const Watched &now = after.at(match->second);
      if (now.evaluations.size() != was.evaluations.size())
        continue;
      Closeness same = closenessOf(was, now);
      long double error = 0, largest = 0;
      for (size_t i = 0; i < was.evaluations.size(); ++i)
        for (size_t k = 0; k < was.evaluations[i].size() && k < now.evaluations[i].size(); ++k) {
          long double a = was.evaluations[i][k], b = now.evaluations[i][k];
          error = same(a, b) ? error : std::isfinite(a - b) ? std::max(error, std::abs(a - b)) : INFINITY;
          largest = std::isfinite(a) ? std::max(largest, std::abs(a)) : largest;
        }
      all.push_back({watch.op, double(largest == 0 ? error : error / largest)});
    }
    return all;
  }

  /// Whether the op had the same operands on both sides in this evaluation, in any order.
  bool hasOperand(OpId op, OpId now, int evaluation, int index) const {
    auto was = before.find({op, false, index});
    if (was == before.end() || evaluation >= was->second.evaluations.size())
      return true;
    for (auto other = after.lower_bound({now, false, 0}); other != after.lower_bound({now, true, 0}); ++other)
      if (evaluation < other->second.evaluations.size() &&
          closenessOf(was->second, other->second)
                  .firstDifference(was->second.evaluations[evaluation],
                                   other->second.evaluations[evaluation]) == none)
        return true;
    return false;
  }

  /// The first that the later op lacks, or none.
  int lostOperand(OpId op, OpId now, int evaluation) const {
    for (int index = 0; index < old.operands(op).size(); ++index)
      if (!hasOperand(op, now, evaluation, index))
        return index;
    return none;
  }

  std::optional<Difference> compare(const Watch &watch, const Watched &was) const {
    auto [match, end] = successors.equal_range(watch);
    if (match == end || was.evaluations.empty())
      return std::nullopt;
    const Watched &now = after.at(match->second);
    Closeness same = closenessOf(was, now);
    Difference found{.watch = watch,
                     .was = &was,
                     .now = &now,
                     .successor = match->second.op,
                     .evaluation = 0,
                     .element = none};
    size_t both = std::min(was.evaluations.size(), now.evaluations.size());
    for (; found.evaluation < both; ++found.evaluation) {
      found.element =
          same.firstDifference(was.evaluations[found.evaluation], now.evaluations[found.evaluation]);
      if (found.element != none)
        break;
    }
    bool isInStep = was.evaluations.size() == now.evaluations.size() && std::next(match) == end;
    if (found.element == none && isInStep)
      return std::nullopt;
    if (isInStep && (both == 1 || (watch.isResult && diff.lineage->survivorOf(watch.op) == found.successor &&
                                   lostOperand(watch.op, found.successor, found.evaluation) == none)))
      return found;

    // The pass may have unrolled, vectorized or reordered a loop, and then each value is somewhere.
    Values all;
    bool hasNan = false;
    for (; match != end; ++match)
      for (const Values &values : after.at(match->second).evaluations)
        for (long double value : values)
          std::isnan(value) ? void(hasNan = true) : all.push_back(same.normal(value));
    std::ranges::sort(all);
    for (int evaluation = 0; evaluation < was.evaluations.size(); ++evaluation)
      for (int element = 0; long double value : was.evaluations[evaluation]) {
        auto near = std::ranges::lower_bound(all, same.normal(value) - same.margin(value));
        if (std::isnan(value) ? !hasNan
                              : near == all.end() || *near > same.normal(value) + same.margin(value))
          return isInStep ? found
                          : Difference{.watch = watch,
                                       .was = &was,
                                       .now = &now,
                                       .successor = found.successor,
                                       .evaluation = evaluation,
                                       .element = element};
        ++element;
      }
    found.isWeak = true;
    found.element = std::max(found.element, 0);
    return found;
  }

  std::optional<Difference> firstDifference() const {
    std::optional<Difference> first;
    for (const auto &[watch, was] : before) {
      // Operands may be swapped to no effect, so they count only where there is no result to go by.
      auto result = before.lower_bound({watch.op, true, 0});
      if (!watch.isResult && result != before.end() && result->first.op == watch.op)
        continue;
      if (std::optional<Difference> found = compare(watch, was);
          found && (!first || found->order() < first->order()))
        first = found;
    }
    return first;
  }

  /// The ops that decide what this one computes: through operands, through memory, and by running it.
  std::vector<OpId> inputsOf(OpId op) const {
    std::vector<OpId> inputs;
    for (const Operand &operand : old.operands(op)) {
      if (operand.value == none)
        continue;
      inputs.push_back(old.definer(operand.value));
      for (OpId other = 0; isBuffer(operand.type) && other < old.ops.size(); ++other)
        for (ValueId written : writtenBuffers(old, other))
          if (underlyingBuffer(old, written) == underlyingBuffer(old, operand.value))
            inputs.push_back(other);
    }
    for (OpId inner : enclosingFunction(old, op) == op ? std::vector<OpId>() : old.children(op))
      if (isTerminator(old, inner))
        inputs.push_back(inner);
    inputs.push_back(old.ops[op].parent);
    std::erase(inputs, none);
    return inputs;
  }

  OpId nearest(OpId from, const std::function<bool(OpId)> &matches) const {
    std::set<OpId> seen{from};
    for (std::deque pending{from}; !pending.empty(); pending.pop_front()) {
      if (matches(pending.front()))
        return pending.front();
      for (OpId input : inputsOf(pending.front()))
        if (seen.insert(input).second)
          pending.push_back(input);
    }
    return none;
  }

  /// The operand of a surviving op that the difference came in by, or none.
  int operandBehind(const Difference &first) const {
    OpId op = first.watch.op, now = diff.lineage->survivorOf(op);
    int lost = now == none            ? none
               : first.watch.isResult ? lostOperand(op, now, first.evaluation)
                                      : first.watch.index;
    return lost != none && lost < std::min(old.operands(op).size(), diff.after->operands(now).size()) ? lost
                                                                                                      : none;
  }

  /// The op that gave that operand, and the new one that gives it now.
  std::pair<OpId, OpId> insertionBefore(const Difference &first) const {
    int lost = operandBehind(first);
    OpId added =
        lost == none
            ? none
            : diff.after->definer(diff.after->operands(diff.lineage->survivorOf(first.watch.op))[lost].value);
    if (added == none || diff.lineage->formerSelfOf(added) != none || isConstant(diff.after->ops[added]))
      return {none, none};
    return {old.definer(old.operands(first.watch.op)[lost].value), added};
  }

  OpId blame(const Difference &first) const {
    OpId op = first.watch.op;
    // An op that was folded away has no value to differ. That shows in the operand of its user.
    if (int lost = operandBehind(first); lost != none)
      if (OpId definer = old.definer(old.operands(op)[lost].value); definer != none && isAltered(definer))
        return definer;
    if (OpId altered =
            nearest(op, [&](OpId other) { return isAltered(other) && !isMaterialization(old.ops[other]); });
        altered != none)
      return altered;
    OpId writer = nearest(
             op, [&](OpId other) { return isDisplaced(other) && !writtenBuffers(old, other).empty(); }),
         only = onlyAlteredOp();
    return writer != none ? writer : only != none ? only : op;
  }

  /// Where the pass changed one op, with or without what is in it and the constants that it uses.
  OpId onlyAlteredOp() const {
    std::vector<OpId> altered, helpers;
    for (OpId op = 0; op < old.ops.size(); ++op)
      if (isAltered(op) && (altered.empty() || !old.encloses(altered.back(), op)))
        (isAuxiliary(old, op) ? helpers : altered).push_back(op);
    if (altered.size() != 1)
      return altered.empty() && helpers.size() == 1 ? helpers[0] : none;
    // A loop may be made anew whenever anything in it changes. The op that vanished from it says more.
    for (OpId inner = altered[0] + 1; inner < old.ops[altered[0]].end; ++inner)
      if (const Op &op = old.ops[inner]; op.results.size() > 0 && isAltered(inner) &&
                                         !isAuxiliary(old, inner) &&
                                         std::ranges::count(diff.after->ops, op.name, &Op::name) <
                                             std::ranges::count(old.ops, op.name, &Op::name))
        return inner;
    return altered[0];
  }

  static std::string valuesText(const Observations &side, Watch watch, const Difference *first) {
    constexpr size_t mostShown = 4;
    auto found = side.find(watch);
    if (!first || found == side.end() || found->second.evaluations.empty())
      return {};
    const Watched &watched = found->second;
    if (watched.evaluations.size() > 1 && first->evaluation >= watched.evaluations.size())
      return "not evaluated";
    const Values &values = watched.evaluations[watched.evaluations.size() == 1 ? 0 : first->evaluation];
    size_t from = first->element < values.size() && values.size() > mostShown ? first->element : 0;
    std::vector<std::string> shown;
    for (size_t i = from; i < values.size() && i < from + mostShown; ++i) {
      bool isShort = !std::isfinite(values[i]) || float(values[i]) == values[i];
      Array one = Array::sized(elementTypeNamed(watched.width > 0 ? "i64"
                                                : isShort         ? "f32"
                                                                  : "f64")
                                   .value_or(anyNumber),
                               {});
      one.set(0, values[i]);
      shown.push_back(one.textAt(0));
    }
    return concat(from > 0 ? concat("from element ", from, ": ") : "", join(shown, " "),
                  from + mostShown < values.size() ? " …" : "");
  }

  Table formsOf(OpId op, const Difference *first, OpId added = none) const {
    OpId now = added != none ? added : diff.lineage->survivorOf(op);
    if (auto match = successors.find({op, true, 0}); now == none && match != successors.end())
      now = match->second.op;
    else if (std::span<const Link> links = diff.lineage->targetsOf(op); now == none && !links.empty())
      now = links[0].after;
    auto textOf = [](const Snapshot &side, OpId id) {
      return shorten(elideWeights(oneLineText(side, id)), 200);
    };
    Table forms{{"", "before", "after"},
                {{{"op", textOf(old, op), now == none ? "removed" : textOf(*diff.after, now)}}}};
    auto add = [&](const std::string &label, Watch was, Watch is) {
      std::string left = valuesText(before, was, first), right = valuesText(after, is, first);
      if (!left.empty() || !right.empty())
        forms.rows.push_back({{label, left, right}, was.isResult && left != right && !right.empty()});
    };
    for (int i = 0; i < std::max(old.operands(op).size(), now == none ? 0 : diff.after->operands(now).size());
         ++i)
      add(concat("operand ", i), {op, false, i}, {now, false, i});
    int result = first && first->watch.op == op && first->watch.isResult ? first->watch.index : 0;
    Watch successor{now, true, result};
    // What stands in for an op that is gone is the operand that its user has now.
    if (first && first->watch.op != op && added == none && !successors.contains({op, true, result}))
      for (int i = 0; const Operand &operand : old.operands(first->watch.op))
        if (Watch use{first->successor, false, i++}; old.definer(operand.value) == op)
          successor = use;
    add("result", {op, true, result}, successor);
    return forms;
  }

  const StepDiff &diff;
  const Snapshot &old;
  const Observations &before, &after;
  std::multimap<Watch, Watch> successors;
  long double relative = 0;
};

} // namespace

void nameWrongOp(const StepDiff &diff, const Observations &before, const Observations &after,
                 Diagnosis &diagnosis) {
  Finder(diff, before, after).fill(diagnosis);
}

} // namespace lowerscope
