#include "core/patterns/PassInside.h"

#include "core/diff/Linking.h"
#include "core/diff/TextRows.h"
#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lowerscope {
namespace {

constexpr int widestLine = 2000;

std::string quoteOps(const Snapshot &snapshot, const std::vector<OpId> &ops) {
  std::string out;
  OpId outer = none;
  for (OpId op : ops) {
    if (outer != none && snapshot.encloses(outer, op))
      continue;
    outer = op;
    // A function's body is not its pattern's work.
    std::string_view text = snapshot.text(snapshot.ops[op].span);
    for (std::string_view line :
         splitLines(snapshot.ops[op].symbol.empty() ? text : text.substr(0, text.find('\n'))))
      out += concat(shorten(trim(line), widestLine), '\n');
  }
  return out;
}

/// The printer falls back to generic form for a function that does not verify.
bool isInGenericFunction(const Snapshot &snapshot, OpId op) {
  return snapshot.ops[std::max(enclosingFunction(snapshot, op), 0)].isGeneric;
}

class ConversionReader {
public:
  ConversionReader(const ActionLog &log, const StepDiff &diff) : diff(diff), before(*diff.before) {
    std::set<std::string> kinds;
    for (const Visit &visit : log.visits) {
      if (visit.isGreedy)
        continue;
      SourcePoint where = visit.where();
      Placed &placed =
          visits.emplace_back(Placed{&visit, before.opAt(where.line, where.column), visit.opName()});
      if (isOriginal(placed))
        lastVisit[placed.op] = &visit;
      kinds.insert(placed.name);
      for (std::string_view pattern : visit.patterns)
        kindsTried[pattern].insert(placed.name);
    }
    manyKinds = std::clamp<size_t>(kinds.size(), 2, 3);
  }

  std::vector<Rewrite> rewrites(OpId only) const {
    std::vector<Rewrite> found;
    for (const Placed &placed : visits) {
      if (placed.op == none || (only != none && placed.op != only) || !wasConverted(placed))
        continue;
      Rewrite &rewrite = found.emplace_back(Rewrite{.pattern = std::string(placed.visit->patterns.back()),
                                                    .op = placed.op,
                                                    .opName = placed.name,
                                                    .evidence = Evidence::Inferred});
      if (int change = diff.changeOfBefore[placed.op]; change != none && isOriginal(placed)) {
        rewrite.removed = quoteOps(before, {placed.op});
        rewrite.added = quoteOps(*diff.after, diff.changes[change].after);
      }
    }
    return found;
  }

  std::map<OpId, Conversion> conversions(bool isRolledBack, OpId failing) const {
    std::map<OpId, Conversion> byOp;
    for (const Placed &placed : visits) {
      if (!isOriginal(placed))
        continue;
      Conversion &conversion = byOp[placed.op];
      conversion.op = placed.op;
      conversion.tried.insert(conversion.tried.end(), placed.visit->patterns.begin(),
                              placed.visit->patterns.end());
      bool hasOwnPattern = std::ranges::any_of(conversion.tried, [&](const std::string &pattern) {
        return kindsTried.at(pattern).size() < manyKinds;
      });
      conversion.verdict = isRolledBack && placed.op != failing    ? ConversionVerdict::RolledBack
                           : !isRolledBack && wasConverted(placed) ? ConversionVerdict::Converted
                           : hasOwnPattern                         ? ConversionVerdict::Declined
                                                                   : ConversionVerdict::NoPattern;
    }
    return byOp;
  }

  bool isEmpty() const { return visits.empty(); }

private:
  struct Placed {
    const Visit *visit;
    OpId op;
    std::string name;
  };

  /// Otherwise the op was made within the pass, and only has the other's location.
  bool isOriginal(const Placed &placed) const {
    return placed.op != none && before.ops[placed.op].registeredName() == placed.name;
  }

  bool wasConverted(const Placed &placed) const {
    // Custom form may leave a terminator out, so its absence from the text says nothing.
    if (!isOriginal(placed))
      return !opInfo(placed.name).is(Trait::Terminator) &&
             std::ranges::none_of(diff.lineage->targetsOf(placed.op), [&](const Link &link) {
               return diff.after->ops[link.after].registeredName() == placed.name;
             });
    OpId survivor = diff.lineage->survivorOf(placed.op);
    // Dead helpers are swept up without any pattern.
    bool isSwept =
        survivor == none && (isConstant(before.ops[placed.op]) || isAggregate(before, placed.op)) &&
        std::ranges::count(diff.lineage->targetsOf(placed.op), LinkKind::Derived, &Link::kind) == 0;
    return lastVisit.at(placed.op) == placed.visit && !isSwept &&
           (survivor == none || !sameContent(before, placed.op, *diff.after, survivor));
  }

