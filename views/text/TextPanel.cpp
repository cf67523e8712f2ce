#include "views/text/TextPanel.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"

#include <QAction>
#include <QScopedValueRollback>

namespace lowerscope {

TextPanel::TextPanel(Session &session)
    : Panel("Text"), session(session), text(new CodeView("Text")), hint(new ElidedLabel), uses(new QWidget) {
  hint->setAccessibleName("Value");
  header->setSpacing(2);
  title->setContentsMargins(0, 0, 8, 0);
  header->addWidget(uses);
  header->addWidget(hint, 1);
  addArrows(*uses, "Previous use (Shift+V)", "Next use (V)",
            [this](int direction) { goToNextUse(direction); });
  using Style = CodeView::Style;
  addSwitch("Side by Side", "Or else in one column",
            [](Style &style, bool on) { style.arrangement = on ? Style::SideBySide : Style::Unified; });
  addSwitch("Wrap", "Wrap long lines", [](Style &style, bool on) { style.wraps = on; });
  addSwitch("Fold", "Fold long stretches that did not change",
            [](Style &style, bool on) { style.folds = on; });
  addSwitch("Shorten", "Shorten long types and attributes, unless they changed or their op is selected",
            [](Style &style, bool on) { style.shortens = on; });
  connect(text, &CodeView::arrangementChanged, this, [this] {
    const Style &style = text->codeStyle();
    for (int i = 0; bool isOn : {text->isSideBySide() || style.arrangement == Style::SideBySide, style.wraps,
                                 style.folds, style.shortens})
      switches[i++]->setChecked(isOn);
  });
  body->addWidget(text, 1);
  body->addWidget(new FindBar("Find in text", text, [this](const QString &wanted, int direction) {
    return text->find(wanted, direction);
  }));
  setFocusProxy(text);
  showValue(CodeView::Right, 0, {});

  connect(&session.navigation, &NavigationModel::stepShown, this, &TextPanel::showStep);
  connect(&session.navigation, &NavigationModel::selectionChanged, this, [this] { showSelection({}); });
  connect(&session.navigation, &NavigationModel::functionChosen, this, [this](OpId function) {
    int line = this->session.navigation.shown()->diff->after->ops[function].line;
    text->reveal({CodeView::Right, line, line}, 0);
  });
  connect(text, &CodeView::valueClicked, this, &TextPanel::showValue);
  connect(text, &CodeView::lineHovered, this, [this](CodeView::Side side, int line, QPoint point) {
    const StepDiff &diff = *this->session.navigation.shown()->diff;
    const Snapshot &snapshot = side == CodeView::Left ? *diff.before : *diff.after;
    OpId op = snapshot.opAtLine(line);
    showOpTip(this->session.docIndex(), op == none ? "" : snapshot.ops[op].name, point, *text,
              aliasesOf(snapshot, op));
  });
  connect(text, &CodeView::lineClicked, this, [this](CodeView::Side side, int line) {
    const StepDiff &diff = *this->session.navigation.shown()->diff;
    QScopedValueRollback guard(clicking, true);
    if (OpId op = (side == CodeView::Left ? diff.before : diff.after)->opAtLine(line); op != none)
      this->session.navigation.select({side == CodeView::Left ? diff.from : diff.to, op});
  });
}

void TextPanel::addSwitch(const QString &name, const QString &tip, void (*set)(CodeView::Style &, bool)) {
  auto *action = new QAction(name, this);
  action->setCheckable(true);
  action->setToolTip(tip);
  connect(action, &QAction::triggered, this, [this, set](bool isOn) {
    CodeView::Style style = text->codeStyle();
    set(style, isOn);
    text->setCodeStyle(style);
  });
  QToolButton *button = smallButton(name, tip);
  button->setDefaultAction(action);
  header->addWidget(button);
  switches << action;
}

void TextPanel::showStep() {
  std::optional<int> offset = text->offsetOfSelection();
  showValue(CodeView::Right, 0, {});
  if (!session.navigation.shown())
    return text->clear();
  const ShownStep &shown = *session.navigation.shown();
  const StepDiff &diff = *shown.diff;
  auto changed = std::ranges::find_if(shown.rows, [](const TextRow &row) {
    return row.beforeStatus != LineStatus::Same || row.afterStatus != LineStatus::Same;
  });
  // A text that the step left alone is shown once.
  text->showDiff(changed == shown.rows.end() ? nullptr : diff.before->ir, diff.after->ir, shown.rows);
  text->setAliasNames(diff.before->aliasNames, diff.after->aliasNames);
  if (changed != shown.rows.end()) {
    int line = changed->after != 0 ? changed->after : changed->before;
    text->reveal({changed->after != 0 ? CodeView::Right : CodeView::Left, line, line}, 2);
  }
  showSelection(offset);
  if (const Finding *finding = session.findings.finding();
      finding && finding->step == diff.to && finding->line > 0) {
    int markLine = 1 + std::ranges::count(diff.after->text({0, finding->mark.begin}), '\n');
    CodeView::Lines lines{CodeView::Right, finding->line, std::max(finding->line, markLine)};
    text->setFault(lines, finding->mark);
    if (!session.navigation.selection() ||
        session.navigation.selection() == OpRef{finding->step, finding->op})
      text->reveal(lines);
  }
}

void TextPanel::showSelection(std::optional<int> offset) {
  OpRef selection = session.navigation.selection();
  if (!selection)
    return text->setSelectedLines({});
  const StepDiff &diff = *session.navigation.shown()->diff;
  bool later = selection.step == diff.to;
  // Of an op with a long body, the first line is enough to show which it is.
  auto linesOf = [&](bool side, OpId id) {
    constexpr int longestMarked = 24;
    const Op &op = (side ? diff.after : diff.before)->ops[id];
    return CodeView::Lines{side ? CodeView::Right : CodeView::Left, op.line,
                           op.lastLine - op.line < longestMarked ? op.lastLine : op.line};
  };
  std::vector<CodeView::Lines> ranges{linesOf(later, selection.op)};
  for (const Link &link :
       later ? diff.lineage->sourcesOf(selection.op) : diff.lineage->targetsOf(selection.op))
    ranges.push_back(linesOf(!later, later ? link.before : link.after));
  text->setSelectedLines(ranges);
  if (!clicking)
    text->reveal(ranges[0], offset);
}

/// The value that has this name on the line: one that an op there uses or gives, or an argument of its body.
static ValueId valueNamed(const Snapshot &snapshot, int line, std::string_view name) {
  OpId op = snapshot.opAtLine(line);
  if (op == none)
    return none;
  for (const Operand &operand : snapshot.operands(op))
    if (operand.name == name)
      return operand.value;
  std::vector<Span> defined{snapshot.ops[op].results};
  for (BlockId block : snapshot.blocksOf(op))
    defined.push_back(snapshot.blocks[block].arguments);
  for (Span values : defined)
    for (ValueId value : values.ids())
      if (std::string_view own = snapshot.values[value].name;
          own == name || own.starts_with(concat(name, '#')))
        return value;
  return none;
}

void TextPanel::showValue(CodeView::Side side, int line, const QString &name) {
  value = {.side = side};
  hint->setText("click a value for its uses");
  const ShownStep *shown = name.isEmpty() ? nullptr : session.navigation.shown().get();
  const Snapshot *snapshot =
      !shown ? nullptr : (side == CodeView::Left ? shown->diff->before : shown->diff->after).get();
  if (ValueId id = snapshot ? valueNamed(*snapshot, line, name.toStdString()) : none;
      snapshot && id != none) {
    const Value &found = snapshot->values[id];
    int defined = snapshot->ops[found.op != none ? found.op : snapshot->blocks[found.block].parent].line;
    // A block's label stands on the line above its first op.
    if (const Block *block = found.op == none ? &snapshot->blocks[found.block] : nullptr;
        block && !block->label.empty() && block->ops.size() > 0)
      defined = snapshot->ops[block->ops.begin].line - 1;
    value.lines = {defined};
    for (Use use : snapshot->uses(id))
      if (snapshot->ops[use.op].line != value.lines.back())
        value.lines.push_back(snapshot->ops[use.op].line);
    value.visited =
        int((std::ranges::find(value.lines, line) - value.lines.begin()) % std::ssize(value.lines));
    hint->setText(name + qstr(concat(": line ", defined, ", ", counted(snapshot->uses(id).size(), "use"))));
  }
  uses->setVisible(hasValue());
  text->markValue(name.section('#', 0, 0), side, value.lines);
}

void TextPanel::visitValue(int index) {
  int line = value.lines[value.visited = index];
  emit text->lineClicked(value.side, line);
  text->reveal({value.side, line, line});
}

void TextPanel::goToNextUse(int direction) {
  if (int count = value.lines.size(); count > 0)
    visitValue((value.visited + direction + count) % count);
}

void TextPanel::goToDefinition() {
  if (hasValue())
    visitValue(0);
}

} // namespace lowerscope
