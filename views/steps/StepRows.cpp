#include "views/steps/StepRows.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <algorithm>

namespace lowerscope {
namespace {

class Lister {
public:
  Lister(const Trace &trace, const OpenFolds &open, int current)
      : trace(trace), open(open), children(trace.steps.size() + 1) {
    for (const Step &step : trace.steps)
      children[step.parent + 1].push_back(step.number);
    for (int step = current; step != none; step = trace.steps[step].parent)
      aroundCurrent.insert(step);
  }

  void addSiblings(int parent, int depth) {
    const std::vector<int> &siblings = children[parent + 1];
    auto isIdle = [&](int step) {
      return step > 0 && !trace.isComparison && !trace.steps[step].changed &&
             trace.steps[step].status == StepStatus::Done;
    };
    for (auto first = siblings.begin(); first != siblings.end();) {
      int stage = trace.steps[*first].stage;
      if (first != siblings.begin() && stage != trace.steps[*std::prev(first)].stage)
        rows.push_back({StepRow::NextStage,
                        stage,
                        {},
                        depth,
                        false,
                        "| " + std::filesystem::path(trace.recipe.stages[stage].tool).filename().string()});
      auto last = std::find_if_not(
          first, siblings.end(), [&](int step) { return isIdle(step) && trace.steps[step].stage == stage; });
      if (last == first) {
        addStep(*first++, depth);
        continue;
      }
      std::vector<int> idle(first, last);

      if (addFold(StepRow::IdleFold, *first, idle, depth,
                  counted(idle.size(), "pass", "passes") + " changed nothing"))
        for (int step : idle)
          addStep(step, depth);
      first = last;
    }
  }

  std::vector<StepRow> rows;

private:
  void addStep(int step, int depth) {
    rows.push_back({StepRow::Step, step, {}, depth, false, trace.steps[step].pass});
    const std::vector<int> &inner = children[step + 1];
    if (!inner.empty() && addFold(StepRow::ChildFold, step, inner, depth + 1,
                                  concat("ran ", counted(inner.size(), "pass", "passes"))))
      addSiblings(step, depth + 1);
  }

  bool addFold(StepRow::Kind kind, int index, const std::vector<int> &steps, int depth, std::string text) {
    bool isOpen = open.contains({kind, index}) ||
                  std::ranges::any_of(steps, [&](int step) { return aroundCurrent.contains(step); });
    rows.push_back({kind, index, steps, depth, isOpen, std::move(text)});
    return isOpen;
  }

  const Trace &trace;
  const OpenFolds &open;
  std::vector<std::vector<int>> children; ///< By parent, from none.
  std::set<int> aroundCurrent;
};

} // namespace

std::vector<StepRow> listStepRows(const Trace &trace, const OpenFolds &open, int current,
                                  const QString &filter) {
  auto matches = [&](const std::string &pass) { return qstr(pass).contains(filter, Qt::CaseInsensitive); };
  Lister lister(trace, open, current);
  if (filter.isEmpty())
    lister.addSiblings(none, 0);
  for (const Step &step : trace.steps)
    if (!filter.isEmpty() && matches(step.pass))
      lister.rows.push_back({StepRow::Step, step.number, {}, 0, false, step.pass});
  for (int i = 0; i < trace.notRun.size(); ++i)
    if (matches(trace.notRun[i].name))
      lister.rows.push_back({StepRow::NotRun, i, {}, 0, false, trace.notRun[i].name});
  return std::move(lister.rows);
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
