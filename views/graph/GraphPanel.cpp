#include "views/graph/GraphPanel.h"

#include "core/graph/Focus.h"
#include "core/ir/OpTraits.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/docs/DocMarkup.h"
#include "views/graph/GraphExport.h"
#include "views/graph/GraphOverview.h"

#include <QAbstractItemView>
#include <QMenu>
#include <QShortcut>

namespace lowerscope {

static QString functionName(const Snapshot &snapshot, OpId function) {
  // What stands around a kernel has the same name, or none.
  return qstr(shorten(isInKernelModule(snapshot, function) ? concat('@', snapshot.ops[function].symbol)
                                                           : qualifiedName(snapshot, function),
                      200));
}

/// A model has no place to start at where a pass changed nothing, or much.
static bool readsBestAsWhole(const GraphSlice &slice) {
  size_t changed =
      std::ranges::count_if(slice.nodes, [](const GraphNode &node) { return node.mark != NodeMark::Same; });
  return slice.width > slice.height && std::ranges::any_of(slice.clusters, &GraphCluster::isSource) &&
         (changed == 0 || 4 * changed > slice.nodes.size());
}

GraphPanel::GraphPanel(Session &session)
    : Panel("Graph"), session(session), lane(new JobLane(this)), view(new GraphCanvas),
      finder(new FindBar("Find in graph", view,
                         [this](const QString &text, int direction) { return search(text, direction); })),
      functions(new QComboBox), steps(new ElidedLabel), sentence(new ElidedLabel(false)),
      notice(plainLabel()), focusButton(smallButton("Focus", "Show only a part of the graph")),
      modes(new QButtonGroup(this)) {
  buildHeader();
  notice->setObjectName("notice");
  notice->setWordWrap(true);
  notice->hide();
  sentence->setAccessibleName("What the step did");
  sentence->setObjectName("sentence");
  body->addWidget(sentence);
  body->addWidget(notice);
  body->addWidget(view, 1);
  body->addWidget(finder);
  setFocusProxy(view);

  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(&session.navigation, &NavigationModel::stepShown, this, &GraphPanel::showStep);
  connect(&session.navigation, &NavigationModel::selectionChanged, this, &GraphPanel::followSelection);
  connect(&session.navigation, &NavigationModel::rolesChosen, this,
          [this](const std::vector<GraphRole> &roles) {
            if (std::exchange(chosen.roles, roles) != roles)
              rebuild({.op = this->session.navigation.selection(),
                       .keptAt = roles.empty() ? placeOfSelection() : std::nullopt});
          });
  connect(view, &GraphCanvas::foldRequested, this, &GraphPanel::toggleFold);
  connect(view, &GraphCanvas::nodeClicked, this, [this](int node) {
    if (node == none)
      this->session.navigation.select({});
    else
      goToNode(view->slice()->nodes[node].id);
  });
  connect(view, &GraphCanvas::nodeHovered, this, [this](int node, QPoint point) {
    OpRef op = node == none ? OpRef() : view->slice()->nodes[node].op;
    showOpTip(this->session.docIndex(), op ? picture->step->snapshotOf(op).ops[op.op].name : "", point, *view,
              op ? aliasesOf(picture->step->snapshotOf(op), op.op) : "");
  });
  connect(view, &GraphCanvas::clusterClicked, this,
          [this](int cluster) { this->session.navigation.select(view->slice()->clusters[cluster].op); });
  connect(view, &GraphCanvas::titleClicked, this, [this](int cluster) {
    const GraphCluster &part = view->slice()->clusters[cluster];
    part.copies > 1 ? setFolding(ModelFolding::None) : togglePart(part.part, part.op);
  });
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
  functions->setSizePolicy(QSizePolicy::Ignored,
                           QSizePolicy::Fixed); // It gives way before the step's label does.
  functions->setMinimumWidth(70);
  functions->view()->setMinimumWidth(360);
  functions->setStyleSheet("QComboBox { padding: 1px 6px; }");
  connect(functions, &QComboBox::activated, this, [this] {
    chosen.function = {session.navigation.shown()->diff->to, functions->currentData().toInt()};
    pinnedFunction = functions->currentText();
    if (this->session.navigation.dispatch())
      this->session.navigation.chooseDispatch(nullptr);
    emit this->session.navigation.functionChosen(chosen.function.op);
    rebuild({});
  });
  header->addWidget(functions, 100);
  header->addWidget(steps);
  header->addStretch(1);

  focusButton->setMenu(new QMenu("&Focus", this));
  focusButton->setPopupMode(QToolButton::InstantPopup);
  focusButton->setText("Focus ▾");
  focusButton->setStyleSheet("QToolButton::menu-indicator { image: none; }");
  header->addWidget(focusButton);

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
  rebuild({.op = session.navigation.selection(), .keptAt = placeOfSelection()});
}

void GraphPanel::setFolding(ModelFolding folding) {
  chosen.folding = folding;
  chosen.toggledParts.clear();
  rebuild({.op = session.navigation.selection(), .keptAt = placeOfSelection()});
}

void GraphPanel::setLayoutChoice(LayoutChoice choice) {
  engine = choice;
  rebuild({.op = session.navigation.selection()});
}

void GraphPanel::setFocusKind(FocusKind kind) {
  if (kind != FocusKind::None && !session.navigation.selection())
    return emit session.problem("Select an op first. The graph then keeps only what is connected with it.");
  hops = kind == FocusKind::Around && focusKind == kind ? hops + 1 : 2;
  focusKind = kind;
  rebuild({.op = session.navigation.selection(),
           .keptAt = kind == FocusKind::None ? placeOfSelection() : std::nullopt});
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
  chosen.roles.clear();
  sentence->setText(session.navigation.shown() ? qstr(session.navigation.shown()->sentence) : "");
  sentence->setVisible(!sentence->text().isEmpty());
  if (!session.navigation.shown()) {
    lane->cancel();
    picture.reset();
    chosen.toggled.clear();
    chosen.toggledParts.clear();
    preparing->cancel();
    drawings.reset();
    pinnedFunction.clear();
    focusKind = FocusKind::None;
    notice->hide();
    view->setSlice(nullptr);
    return;
  }
  const StepDiff &diff = *session.navigation.shown()->diff;
  steps->setText(diff.from == diff.to ? diff.to == 0 ? "the input" : QString("step %1").arg(diff.to)
                                      : QString("%1 → %2").arg(diff.from).arg(diff.to));
  for (OpId function : functionsOf(*diff.after))
    if (!servesKernel(*diff.after, function))
      functions->addItem(functionName(*diff.after, function), function);
  markFinding(chosen, session.findings.finding(), diff);
  chosen.function = session.navigation.selection() ? chooseFunction(diff, session.navigation.selection())
                                                   : session.navigation.shown()->function;
  if (int same = functions->findText(pinnedFunction); same >= 0 && !session.navigation.selection())
    chosen.function = {diff.to, functions->itemData(same).toInt()};
  if (OpId dispatch = session.navigation.shown()->dispatch; dispatch != none)
    chosen.function = {diff.to, dispatch};
  bool opensOnFailure = chosen.failing && chosen.failing == session.navigation.selection() &&
                        (!picture || picture->step->diff->to == 0 || picture->step->diff->to == diff.to);
  rebuild({.op = session.navigation.selection(),
           .keptAt = opensOnFailure ? std::nullopt : place,
           .followsView = true});
}

void GraphPanel::rebuild(Target target) {
  if (!session.navigation.shown())
    return;
  if (chosen.function)
    functions->setCurrentIndex(functions->findText(
        functionName(session.navigation.shown()->snapshotOf(chosen.function), chosen.function.op)));
  chosen.selected = session.navigation.selection();
  if (!drawings || drawings->analysis != session.run.analysis())
    drawings = std::make_shared<Drawings>(session.run.analysis());
  lane->start(
      [step = session.navigation.shown(), drawings = drawings, options = chosen, engine = engine,
       kind = focusKind, hops = hops, target](const std::stop_token &stop) {
        GraphOptions all = options;
        all.focus = focusOn(*drawings->analysis, *step->diff, kind, options.selected, hops, stop);
        std::shared_ptr<const Drawing> drawing = drawings->of(*step->diff, all, engine, stop);
        Picture fresh{.step = step,
                      .graph = {drawing, &drawing->graph},
                      .narrowing = all.focus,
                      .notice = drawing->notice};
        if (!drawing->graph.nodes.empty()) {
          fresh.focus = focusOf(drawing->graph, target.op);
          fresh.slice = {drawing, &drawing->slice};
        }
        return fresh;
      },
      [this, target](Picture fresh) {
        present(std::move(fresh), target);
        if (!session.run.isRunning())
          preparing->start([drawings = drawings, step = shownStep(), options = chosen,
                            engine = engine](const std::stop_token &stop, const JobLane::Post &) {
            drawings->prepareAround(step, options, engine, stop);
          });
      });
}

std::map<int, QPointF> GraphPanel::placesInSight(const Picture &fresh) const {
  std::map<int, QPointF> places;
  if (!picture || !picture->slice || !fresh.slice)
    return places;
  // Neighbouring steps share the IR between them, whatever number each gives it.
  const StepDiff &was = *picture->step->diff, &now = *fresh.step->diff;
  auto textOf = [](const StepDiff &diff, int step) {
    return (step == diff.to ? diff.after : diff.before)->ir;
  };
  for (int id = 0; id < picture->graph->nodes.size(); ++id) {
    const GraphNode &node = picture->graph->nodes[id];
    if (node.kind == NodeKind::Argument || !view->nodeRect(id).intersects(view->rect()))
      continue;
    OpRef op = node.op;
    if (op.step == was.to && textOf(was, op.step) != now.after->ir && textOf(was, op.step) != now.before->ir)
      if (std::span<const Link> sources = was.lineage->sourcesOf(op.op); !sources.empty())
        op = {was.from, sources[0].before};
    op.step = textOf(was, op.step) == now.after->ir    ? now.to
              : textOf(was, op.step) == now.before->ir ? now.from
                                                       : none;
    if (int heir = op.step == none ? none : fresh.graph->nodeOf(op); heir != none)
      places.try_emplace(heir, view->nodeRect(id).center());
  }
  return places;
}

void GraphPanel::present(Picture fresh, const Target &target) {
  std::map<int, QPointF> places = placesInSight(fresh);
  bool wasOverview = picture && picture->slice && view->zoom() < overviewScale,
       wasWhole = view->minimapRect().isEmpty(), wasFramed = !view->wasMovedByUser();
  chosen.focus = fresh.narrowing;
  if (!picture || picture->graph != fresh.graph)
    pickedNode = none;
  picture = std::make_unique<Picture>(std::move(fresh));
  view->setSlice(picture->slice,
                 session.run.trace()->steps[picture->step->diff->to].isMissing
                     ? "The log has no dump of the input. --mlir-print-ir-before-all would add one."
                 : chosen.mode == GraphMode::Changes ? "Nothing changed in this function."
                 : chosen.mode == GraphMode::Before && chosen.function
                     ? "This function did not exist before."
                     : "There is no op with a body to draw.");
  notice->setText(
      qstr(trim(concat(picture->narrowing.kind == FocusKind::None
                           ? ""
                           : concat("Only ", describeFocus(picture->narrowing), ". A shows all. "),
                       picture->notice))));
  notice->setVisible(!notice->text().isEmpty());
  highlight();
  if (!picture->slice)
    return;
  QPointF middle = QRectF(view->rect()).center();
  auto anchor = std::ranges::min_element(
      places, {}, [&](const auto &place) { return (place.second - middle).manhattanLength(); });
  bool keepsOverview = target.followsView && wasOverview && wasWhole;
  if (!keepsOverview && target.keptAt && picture->graph->nodeOf(target.op) != none)
    view->pin(picture->focus, *target.keptAt);
  else if (!keepsOverview && target.followsView && !target.op && anchor != places.end() &&
           !(wasFramed && wouldMissChange(anchor->first, anchor->second)))
    view->pin(anchor->first, anchor->second, wasFramed);
  else if (keepsOverview || (!target.op && readsBestAsWhole(*picture->slice)))
    view->fit();
  else
    view->frame(picture->focus);
  view->glideFrom(places);
}

/// With the node at that point: whether the step changed something, and none of it would be in sight.
bool GraphPanel::wouldMissChange(int node, QPointF point) const {
  QRectF sight = view->sight().translated(view->nodeRect(node).center() - point);
  auto changed = picture->graph->nodes | std::views::filter(&GraphNode::hasChanged);
  return !changed.empty() && std::ranges::none_of(changed, [&](const GraphNode &one) {
    return sight.contains(view->nodeRect(one.id).center());
  });
}

void GraphPanel::highlight() {
  GraphHighlights marks{.search = searchText};
  if (OpRef selection = session.navigation.selection();
      picture && picture->slice && picture->step == session.navigation.shown() && selection) {
    bool stillPicked = pickedNode != none && picture->graph->nodes[pickedNode].op == selection;
    marks.selectedNode = picture->slice->find(stillPicked ? pickedNode : picture->graph->nodeOf(selection));
    const std::vector<GraphCluster> &clusters = picture->slice->clusters;
    if (auto found = std::ranges::find_if(
            clusters,
            [&](const GraphCluster &cluster) { return cluster.op == selection && !cluster.isSource(); });
        found != clusters.end())
      marks.selectedCluster = found - clusters.begin();
  }
  view->setHighlights(marks);
}

void GraphPanel::followSelection() {
  highlight();
  OpRef selection = session.navigation.selection();
  if (!selection)
    return;
  if (int node = view->highlights().selectedNode;
      node != none && !lane->isBusy() && !picture->graph->isInHiddenCopy(selection))
    return view->reveal(node);

  if (OpRef function = chooseFunction(*session.navigation.shown()->diff, selection);
      function != chosen.function || lane->isBusy() ||
      (picture && picture->graph->isInHiddenCopy(selection)) || focusKind != FocusKind::None) {
    chosen.function = function;
    rebuild({selection});
  }
}

void GraphPanel::goToNode(int id) {
  if (picture->step != session.navigation.shown())
    return;
  pickedNode = id;
  session.navigation.select(picture->graph->nodes[id].op);
  highlight();
  view->reveal(id);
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
  if (!picture || !picture->slice)
    return;
  const GraphSlice &slice = *picture->slice;
  std::set<int> starts, seen;
  for (int id = 0; id < picture->graph->nodes.size(); ++id)
    for (int cluster = slice.nodes[id].cluster; cluster != none; cluster = slice.clusters[cluster].parent)
      if (slice.clusters[cluster].isSource() && seen.insert(cluster).second)
        starts.insert(id);
  for (Span part : starts.empty() ? cutIntoSlices(*picture->graph) : std::vector<Span>())
    starts.insert(part.begin);
  int here = view->highlights().selectedNode == none ? picture->focus : view->highlights().selectedNode;
  if (auto next = direction > 0 ? starts.upper_bound(here) : starts.lower_bound(here);
      next != (direction > 0 ? starts.end() : starts.begin()))
    goToNode(direction > 0 ? *next : *std::prev(next));
}

void GraphPanel::toggleFold(int node) {
  const GraphNode &target = view->slice()->nodes[node];
  if (target.folding == Folding::None || picture->step != session.navigation.shown())
    return;
  if (target.kind == NodeKind::Part)
    return togglePart(target.part, target.op);
  if (chosen.toggled.erase(target.foldKey()) == 0)
    chosen.toggled.insert(target.foldKey());
  rebuild({.op = target.op, .keptAt = view->nodeRect(node).center()});
}

void GraphPanel::togglePart(const std::string &key, OpRef op) {
  if (picture->step != session.navigation.shown())
    return;
  bool isFolded = std::ranges::count(picture->graph->nodes, key, &GraphNode::part) > 0;
  chosen.toggledParts[key] = isFolded ? none : shownStep();
  int node = picture->graph->nodeOf(op);
  bool isInSight = node != none && view->sight().contains(view->nodeRect(node));
  rebuild({.op = op, .keptAt = isInSight ? view->nodeRect(node).center() : view->sight().center()});
}

void GraphPanel::toggleSelectedPart() {
  int node = view->highlights().selectedNode;
  if (node != none && view->slice()->nodes[node].kind == NodeKind::Part)
    return toggleFold(node);
  for (int frame = node == none ? none : view->slice()->nodes[node].cluster; frame != none;
       frame = view->slice()->clusters[frame].parent)
    if (const GraphCluster &part = view->slice()->clusters[frame]; part.isSource())
      return togglePart(part.part, session.navigation.selection());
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
  if (!picture || matches.empty())
    return {};
  int here = pickedNode != none ? pickedNode : picture->focus;
  int count = matches.size(),
      index =
          std::ranges::lower_bound(matches, here + (direction > 0 && pickedNode != none)) - matches.begin();
  index = (index - (direction < 0) + count) % count;
  goToNode(matches[index]);
  return {index + 1, count};
}

} // namespace lowerscope
