// Paints the rows of the list of steps.
#pragma once

#include "views/session/Session.h"
#include "views/steps/StepRows.h"

#include <QStyledItemDelegate>

namespace lowerscope {

/// Paints a step with its counts and its mix of dialects.
class StepDelegate : public QStyledItemDelegate {
public:
  StepDelegate(const Session &session, const StepListModel &model, QObject *parent)
      : QStyledItemDelegate(parent), session(session), model(model) {}

  void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
  QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;
  bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                 const QModelIndex &index) override;

private:
  void paintStep(QPainter &painter, QRect line, const StepRow &row) const;
  QString countText(const Step &step) const;

  const Session &session;
  const StepListModel &model;
};

/// A step's dialects, the most used first.
std::vector<std::pair<std::string, int>> dialectsByUse(const OpCounts &counts);

} // namespace lowerscope
