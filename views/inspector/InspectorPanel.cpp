#include "views/inspector/InspectorPanel.h"

#include "core/graph/Labels.h"
#include "core/ir/Scan.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"
#include "views/inspector/HistoryMarkup.h"

#include <filesystem>

namespace lowerscope {
namespace {

constexpr int mostRows = 60;

QString composeAttributes(const Snapshot &snapshot, OpId op) {
  QString rows;
  for (const Attribute &attribute : snapshot.attributes(op)) {
    std::vector<std::string_view> items{attribute.value};
    if (attribute.value.starts_with("[affine_map"))
      items = splitTopLevel(unwrap(attribute.value, '['));
    QStringList lines;
    for (std::string_view item : items)
      lines << html::code(shorten(withAliases(item, snapshot.aliasNames), 200));
    rows += "<p style='margin-top:2px; margin-bottom:0'>" +
            html::coloured(html::code(attribute.name), theme().muted) +
            (attribute.value.size() > 24 ? "</p><p style='margin:0; margin-left:12px'>" : "&nbsp; ") +
            lines.join("<br>") + "</p>";
  }
  return rows.isEmpty() ? rows : html::heading("Attributes") + rows;
}

} // namespace

InspectorPanel::InspectorPanel(Session &session)
    : Panel({}), session(session), page(new Page("Inspector", [this] { return compose(); })),
      opDocs(smallButton("Op docs", "What the selected op is (D)")),
      passDocs(smallButton("Pass docs", "What the step's pass is (Shift+D)")), name(new ElidedLabel(false)) {
  title->hide();
  name->setObjectName("panelTitle");
  header->setSpacing(2);
  header->addWidget(name, 1);
  for (auto [button, docs] : {std::pair(opDocs, OpDocs), {passDocs, PassDocs}}) {
    button->setCheckable(true);
    header->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, docs] { toggleSubject(docs); });
  }
  body->addWidget(page, 1);
  setFocusProxy(page);
  connect(page, &QTextBrowser::anchorClicked, this, &InspectorPanel::follow);
  session.observe(this, &InspectorPanel::refresh, &NavigationModel::stepShown,
                  &NavigationModel::selectionChanged, &NavigationModel::historyChanged,
                  &Session::docIndexChanged);
  refresh();
}

void InspectorPanel::showSubject(Subject chosen) {
  subject = chosen;
  opDocs->setChecked(subject == OpDocs);
  passDocs->setChecked(subject == PassDocs);
  page->turn();
  refresh();
}

void InspectorPanel::refresh() {
  OpRef op = session.navigation.selection();
  bool isOfPass = session.navigation.shown() && session.navigation.step() > 0 &&
                  (subject == PassDocs || (!op && !session.navigation.history()));
  name->setText(isOfPass ? qstr(session.run.trace()->steps[session.navigation.step()].pass)
                : op     ? qstr(shorten(session.navigation.shown()->snapshotOf(op).ops[op.op].name, 80))
                         : "Op");
  page->refresh();
}

QString InspectorPanel::composeSummary() const {
  OpRef op = session.navigation.selection();
  const StepDiff &diff = *session.navigation.shown()->diff;
  int change = (op.step == diff.to ? diff.changeOfAfter : diff.changeOfBefore)[op.op];
  std::string status = change != none         ? concat(statusName(diff.changes[change].status), " · ",
                                                       evidenceName(diff.changes[change].evidence))
                       : diff.from != diff.to ? "unchanged"
                                              : "";
  std::optional<Doc> doc = session.docIndex().op(session.navigation.shown()->snapshotOf(op).ops[op.op].name);
  return (doc && !doc->summary.empty() ? html::text(shorten(doc->summary, 140)) + "&nbsp; " : "") +
         html::muted(status);
}

QString InspectorPanel::composeOpDocs(std::string_view op) const {
  std::optional<Doc> doc = session.docIndex().op(op);
  if (const std::vector<std::string> &problems = session.docIndex().problems; !doc && !problems.empty())
    return html::muted(concat("There are no docs of ", op, ". ", problems[0],
                              ". Add each folder that it includes from: ")) +
           html::link("root", "Add Source Root…");
  return doc ? docMarkup(*doc)
             : html::muted(concat(
                   "There are no docs of ", op,
                   ". If it is not an op of upstream MLIR, add the folder with its compiler's .td files: ")) +
                   html::link("root", "Add Source Root…");
}

