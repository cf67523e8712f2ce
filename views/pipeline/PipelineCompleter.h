// Completes a pipeline as it is typed, from the tool's own help.
#pragma once

#include "core/docs/Reference.h"
#include "views/session/JobLane.h"

#include <QCompleter>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QTreeView>

namespace lowerscope {

/// Offers a tool's passes, their options and the values of those, with their descriptions, as a pipeline is
/// typed.
class PipelineCompleter : public QCompleter {
public:
  struct Context {
    std::string tool;   ///< Empty for no offers.
    std::string before; ///< The pipeline text that comes before the field's.
  };

  PipelineCompleter(QLineEdit &field, std::function<Context()> context);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void ask(bool isAskedFor);
  void offer(const Docs &passes, const std::string &before);
  void take(const QModelIndex &index);

  QLineEdit &field;
  std::function<Context()> context;
  QStandardItemModel offers;
  QTreeView *list;
  JobLane *lane;
  int typed = 0; ///< The length of the word that an offer replaces.
};

} // namespace lowerscope
