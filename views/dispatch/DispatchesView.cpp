#include "views/dispatch/DispatchesView.h"

#include "core/report/DispatchReport.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"
#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace lowerscope {

/// How much of their names all have in common, up to an underscore. The list has little room.
static size_t sharedPrefixOf(const std::vector<Dispatch> &dispatches) {
  std::string_view first = dispatches.front().name;
  size_t shared = dispatches.size() == 1 ? 0 : first.size() - 1;
  for (const Dispatch &dispatch : dispatches)
    shared = std::min<size_t>({shared, dispatch.name.size() - 1,
                               size_t(std::ranges::mismatch(first, dispatch.name).in1 - first.begin())});
  return first.substr(0, shared).rfind('_') + 1;
}

/// Without its dialect and a namespace within that.
static std::string shortOpName(std::string_view name) {
  for (int dots = std::min<int>(std::ranges::count(name, '.'), 2); dots > 0; --dots)
    name.remove_prefix(name.find('.') + 1);
  return std::string(name);
}

DispatchesView::DispatchesView(Session &session)
    : session(session), list(new QTreeWidget), page(new Page("Dispatch", [this] { return compose(); })),
      lane(new JobLane(this)) {
  styleAsList(*list, "Dispatches");
  list->setRootIsDecorated(false);

  list->setColumnCount(3);
  list->header()->setSectionResizeMode(QHeaderView::Stretch);
  list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  list->header()->setStretchLastSection(false);
  list->header()->setMinimumSectionSize(0);
  addWidget(list);
  addWidget(page);
  setSizes({5800, 4200});
  setChildrenCollapsible(false);
  setFocusProxy(list);

  connect(list, &QTreeWidget::currentItemChanged, page, &Page::refresh);
  connect(list, &QTreeWidget::itemActivated, this, &DispatchesView::toggle);
  connect(page, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
    if (link.path() == "toggle")
      toggle();
    else if (link.path() == "step")
      this->session.navigation.goToStep(link.query().toInt());
    else
      this->session.navigation.goToOp({0, link.query().toInt()});
  });
  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(lane, &JobLane::ended, page, &Page::refresh);
  session.observe(this, &DispatchesView::load, &RunModel::traceChanged, &RunModel::runStateChanged);
  connect(&session.navigation, &NavigationModel::historyChanged, this, &DispatchesView::followSelection);
  connect(&session.navigation, &NavigationModel::dispatchChanged, page, &Page::refresh);
}

void DispatchesView::showEvent(QShowEvent *) {
  load();
}

void DispatchesView::resizeEvent(QResizeEvent *event) {
  QSplitter::resizeEvent(event);
  fitColumns();
}

/// Where the list is narrow it has the names alone. The page beside it has the rest.
void DispatchesView::fitColumns() {
  for (int column : {1, 2})
    list->setColumnHidden(column, list->width() < scaled(520));
}

void DispatchesView::load() {
  TracePtr trace = session.run.trace() ? session.run.analysis()->tracePtr() : nullptr;
  if (trace == loaded)
    return;
  lane->cancel();
  found.reset();
  list->clear();
  loaded = isVisible() && trace && trace->ending != Ending::Running ? trace : nullptr;
  if (loaded)
    lane->start(
        [analysis = session.run.analysis()](const std::stop_token &stop) {
          return std::make_shared<const std::vector<Dispatch>>(findDispatches(*analysis, stop));
        },
        [this](std::shared_ptr<const std::vector<Dispatch>> fresh) {
          found = std::move(fresh);
          size_t prefix = found->empty() ? 0 : sharedPrefixOf(*found);
          for (const Dispatch &dispatch : *found) {
            DispatchCells cells = cellsOf(dispatch);
            auto ops =
                dispatch.origins | std::views::take(8) |
                std::views::transform([](const Origin &origin) { return shortOpName(origin.input.name); });
            auto *item = new QTreeWidgetItem(
                list, {qstr(dispatch.name.substr(prefix)), qstr(cells.modelLines), qstr(join(ops, ", "))});
            for (int column = 0;
                 const std::string &whole : {dispatch.name, cells.modelLines, shorten(cells.ops, 600)})
              item->setToolTip(column++, plainTip(qstr(whole)));
          }
          list->setCurrentItem(list->topLevelItem(0));
          fitColumns();
          followSelection();
        });
  page->refresh();
}

