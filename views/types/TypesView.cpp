#include "views/types/TypesView.h"

#include "core/graph/Labels.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/graph/GraphPainter.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace lowerscope {

enum Column { Verdict, ValueName, Before, After, What, ColumnCount };

class TypesView::Model : public QAbstractTableModel {
public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(StepDiffPtr fresh) {
    beginResetModel();
    diff = std::move(fresh);
    rows = diff ? diff->types : std::vector<TypeChange>();
    std::ranges::stable_sort(rows, std::greater(), &TypeChange::verdict);
    endResetModel();
  }

  const Value &value(int row, int column) const {
    return column == Before ? diff->before->values[rows[row].before] : diff->after->values[rows[row].after];
  }
  std::string_view type(int row, int column) const { return value(row, column).type; }

  const AliasNamesPtr &aliasNames(int column) const {
    return (column == Before ? diff->before : diff->after)->aliasNames;
  }

  int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : rows.size(); }
  int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : ColumnCount; }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    static const std::array<QString, ColumnCount> names{"Verdict", "Value", "Before", "After",
                                                        "What changed"};
    return role == Qt::DisplayRole && orientation == Qt::Horizontal ? names[section] : QVariant();
  }

  QVariant data(const QModelIndex &index, int role) const override {
    if (!index.isValid())
      return {};
    int row = index.row(), column = index.column();
    if (role == Qt::ToolTipRole)
      return plainTip(qstr(concat(type(row, Before), "\n→ ", type(row, After))));
    if (role == Qt::ForegroundRole && column == Verdict) {
      const std::array<QColor, 5> inks{theme().muted, theme().muted, theme().added.ink, theme().changed.ink,
                                       theme().removed.ink};
      return inks[size_t(rows[row].verdict)];
    }
    if (role == Qt::FontRole && column != Verdict && column != What)
      return codeFont();
    if (role != Qt::DisplayRole)
      return {};
    switch (column) {
    case Verdict:
      return qstr(verdictName(rows[row].verdict));
    case ValueName:
      return qstr(concat(shorten(diff->after->values[rows[row].after].name, 20), ' ',
                         diff->after->ops[rows[row].op].name));
    case What:
      return qstr(describeTypeChange(type(row, Before), type(row, After)));
    default:
      return qstr(shortType(withAliases(type(row, column), aliasNames(column))));
    }
  }

  StepDiffPtr diff;
  std::vector<TypeChange> rows;
};

class TypesView::Delegate : public QStyledItemDelegate {
public:
  explicit Delegate(Model *model) : QStyledItemDelegate(model), model(model) {}

  void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override {
    painter->save();
    painter->setClipRect(option.rect);
    if (option.state & QStyle::State_Selected)
      painter->fillRect(option.rect, option.palette.highlight());
    painter->setRenderHint(QPainter::Antialiasing);
    int row = index.row(), column = index.column();
    LabelLine line = typeLine(model->type(row, column), model->type(row, column == Before ? After : Before),
                              false, model->aliasNames(column));
    if (model->value(row, column).isGuessed)
      line.push_back({std::string(guessMark), TextRole::Detail});
    paintLabelLine(*painter, QPointF(option.rect.x() + 6, option.rect.y() + 3), line, theme());
    painter->restore();
  }

  QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override {
    return QStyledItemDelegate::sizeHint(option, index) + QSize(36, 0);
  }

private:
  Model *model;
};

TypesView::TypesView(Session &session) : session(session), changes(new Model(this)) {
  setAccessibleName("Types");
  setFrameShape(QFrame::NoFrame);
  setModel(changes);
  setItemDelegateForColumn(Before, new Delegate(changes));
  setItemDelegateForColumn(After, new Delegate(changes));
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(23);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  horizontalHeader()->setResizeContentsPrecision(60);

  connect(&session.navigation, &NavigationModel::stepShown, this, [this] {
    changes->show(this->session.navigation.shown() ? this->session.navigation.shown()->diff : nullptr);
    resizeColumnsToContents();
    followSelection();
  });
  connect(&session.navigation, &NavigationModel::selectionChanged, this, &TypesView::followSelection);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection &chosen) {
            if (!chosen.isEmpty() && !following)
              this->session.navigation.select({changes->diff->to, changes->rows[chosen[0].top()].op});
          });
}

void TypesView::followSelection() {
  QScopedValueRollback guard(following, true);
  OpRef selection = session.navigation.selection();
  auto isSelected = [&](const TypeChange &change) {
    return selection == OpRef{changes->diff->to, change.op} ||
           (selection &&
            selection == OpRef{changes->diff->from, changes->diff->before->definer(change.before)});
  };
  if (selectionModel()->hasSelection() && isSelected(changes->rows[currentIndex().row()]))
    return;
  if (auto found = std::ranges::find_if(changes->rows, isSelected); found != changes->rows.end())
    selectRow(found - changes->rows.begin());
  else
    clearSelection();
}

void TypesView::paintEvent(QPaintEvent *event) {
  QTableView::paintEvent(event);
  if (!changes->rows.empty())
    return;
  QPainter painter(viewport());
  painter.setPen(theme().muted);
  painter.drawText(viewport()->rect(), Qt::AlignCenter, "No value changed its type in this step.");
}

} // namespace lowerscope
