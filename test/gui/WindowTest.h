#pragma once

#include "app/window/MainWindow.h"
#include "test/support/Compilers.h"
#include "views/graph/GraphPanel.h"
#include "views/text/CodeView.h"

#include <QTest>

namespace lowerscope {

/// The real window at the smallest size that it promises to work at, driven by mouse and keys.
class Window : public testing::Test {
protected:
  void open(const SourceOptions &options, const WindowOptions &own = {});
  void openCase(const std::string &name);

  /// Until no job is running and no answer is on its way.
  void settle();
  static void waitFor(const std::function<bool()> &condition);

  template <typename Widget = QWidget> Widget &named(const QString &accessibleName) {
    for (Widget *widget : window->findChildren<Widget *>())
      if (widget->accessibleName() == accessibleName)
        return *widget;
    throw std::out_of_range("no widget " + accessibleName.toStdString());
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void type(const QString &text);
  void click(QWidget &widget, QPoint point = {});
  void clickButton(const QString &textPrefix);
  void clickLink(const QString &pageName, const QString &text);
  /// Types the path into the file dialog that is opened next.
  void answerFileDialog(const std::string &path);
  void answerQuestion(QMessageBox::StandardButton button);
  /// For the next dialog of that kind, once it has the focus.
  template <typename Dialog> void answerDialog(const std::function<void(Dialog &)> &answer) {
    auto *timer = new QTimer(window.get());
    QObject::connect(timer, &QTimer::timeout, [timer, answer] {
      if (auto *dialog = qobject_cast<Dialog *>(QApplication::activeModalWidget());
          dialog && dialog->isActiveWindow()) {
        timer->stop();
        answer(*dialog);
      }
    });
    timer->start(10);
  }
  /// Through the command palette.
  void choose(const QString &words);

  GraphCanvas &canvas() { return named<GraphCanvas>("Graph"); }
  GraphPanel &graph() { return *window->findChild<GraphPanel *>(); }
  /// Its place in the shown slice, or none.
  int nodeTitled(std::string_view title, int nth = 0);
  std::string selectedName();
  std::string pageText(const QString &name);
  std::string problem();
  /// Empty while it is hidden.
  std::string labelText(const QString &name);
  Session &session() { return window->session(); }

  std::unique_ptr<MainWindow> window;
};

} // namespace lowerscope
