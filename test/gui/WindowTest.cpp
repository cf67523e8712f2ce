#include "test/gui/WindowTest.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QFileDialog>
#include <QPushButton>
#include <QTextBrowser>
#include <QTimer>

namespace lowerscope {

void Window::open(const SourceOptions &options, const WindowOptions &own) {
  MainWindow::chooseTheme("light");
  window = std::make_unique<MainWindow>();
  for (const char *name : {"Steps", "Types"})
    new QAbstractItemModelTester(named<QAbstractItemView>(name).model(),
                                 QAbstractItemModelTester::FailureReportingMode::Fatal, window.get());
  window->start(options, own);
  window->resize(1280, 720);
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void Window::openCase(const std::string &name) {
  Recipe recipe = loadCase(name).recipe();
  open({.sources = {recipe.input}, .tool = recipe.stages[0].tool, .pipeline = recipe.stages[0].pipeline});
  settle();
}

void Window::waitFor(const std::function<bool()> &condition) {
  if (!QTest::qWaitFor(condition, 120'000))
    throw std::runtime_error("the window never got there");
}

void Window::settle() {
  waitFor([&] {
    QApplication::processEvents();
    QApplication::sendPostedEvents(); // Docks follow a change in a second round.
    return std::ranges::none_of(window->findChildren<JobLane *>(), &JobLane::isBusy);
  });
}

void Window::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QTest::keyClick(window->focusWidget(), key, modifiers);
  settle();
}

void Window::type(const QString &text) {
  QTest::keyClicks(window->focusWidget(), text);
  settle();
}

void Window::click(QWidget &widget, QPoint point) {
  QTest::mouseClick(&widget, Qt::LeftButton, {}, point);
  settle();
}

void Window::clickButton(const QString &textPrefix) {
  for (QAbstractButton *button : window->findChildren<QAbstractButton *>())
    if (button->isVisible() && button->text().startsWith(textPrefix))
      return click(*button);
  throw std::out_of_range("no button " + textPrefix.toStdString());
}

void Window::clickLink(const QString &pageName, const QString &text) {
  auto &page = named<QTextBrowser>(pageName);
  QTextCursor cursor = page.document()->find(text);
  if (cursor.isNull())
    throw std::out_of_range("no link " + text.toStdString());
  cursor.setPosition(cursor.selectionStart() + 2);
  page.setTextCursor(cursor);
  click(*page.viewport(), page.cursorRect().center());
}

void Window::answerFileDialog(const std::string &path) {
  answerDialog<QFileDialog>([path](QFileDialog &dialog) {
    auto *field = dialog.findChild<QLineEdit *>("fileNameEdit");
    field->setText(QString::fromStdString(path));
    QTest::keyClick(field, Qt::Key_Return);
  });
}

void Window::answerQuestion(QMessageBox::StandardButton button) {
  answerDialog<QMessageBox>(
      [button](QMessageBox &box) { QTest::mouseClick(box.button(button), Qt::LeftButton); });
}

void Window::choose(const QString &words) {
  window->activateWindow();
  waitFor([&] { return window->isActiveWindow(); });
  press(Qt::Key_K, Qt::ControlModifier);
  QPointer field = &named<QLineEdit>("Command");
  QTest::keyClicks(field, words);
  QTest::keyClick(field, Qt::Key_Return);
  waitFor([&] { return !field; });
  if (!QApplication::activeModalWidget())
    window->activateWindow();
  settle();
}

int Window::nodeTitled(std::string_view title, int nth) {
  const GraphSlice *slice = canvas().slice();
  for (int i = 0; slice && i < slice->nodes.size(); ++i)
    if (slice->nodes[i].lines[0][0].text == title && nth-- == 0)
      return i;
  return none;
}

std::string Window::selectedName() {
  OpRef op = session().navigation.selection();
  return op ? std::string(session().navigation.shown()->snapshotOf(op).ops[op.op].name) : "nothing";
}

std::string Window::pageText(const QString &name) {
  return named<QTextBrowser>(name).toPlainText().toStdString();
}

std::string Window::problem() {
  return labelText("Problem");
}

std::string Window::labelText(const QString &name) {
  auto &label = named<QLabel>(name);
  return label.isVisible() ? label.text().toStdString() : "";
}

} // namespace lowerscope
