// The part of the main window that answers a right click. The click has selected what it was on, so each
// entry is about the selection, the step or the finding in front.
#include "app/window/Exporter.h"
#include "app/window/MainWindow.h"
#include "core/ir/Accessors.h"
#include "views/common/Theme.h"
#include "views/findings/FindingsPanel.h"
#include "views/graph/GraphPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/model/ModelView.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QPointer>
#include <QTextBrowser>

namespace lowerscope {

/// What is selected in the widget, or else its current row or all of its page. Empty for any other kind.
static QString textOf(QWidget *widget) {
  if (auto *code = qobject_cast<CodeView *>(widget))
    return code->selectedText();
  if (auto *page = qobject_cast<QTextBrowser *>(widget))
    return page->textCursor().hasSelection()
               ? page->textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n')
               : page->toPlainText();
  QStringList cells;
  if (auto *list = qobject_cast<QAbstractItemView *>(widget))
    for (QModelIndex cell = list->currentIndex().siblingAtColumn(0); cell.isValid();
         cell = cell.siblingAtColumn(cell.column() + 1))
      cells << cell.data().toString();
  return cells.join('\t');
}

void MainWindow::openSourceOfOp() {
  const OpHistory *history = current->navigation.history();
  bool hasFrames =
      history && !history->ancestry.origins.empty() && !history->ancestry.origins[0].input.stack.empty();
  showView(hasFrames ? View::Model : View::Source);
}

void MainWindow::addOpEntries(QMenu &menu) {
  OpRef selection = current->navigation.selection();
  const Snapshot &snapshot = current->navigation.shown()->snapshotOf(selection);
  menu.addAction(menuText(qstr(shorten(snapshot.ops[selection.op].name, 60))))->setEnabled(false);
  auto inspect = [this](InspectorPanel::Subject subject) {
    inspector->showSubject(subject);
    showView(View::Inspector);
  };
  menu.addAction("&Why?", this, [this] { showView(View::Why); });
  menu.addAction("&History", this, [inspect] { inspect(InspectorPanel::Details); });
  menu.addAction("Go to Its &Origin", this, [this] { current->navigation.goToOrigin(); });
  menu.addAction("Open the &Source", this, &MainWindow::openSourceOfOp);
  menu.addAction("&Docs of the Op", this, [inspect] { inspect(InspectorPanel::OpDocs); });
  menu.addMenu(graph->focusMenu());
  constexpr int mostListed = 16;
  const Op &op = snapshot.ops[selection.op];
  if (Span values = op.is(Trait::Function) ? snapshot.entryArguments(selection.op) : op.results;
      values.size() > 1) {
    QMenu *follow = menu.addMenu("Follow the T&ype Of");
    for (int i = 0; i < std::min(values.size(), mostListed); ++i)
      follow->addAction(menuText(qstr(snapshot.values[values.begin + i].name)), this, [this, i, inspect] {
        current->navigation.followResult(i);
        inspect(InspectorPanel::Details);
      });
  }
  menu.addAction("Copy the O&p", this,
                 [copied = qstr(snapshot.text(op.span))] { QApplication::clipboard()->setText(copied); });
}

void MainWindow::addStepEntries(QMenu &menu) {
  menu.addAction("&Docs of the Pass", this, [this] {
    inspector->showSubject(InspectorPanel::PassDocs);
    showView(View::Inspector);
  });
  menu.addAction("Its Re&writes", this, [this] { showView(View::Rewrites); });
  menu.addAction("Compare &Other Steps with This One", this,
                 [this] { current->navigation.setBase(current->navigation.step()); });
  menu.addAction("Ed&it It, and Go On from It", this, &MainWindow::editStep);
}

void MainWindow::showContextMenu(View view, QPoint point) {
  auto *menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  QWidget *focused =
      workspace->viewWith(QApplication::focusWidget()) == view ? QApplication::focusWidget() : nullptr;
  auto show = [this, menu, view, point, copied = textOf(focused)] {
    menu->clear();
    fillContextMenu(*menu, view, copied);
    menu->popup(point);
  };
  if (const Finding *front = current->findings.finding();
      front && view == View::Findings && current->navigation.place() != placeOf(*front))
    current->navigation.goTo(placeOf(*front));
  show();
  // A click on a row may lead to another step, and its op is known only once that is shown.
  if (current->navigation.isLoading())
    current->navigation.whenShown([open = QPointer(menu), show] {
      if (open && open->isVisible())
        show();
    });
}

void MainWindow::fillContextMenu(QMenu &menu, View view, const QString &copied) {
  if (!copied.isEmpty())
    menu.addAction("&Copy", this, [copied] { QApplication::clipboard()->setText(copied); });
  if (view == View::Text && text->hasValue()) {
    menu.addAction("Go to the Value's Definition", this, [this] { text->goToDefinition(); });
    menu.addAction("Go to Its Next Use", this, [this] { text->goToNextUse(1); });
  }
  menu.addSeparator();
  for (int action = 0;
       view == View::Unsupported && unsupported->hasRow() && action < UnsupportedView::actionNames.size();
       ++action)
    menu.addAction(UnsupportedView::actionNames[action], this,
                   [this, action] { unsupported->act(UnsupportedView::Action(action)); });
  menu.addSeparator();
  bool isOfStep = view == View::Steps || view == View::Chart;
  bool isSettled = current->navigation.shown() && !current->navigation.isLoading();
  if (isSettled && !isOfStep && view != View::Output && current->navigation.selection())
    addOpEntries(menu);
  else if (isSettled)
    addStepEntries(menu);
  if (view == View::Graph) {
    menu.addMenu(graphMenu);
    menu.addMenu(exportMenu);
  }
  menu.addSeparator();
  if (const Finding *finding = current->findings.finding()) {
    if (finding->cause)
      menu.addAction("Go to the C&ause of the Finding", this, [this] { current->findings.goToCause(); });
    if (findings->reduceBox().canReduce())
      menu.addAction("&Reduce the Finding", this, [this] { reduce(); });
    menu.addAction("&Export the Finding…", this, [this] { exportReproducer(false); });
  }
  menu.addAction("Export &This Step…", this, [this] { exportReproducer(true); });
  menu.addSeparator();
  menu.addAction("&Maximize or Restore", this, [this, view] { workspace->toggleMaximized(view); });
  menu.addAction("In a Window of Its Own, or &Back", this, [this, view] { workspace->toggleFloating(view); });
  menu.addAction("C&lose the View", this, [this, view] { workspace->closeView(view); });
}

} // namespace lowerscope
