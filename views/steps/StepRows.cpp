#include "views/steps/StepRows.h"

#include "core/analysis/Phases.h"
#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <algorithm>

namespace lowerscope {
namespace {

class Lister {
public:
  Lister(const Trace &trace, const StepListing &listing)
      : trace(trace), listing(listing), isNarrowed(!listing.filter.isEmpty() || listing.only),
        children(trace.steps.size() + 1), isWanted(trace.steps.size()), isListed(trace.steps.size()) {
    for (int step = listing.current; step != none; step = trace.steps[step].parent)
      aroundCurrent.insert(step);
    for (const Step &step : trace.steps) {
      bool hasChildren = !children[step.number + 1].empty();
      isWanted[step.number] =
          matches(step.pass) && (!listing.only || (std::ranges::binary_search(*listing.only, step.number) &&
                                                   (!hasChildren || !isListed[step.number] ||
                                                    step.ir != trace.steps[step.number - 1].ir)));
      isListed[step.number] = isListed[step.number] || isWanted[step.number];
      std::vector<int> &siblings = children[step.parent + 1];
      if (step.parent != none && isListed[step.number])
        isListed[step.parent] = true;
      if (hasChildren && isAdaptor(step) && step.number != listing.current &&
          (listing.filter.isEmpty() || !matches(step.pass)))
        std::ranges::copy(std::exchange(children[step.number + 1], {}), std::back_inserter(siblings));
      else if (isListed[step.number])
        siblings.push_back(step.number);
    }
  }

  std::vector<StepRow> run() {
    std::span<const int> top = children[0];
    for (const PhaseSpan &phase : phasesOf(trace)) {
      auto begin = std::ranges::lower_bound(top, phase.steps.begin),
           end = std::ranges::lower_bound(top, phase.steps.end);
      addSiblings({top.begin(), begin}, 0);
      bool isOpen = isNarrowed || listing.opensPhases ||
                    (listing.current >= phase.steps.begin && listing.current < phase.steps.end);
      if (begin != end && addFold({.kind = StepRow::PhaseFold,
                                   .index = phase.steps.begin,
                                   .steps = {begin, end},
                                   .isOpen = isOpen,
                                   .text = phase.name}))
        addSiblings({begin, end}, 0);
      top = {end, top.end()};
    }
    addSiblings(top, 0);
    for (int i = 0; i < trace.notRun.size() && !listing.only; ++i)
      if (matches(trace.notRun[i].name))
        rows.push_back({.kind = StepRow::NotRun, .index = i, .text = trace.notRun[i].name});
    return std::move(rows);
  }

private:
  bool matches(const std::string &pass) const {
    return listing.filter.isEmpty() || qstr(pass).contains(listing.filter, Qt::CaseInsensitive);
  }

  void addSiblings(std::span<const int> siblings, int depth) {
    auto isIdle = [&](int step) {
      return step > 0 && !isNarrowed && !trace.isComparison && !trace.steps[step].changed &&
             trace.steps[step].status == StepStatus::Done;
    };
    for (auto first = siblings.begin(); first != siblings.end();) {
      int stage = trace.steps[*first].stage;
      if (!isNarrowed && first != siblings.begin() && stage != trace.steps[*std::prev(first)].stage)
        rows.push_back(
            {.kind = StepRow::NextStage,
             .index = stage,
             .depth = depth,
             .text = "| " + std::filesystem::path(trace.recipe.stages[stage].tool).filename().string()});
      auto last = std::find_if_not(
          first, siblings.end(), [&](int step) { return isIdle(step) && trace.steps[step].stage == stage; });
      if (last == first) {
        addStep(*first++, depth);
        continue;
      }
      if (addFold({.kind = StepRow::IdleFold,
                   .index = *first,
                   .steps = {first, last},
                   .depth = depth,
                   .text = counted(last - first, "pass", "passes") + " changed nothing"}))
        for (int step : std::span(first, last))
          addStep(step, depth);
      first = last;
    }
  }

  void addStep(int step, int depth) {
    rows.push_back(
        {.index = step, .depth = depth, .text = trace.steps[step].pass, .isContext = !isWanted[step]});
    const std::vector<int> &inner = children[step + 1];
    bool isSide = isSideCompilation(trace.steps[step]);
    if (!inner.empty() &&
        ((isNarrowed && !isSide) || addFold({.kind = StepRow::ChildFold,
                                             .index = step,
                                             .steps = inner,
                                             .depth = depth + 1,
                                             .text = concat("ran ", counted(inner.size(), "pass", "passes"),
                                                            isSide ? " on another module" : "")})))
      addSiblings(inner, depth + 1);
  }

  bool addFold(StepRow fold) {
    fold.isOpen |= listing.open.contains(fold.key()) ||
                   std::ranges::any_of(fold.steps, [&](int step) { return aroundCurrent.contains(step); });
    return rows.emplace_back(std::move(fold)).isOpen;
  }

  const Trace &trace;
  const StepListing &listing;
  bool isNarrowed;
  std::vector<std::vector<int>> children; ///< By parent, from none.
  std::vector<bool> isWanted, isListed;
  std::set<int> aroundCurrent;
  std::vector<StepRow> rows;
};

} // namespace

std::vector<StepRow> listStepRows(const Trace &trace, const StepListing &listing) {
  std::vector<StepRow> rows = Lister(trace, listing).run();
  for (StepRow &row : rows)
    row.isTall = row.kind == StepRow::Step && !row.isContext &&
                 (row.index == 0 || trace.steps[row.index].changed ||
                  trace.steps[row.index].status != StepStatus::Done);
  return rows;
}

void StepListModel::setRows(std::vector<StepRow> fresh) {
  if (fresh == all)
    return;
  beginResetModel();
  all = std::move(fresh);
  endResetModel();
}

QVariant StepListModel::data(const QModelIndex &index, int role) const {
  return index.isValid() && role == Qt::DisplayRole ? qstr(all[index.row()].text) : QVariant();
}

} // namespace lowerscope