QString InspectorPanel::composePassDocs() const {
  if (!session.navigation.shown() || session.navigation.step() == 0)
    return html::muted("Select an op in the graph or the text to see where it came from, and what it "
                       "becomes. Select a step to read about its pass.");
  const Step &step = session.run.trace()->steps[session.navigation.step()];
  std::optional<Doc> doc = session.docIndex().pass(step.pass);
  return (session.navigation.shown()->sentence.empty()
              ? ""
              : html::heading("In this step") +
                    html::paragraph(html::text(session.navigation.shown()->sentence))) +
         (step.options.empty() ? "" : html::paragraph(html::code(concat('{', step.options, '}')))) + "<hr>" +
         (doc ? docMarkup(*doc)
              : html::muted(concat(
                    "There are no docs of ", step.pass,
                    ". They come from its tool's --help, and from the .td files under a source root.")));
}

void InspectorPanel::follow(const QUrl &link) {
  QStringList parts = link.path().split('/');
  if (parts[0] == "frame" && session.navigation.history())
    return emit frameRequested(
        session.navigation.history()->ancestry.origins[0].input.stack[parts[1].toInt()]);
  if (parts[0] == "root")
    return emit sourceRootRequested();
  if (parts.size() != 3)
    return emit sourceRequested();
  OpRef op{parts[1].toInt(), parts[2].toInt()};
  if (parts[0] == "go")
    session.navigation.goToOp(op);
  else
    session.navigation.select(op);
}

QString InspectorPanel::composeValues(const ShownStep &shown, OpRef op) const {
  const Snapshot &snapshot = shown.snapshotOf(op);
  auto typeCell = [&](ValueId value, std::string_view type) {
    std::string_view former = op.step == shown.diff->to ? shown.diff->formerType(value) : "";
    if (type.empty())
      return html::muted("type not printed");
    QString now = html::type(typeLine(type, former, false, snapshot.aliasNames));
    if (value != none && snapshot.values[value].isGuessed)
      now += html::muted(guessMark);
    if (!former.empty() && diffTypes(former, type).layoutChanged)
      now += "<br>" + html::muted(describeTypeChange(former, type));
    return former.empty() || (shortType(former) == shortType(type) && !diffTypes(former, type).layoutChanged)
               ? now
               : html::type(typeLine(former, type, false, shown.diff->before->aliasNames)) + " → " + now;
  };
  QString operands, results;
  for (const Operand &operand : snapshot.operands(op.op) | std::views::take(mostRows)) {
    OpId definer = snapshot.definer(operand.value);
    QString name = html::code(shorten(operand.name, 16));
    if (definer != none)
      name += "&nbsp; " + opLink({op.step, definer}, html::code(snapshot.ops[definer].name));
    operands += html::row({name, typeCell(operand.value, operand.type)});
  }
  const Op &info = snapshot.ops[op.op];
  bool isFunction = !info.symbol.empty() && info.results.size() == 0;
  for (ValueId value :
       (isFunction ? snapshot.entryArguments(op.op) : info.results).ids() | std::views::take(mostRows)) {
    std::span<const Use> uses = snapshot.uses(value);
    QString users = uses.empty() ? html::muted("unused")
                                 : opLink({op.step, uses[0].op}, html::text(counted(uses.size(), "use")));
    results += html::row({html::code(shorten(snapshot.values[value].name, 16)) + "&nbsp; " + users,
                          typeCell(value, snapshot.values[value].type)});
  }
  return (operands.isEmpty() ? "" : html::heading("Operands") + html::table(operands)) +
         (results.isEmpty() ? ""
                            : html::heading(isFunction ? "Arguments" : "Results") + html::table(results));
}

QString InspectorPanel::compose() const {
  OpRef op = session.navigation.selection();
  if (subject == PassDocs || (!op && !session.navigation.history()))
    return composePassDocs();
  if (!op)
    return html::muted("The op that you picked has no counterpart in this step.") +
           composeHistory(*session.run.trace(), session.navigation.history());
  const ShownStep &shown = *session.navigation.shown();
  if (subject == OpDocs)
    return composeOpDocs(shown.snapshotOf(op).ops[op.op].name);
  return composeSummary() + composeHistory(*session.run.trace(), session.navigation.history()) +
         composeValues(shown, op) + aliasesOf(shown.snapshotOf(op), op.op) +
         composeAttributes(shown.snapshotOf(op), op.op) + composeCallStack(session.navigation.history());
}

} // namespace lowerscope