  const StepDiff &diff;
  const Snapshot &before;
  std::vector<Placed> visits;
  std::map<OpId, const Visit *> lastVisit;
  std::map<std::string_view, std::set<std::string>> kindsTried;
  size_t manyKinds = 0; ///< A pattern that was tried on this many kinds of op is not one op's own.
};

} // namespace

std::string_view conversionVerdictName(ConversionVerdict verdict) {
  constexpr std::array<std::string_view, 4> names{"converted", "declined", "no-pattern", "rolled-back"};
  return names[size_t(verdict)];
}

std::string describeConversion(const Conversion &conversion) {
  std::string tried = join(conversion.tried | std::views::transform(patternTitle), ", ");
  switch (conversion.verdict) {
  case ConversionVerdict::Converted:
    return concat("Converted by ", patternTitle(conversion.tried.back()), '.');
  case ConversionVerdict::Declined:
    return concat("These were tried and declined: ", tried, '.');
  case ConversionVerdict::RolledBack:
    return concat("These were tried before the conversion was rolled back: ", tried, '.');
  case ConversionVerdict::NoPattern:
    break;
  }
  if (!tried.empty())
    return concat(
        "No pattern exists for this op in particular. These are tried on many kinds, and declined: ", tried,
        '.');
  return conversion.isFailingOp
             ? "No pattern exists for this op: none was tried."
             : "No pattern was tried: the pass has none for this op, or takes it as legal.";
}

std::string describeTally(const PassInside &inside) {
  if (!inside.isComplete && inside.attempts == 0)
    return "its rewrites are unknown";
  return concat(inside.isComplete ? "" : "at least ", counted(inside.rewrites.size(), "rewrite"), " in ",
                counted(inside.attempts, "attempt"));
}

void quoteChanges(Rewrite &rewrite, const StepDiff &diff) {
  std::vector<std::string_view> left = splitLines(diff.before->text()),
                                right = splitLines(diff.after->text());
  // IR that does not verify is printed in another form, and the ops around the change then only look changed.
  bool sameForm = diff.before->ops[0].isGeneric == diff.after->ops[0].isGeneric;
  auto isNews = [&](const Snapshot &snapshot, int line, LineStatus status) {
    return status != LineStatus::Same &&
           (sameForm || !snapshot.ops[snapshot.opAtLine(line)].is(Trait::Function));
  };
  for (const TextRow &row : alignText(diff)) {
    if (isNews(*diff.before, row.before, row.beforeStatus))
      rewrite.removed += concat(shorten(trim(left[row.before - 1]), widestLine), '\n');
    if (isNews(*diff.after, row.after, row.afterStatus))
      rewrite.added += concat(shorten(trim(right[row.after - 1]), widestLine), '\n');
  }
}

void addConversions(PassInside &inside, const ActionLog &log, const StepDiff &diff, OpId failing,
                    bool isRolledBack, OpId only) {
  ConversionReader reader(log, diff);
  if (reader.isEmpty() && !log.ranConversion && !isRolledBack)
    return;
  std::span<const Link> sources =
      failing == none ? std::span<const Link>() : diff.lineage->sourcesOf(failing);
  OpId culprit = sources.empty() ? none : sources[0].before;
  if (!isRolledBack) {
    inside.rewrites = reader.rewrites(only);
    if (auto found = std::ranges::find(inside.rewrites, culprit, &Rewrite::op);
        found != inside.rewrites.end())
      found->breaks =
          isInGenericFunction(*diff.after, failing) && !isInGenericFunction(*diff.before, culprit);
  }
  std::map<OpId, Conversion> byOp = reader.conversions(isRolledBack, culprit);
  for (OpId op : {only, isRolledBack ? culprit : none})
    if (op != none)
      byOp[op].op = op;
  for (auto &[op, conversion] : byOp) {
    conversion.isFailingOp = isRolledBack && op == culprit;
    bool isHelper = conversion.verdict != ConversionVerdict::Converted && !conversion.isFailingOp &&
                    (isConstant(diff.before->ops[op]) || isAggregate(*diff.before, op));
    if (only == none ? !isHelper : op == only)
      inside.conversions.push_back(std::move(conversion));
  }
  if (isRolledBack)
    inside.notes.emplace_back("The pass failed and left the IR as it was, so no pattern's change remains.");
  else if (!reader.isEmpty())
    inside.notes.emplace_back(
        "A conversion cannot be stopped halfway, and its log does not say which pattern matched. "
        "The last one that was tried on an op that is gone is taken to have.");
  if (std::ranges::count(inside.conversions, ConversionVerdict::Declined, &Conversion::verdict) > 0)
    inside.notes.emplace_back("A release build does not say why a pattern declined. One with assertions "
                              "does, with --debug-only=dialect-conversion.");
}

} // namespace lowerscope
