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
    PhaseFold,
    NotRun,
    NextStage, ///< The tool that takes over.
  };
  Kind kind = Step;
  int index = 0;          ///< The step, a fold's first step or parent, or a place in `Trace::notRun`.
  std::vector<int> steps; ///< What a fold stands for.
  int depth = 0;
  bool isOpen = false;
  std::string text;
  bool isContext = false; ///< A step that is listed only because one that it ran is.
  /// Kept here, since Qt may lay out the rows after their trace has gone and before they are replaced.
  bool isTall = false;

  std::pair<Kind, int> key() const { return {kind, index}; }
  bool operator==(const StepRow &) const = default;
};

using OpenFolds = std::set<std::pair<StepRow::Kind, int>>;

struct StepListing {
  OpenFolds open;
  int current = 0;
  QString filter;
  const std::vector<int> *only = nullptr; ///< The steps of the chosen dispatch.
  bool opensPhases = false;
};

/// The rows of the step list. Folds around the current step are open, and the passes of an adaptor stand in
/// its place. A filter or a dispatch shows its steps unfolded, under their phases and the passes that ran
/// them.
std::vector<StepRow> listStepRows(const Trace &trace, const StepListing &listing);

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
