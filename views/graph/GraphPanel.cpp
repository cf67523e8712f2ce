#include "views/graph/GraphPanel.h"

#include "core/ir/OpTraits.h"
#include "core/support/Text.h"
#include "passes/analysis/Graphviz.h"
#include "views/graph/GraphExport.h"

#include <QAbstractItemView>
#include <QShortcut>

namespace lowerscope {

static QString functionName(const Snapshot &snapshot, OpId function) {
  return qstr(shorten(qualifiedName(snapshot, function), 200));
}

GraphPanel::GraphPanel(Session &session)
    : Panel("Graph"), session(session), lane(new JobLane(this)), view(new GraphCanvas),
      finder(new FindBar("Find in graph", view,
                         [this](const QString &text, int direction) { return search(text, direction); })),
      functions(new QComboBox), steps(new ElidedLabel), partLabel(plainLabel({}, true)), notice(plainLabel()),
      pager(new QWidget), modes(new QButtonGroup(this)) {
  buildHeader();
  notice->setObjectName("notice");
  notice->setWordWrap(true);
  notice->hide();
  body->addWidget(notice);
  body->addWidget(view, 1);
  body->addWidget(finder);
  setFocusProxy(view);

  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(&session, &Session::stepShown, this, &GraphPanel::showStep);
  connect(&session, &Session::selectionChanged, this, &GraphPanel::followSelection);
  connect(view, &GraphCanvas::foldRequested, this, &GraphPanel::toggleFold);
  connect(view, &GraphCanvas::nodeClicked, this, [this](int node) {
    if (node == none)
      this->session.select({});
    else
      goToNode(view->slice()->nodes[node].id);
  });
  connect(view, &GraphCanvas::clusterClicked, this,
          [this](int cluster) { this->session.select(view->slice()->clusters[cluster].op); });
  new QShortcut(Qt::Key_Left, view, [this] { moveSelection(-1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_Right, view, [this] { moveSelection(1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_PageUp, view, [this] { turnPart(-1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_PageDown, view, [this] { turnPart(1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_Space, view, [this] { toggleSelectedFold(); }, Qt::WidgetShortcut);
}

void GraphPanel::buildHeader() {
  functions->setAccessibleName("Function");
  functions->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  functions->setMaximumWidth(190);
  functions->setMinimumWidth(70);
  functions->view()->setMinimumWidth(360);
  functions->setStyleSheet("QComboBox { padding: 1px 6px; }");
  connect(functions, &QComboBox::activated, this, [this] {
    chosen.function = {session.shown()->diff->to, functions->currentData().toInt()};
    pinnedFunction = functions->currentText();
    rebuild({});
  });
  header->addWidget(functions);
  header->addWidget(steps, 1);

  auto *pages = new QHBoxLayout(pager);
  pages->setContentsMargins(0, 0, 0, 0);
  pages->setSpacing(0);
  for (int direction : {-1, 1}) {
    QToolButton *button = direction < 0 ? smallButton("‹", "Previous part of the graph ([)")
                                        : smallButton("›", "Next part of the graph (])");
    connect(button, &QToolButton::clicked, this, [this, direction] { turnPart(direction); });
    pages->addWidget(button);
  }
  pages->insertWidget(1, partLabel);
  pager->hide();
  header->addWidget(pager);

  auto *segments = new QHBoxLayout;
  segments->setSpacing(0);
  for (const char *name : {"Before", "After", "Both", "Changes"}) {
    int id = modes->buttons().size();
    QToolButton *button = smallButton(name, QString("%1 (%2)").arg(name).arg(id + 1));
    button->setCheckable(true);
    button->setChecked(GraphMode(id) == chosen.mode);
    modes->addButton(button, id);
    segments->addWidget(button);
  }
  connect(modes, &QButtonGroup::idClicked, this, [this](int id) { setMode(GraphMode(id)); });
  header->addLayout(segments);
}

void GraphPanel::setMode(GraphMode mode) {
  chosen.mode = mode;
  modes->button(int(mode))->setChecked(true);
  rebuild({.op = session.selection(), .keptAt = placeOfSelection()});
}

std::optional<QPointF> GraphPanel::placeOfSelection() const {
  int node = view->highlights().selectedNode;
  if (node == none || !view->rect().contains(view->nodeRect(node).center().toPoint()))
    return std::nullopt;
  return view->nodeRect(node).center();
}

void GraphPanel::showStep() {
  std::optional<QPointF> place = placeOfSelection();

  functions->clear();
  if (!session.shown()) {
    lane->cancel();
    picture.reset();
    chosen.toggled.clear();
    pinnedFunction.clear();
    view->setSlice(nullptr);
    return;
  }
  const StepDiff &diff = *session.shown()->diff;
  steps->setText(diff.from == diff.to ? diff.to == 0 ? "the input" : QString("step %1").arg(diff.to)
                                      : QString("step %1 → %2").arg(diff.from).arg(diff.to));
  for (OpId function : functionsOf(*diff.after))
    functions->addItem(functionName(*diff.after, function), function);
  markFinding(chosen, session.finding(), diff);
  chosen.function = chooseFunction(diff, session.selection());
  if (int same = functions->findText(pinnedFunction); same >= 0 && !session.selection())
    chosen.function = {diff.to, functions->itemData(same).toInt()};
  bool opensOnFailure = chosen.failing && chosen.failing == session.selection() &&
                        (!picture || picture->step->diff->to == 0 || picture->step->diff->to == diff.to);
  rebuild({.op = session.selection(), .keptAt = opensOnFailure ? std::nullopt : place});
}

void GraphPanel::rebuild(Target target) {
  if (!session.shown())
    return;
  if (chosen.function)
    functions->setCurrentIndex(
        functions->findText(functionName(session.shown()->snapshotOf(chosen.function), chosen.function.op)));
  request(nullptr, target);
}

void GraphPanel::request(std::shared_ptr<const Graph> graph, Target target) {
  lane->start(
      [step = session.shown(), graph = std::move(graph), options = chosen,
       target](const std::stop_token &stop) {
        Picture fresh{step, graph ? graph : std::make_shared<const Graph>(buildGraph(*step->diff, options))};
        fresh.parts = cutIntoSlices(*fresh.graph);
        if (fresh.parts.empty())
          return fresh;
        fresh.focus = target.node != none ? target.node : focusOf(*fresh.graph, target.op);
        fresh.part = partWith(fresh.parts, fresh.focus);
        GraphSlice slice = sliceOf(*fresh.graph, fresh.parts[fresh.part]);
        layOut(slice, graphviz(stop));
        fresh.slice = std::make_shared<const GraphSlice>(std::move(slice));
        return fresh;
      },
      [this, target](Picture fresh) { present(std::move(fresh), target); });
}

void GraphPanel::present(Picture fresh, const Target &target) {
  if (!picture || picture->graph != fresh.graph)
    pickedNode = none;
  picture = std::make_unique<Picture>(std::move(fresh));
  view->setSlice(picture->slice,
                 session.trace()->steps[picture->step->diff->to].isMissing
                     ? "The log has no dump of the input. --mlir-print-ir-before-all would add one."
                 : chosen.mode == GraphMode::Changes ? "Nothing changed in this function."
                 : chosen.mode == GraphMode::Before && chosen.function
                     ? "This function did not exist before."
                     : "There is no op with a body to draw.");
  pager->setVisible(picture->parts.size() > 1);
  partLabel->setText(QString("part %1 of %2").arg(picture->part + 1).arg(picture->parts.size()));
  notice->setText(picture->slice ? qstr(picture->slice->notice) : QString());
  notice->setVisible(!notice->text().isEmpty());
  highlight();
  if (!picture->slice)
    return;
  int focus = picture->slice->find(picture->focus);
  if (target.keptAt && picture->graph->nodeOf(target.op) != none)
    view->pin(focus, *target.keptAt);
  else
    view->frame(focus);
}

void GraphPanel::highlight() {
  GraphHighlights marks{.search = searchText};
  if (OpRef selection = session.selection();
      picture && picture->slice && picture->step == session.shown() && selection) {
    bool stillPicked = pickedNode != none && picture->graph->nodes[pickedNode].op == selection;
    marks.selectedNode = picture->slice->find(stillPicked ? pickedNode : picture->graph->nodeOf(selection));
    const std::vector<GraphCluster> &clusters = picture->slice->clusters;
    if (auto found = std::ranges::find(clusters, selection, &GraphCluster::op); found != clusters.end())
      marks.selectedCluster = found - clusters.begin();
  }
  view->setHighlights(marks);
}

void GraphPanel::followSelection() {
  highlight();
  OpRef selection = session.selection();
  if (!selection)
    return;
  if (int node = view->highlights().selectedNode; node != none && !lane->isBusy())
    return view->reveal(node);
  if (picture && picture->step == session.shown() && !lane->isBusy() &&
      picture->graph->nodeOf(selection) != none)
    return request(picture->graph, {selection});
  if (OpRef function = chooseFunction(*session.shown()->diff, selection);
      function != chosen.function || lane->isBusy()) {
    chosen.function = function;
    rebuild({selection});
  }
}

void GraphPanel::goToNode(int id) {
  if (picture->step != session.shown())
    return;
  pickedNode = id;
  session.select(picture->graph->nodes[id].op);
  highlight();
  if (int node = picture->slice->find(id); node != none)
    view->reveal(node);
  else
    request(picture->graph, {.node = id});
}

void GraphPanel::moveSelection(int direction) {
  if (!picture || !picture->slice)
    return;
  int node = view->highlights().selectedNode;
  int id = node == none ? picture->focus : picture->slice->nodes[node].id + direction;
  if (id >= 0 && id < picture->graph->nodes.size())
    goToNode(id);
}

void GraphPanel::turnPart(int direction) {
  if (int next = part() + direction; next >= 0 && next < partCount() && picture->step == session.shown())
    request(picture->graph, {.node = picture->parts[next].begin});
}

void GraphPanel::toggleFold(int node) {
  const GraphNode &target = view->slice()->nodes[node];
  if (target.folding == Folding::None || picture->step != session.shown())
    return;
  if (chosen.toggled.erase(target.foldKey()) == 0)
    chosen.toggled.insert(target.foldKey());
  rebuild({.op = target.op, .keptAt = view->nodeRect(node).center()});
}

void GraphPanel::toggleSelectedFold() {
  if (int node = view->highlights().selectedNode; node != none)
    toggleFold(node);
}

FindBar::Result GraphPanel::search(const QString &text, int direction) {
  searchText = text;
  std::vector<int> matches;
  for (int id = 0; picture && !text.isEmpty() && id < picture->graph->nodes.size(); ++id)
    if (qstr(picture->graph->nodes[id].text()).contains(text, Qt::CaseInsensitive))
      matches.push_back(id);
  highlight();
  if (matches.empty())
    return {};
  int here = pickedNode != none ? pickedNode : picture->parts[picture->part].begin;
  int count = matches.size(),
      index =
          std::ranges::lower_bound(matches, here + (direction > 0 && pickedNode != none)) - matches.begin();
  index = (index - (direction < 0) + count) % count;
  goToNode(matches[index]);
  return {index + 1, count};
}

} // namespace lowerscope
