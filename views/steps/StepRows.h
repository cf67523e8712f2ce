// Decides which rows the list of steps has. Passes that changed nothing are folded together.
#pragma once

#include "core/trace/Trace.h"

#include <QAbstractListModel>
#include <set>

namespace lowerscope {

struct StepRow {
  enum Kind {
    Step,
    IdleFold,  ///< Passes in a row that changed nothing.
    ChildFold, ///< The passes that a pass ran itself.
    NotRun,
    NextStage, ///< The tool that takes over.
  };
  Kind kind = Step;
  int index = 0;          ///< The step, a fold's first step or parent, or a place in `Trace::notRun`.
  std::vector<int> steps; ///< What a fold stands for.
  int depth = 0;
  bool isOpen = false;
  std::string text;

  std::pair<Kind, int> key() const { return {kind, index}; }
  bool operator==(const StepRow &) const = default;
};

using OpenFolds = std::set<std::pair<StepRow::Kind, int>>;

/// The rows of the step list. Folds around `current` are open. A filter shows its matches unfolded.
std::vector<StepRow> listStepRows(const Trace &trace, const OpenFolds &open, int current,
                                  const QString &filter);

class StepListModel : public QAbstractListModel {
public:
  using QAbstractListModel::QAbstractListModel;

  void setRows(std::vector<StepRow> fresh);
  const std::vector<StepRow> &rows() const { return all; }

  int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : all.size(); }
  QVariant data(const QModelIndex &index, int role) const override;

private:
  std::vector<StepRow> all;
};

} // namespace lowerscope