/// Turns to the dispatch that has the selected op, or that computes it.
void DispatchesView::followSelection() {
  const OpHistory *history = session.navigation.history();
  OpRef op = session.navigation.selection();
  if (!found || !op || !session.navigation.shown())
    return;
  const Dispatch *holder =
      dispatchAt(*found, op.step, session.navigation.shown()->snapshotOf(op).ops[op.op].line);
  // A convolution's padding is a dispatch too, which comes before the one that computes it.
  for (const Dispatch &dispatch : *found | std::views::reverse)
    if (!holder && history && !history->ancestry.origins.empty() &&
        std::ranges::any_of(dispatch.origins, [&](const Origin &origin) {
          return origin.input.isSameAs(history->ancestry.origins[0].input);
        }))
      holder = &dispatch;
  if (holder)
    list->setCurrentItem(list->topLevelItem(holder - found->data()));
}

std::shared_ptr<const Dispatch> DispatchesView::current() const {
  int row = list->currentIndex().row();
  return found && row >= 0 ? std::shared_ptr<const Dispatch>(found, &(*found)[row]) : nullptr;
}

void DispatchesView::toggle() {
  session.navigation.chooseDispatch(current().get() == session.navigation.dispatch() ? nullptr : current());
}

QString DispatchesView::compose() const {
  std::shared_ptr<const Dispatch> dispatch = current();
  if (!dispatch)
    return html::muted(lane->isBusy() ? "Reading the dispatches…"
                       : found        ? "No step has a function."
                                      : "They are listed once a run has ended.");
  constexpr size_t mostListed = 60;
  QStringList ops, tiles;
  for (const Origin &origin : dispatch->origins | std::views::take(mostListed)) {
    const InputOp &input = origin.input;
    const SourcePoint *frame = modelFrame(input.stack);
    ops << (input.op == none ? html::text(input.name)
                             : html::link(QString("op?%1").arg(input.op), html::text(input.name))) +
               ' ' +
               html::muted(concat(frame ? shortPlace(*frame) : concat("line ", input.where.line),
                                  origin.evidence == Evidence::Inferred ? ", inferred" : ""));
  }
  if (dispatch->origins.size() > mostListed)
    ops << html::muted(concat("and ", dispatch->origins.size() - mostListed, " more"));
  for (const Tiling &tiling : dispatch->tileSizes)
    tiles << html::muted(tiling.level) + ' ' + html::code(tiling.sizes);
  DispatchCells cells = cellsOf(*dispatch);
  QString markup = html::paragraph(
      html::code('@' + dispatch->name) + "<br>" +
      html::link("toggle",
                 dispatch.get() == session.navigation.dispatch() ? "Show all again" : "Show only this one") +
      ' ' +
      html::muted(concat(counted(dispatch->steps.size(), "step"),
                         dispatch->twins.empty()
                             ? ""
                             : concat("; it stands for ",
                                      counted(dispatch->twins.size(), "equal dispatch", "equal dispatches"),
                                      " too"))));
  if (!tiles.empty())
    markup += html::paragraph(
        "<b>Tile sizes</b> " +
        html::link(QString("step?%1").arg(dispatch->tiledStep), QString("step %1").arg(dispatch->tiledStep)) +
        "<br>" + tiles.join("<br>"));
  if (!ops.empty())
    markup += html::paragraph("<b>Computes</b> " + ops.join(", "));
  if (!cells.vectorTypes.empty())
    markup += html::paragraph("<b>Vectors</b> " + html::code(shorten(cells.vectorTypes, 600)));
  return cells.stack.empty() ? markup : markup + html::paragraph("<b>Stack</b> " + html::text(cells.stack));
}

} // namespace lowerscope
