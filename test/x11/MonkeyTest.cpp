#include "core/support/Blocking.h"
#include "passes/config/Resources.h"
#include "test/gui/WindowTest.h"
#include "test/support/Program.h"
#include "test/x11/Desktop.h"

#include <iostream>
#include <random>

namespace lowerscope {
namespace {

/// Uses the window at random, one event at each tick of a timer, so that it goes on within modal dialogs.
/// The seed fixes its choices, but not how far the jobs have come when each is made.
class Monkey : public QObject {
public:
  Monkey(MainWindow &window, unsigned seed, std::vector<std::string> files)
      : window(window), random(seed), files(std::move(files)) {
    window.installEventFilter(this);
  }

  void run(int events) {
    QEventLoop loop;
    // Each tick sets the next before it acts: a timer does not fire while its own slot is running.
    std::function<void()> tick = [&] {
      if (done >= events && !QApplication::activeModalWidget() && !QApplication::activePopupWidget())
        return loop.quit();
      QTimer::singleShot(4, this, tick);
      done < events ? act() : dismiss();
    };
    QTimer::singleShot(0, this, tick);
    loop.exec();
  }

  std::set<std::string> dialogsSeen;

private:
  /// It may ask to quit, and is not let.
  bool eventFilter(QObject *, QEvent *event) override {
    if (event->type() == QEvent::Close)
      event->ignore();
    return event->type() == QEvent::Close;
  }

  int below(size_t count) { return int(random() % count); }
  template <typename List> auto oneOf(const List &list) { return list[below(list.size())]; }

  static void dismiss() {
    if (QWidget *popup = QApplication::activePopupWidget())
      popup->close();
    else if (auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget()))
      dialog->reject();
  }

  void act() {
    if (patience-- > 0 && std::ranges::any_of(window.findChildren<JobLane *>(), &JobLane::isBusy))
      return;
    patience = below(30) == 0 ? 100 : 0;
    std::cout << ++done << ' ';
    QWidget *modal = QApplication::activeModalWidget(), *popup = QApplication::activePopupWidget();
    if (modal)
      dialogsSeen.insert(modal->windowTitle().toStdString());
    QWidget &front = popup ? *popup : modal ? *modal : window;
    if (!popup && !front.isActiveWindow())
      front.activateWindow();
    int choice = below(100);
    if (auto *dialog = qobject_cast<QFileDialog *>(modal))
      answer(*dialog);
    else if (choice < 40)
      point(front);
    else if (choice < 65 && &front == &window)
      pressShortcut();
    else if (choice < 70)
      typeWord();
    else
      press(oneOf(std::vector<Words>{{"Down"},
                                     {"Down"},
                                     {"Up"},
                                     {"Left"},
                                     {"Right"},
                                     {"Next"},
                                     {"Prior"},
                                     {"Home"},
                                     {"End"},
                                     {"Tab"},
                                     {"Shift_L", "Tab"},
                                     {"Return"},
                                     {"space"},
                                     {"Escape"},
                                     {"Delete"},
                                     {"BackSpace"},
                                     {"Control_L", "z"},
                                     {"Control_L", "c"},
                                     {"Control_L", "v"},
                                     {"Control_L", "Down"},
                                     {"Alt_L", Desktop::keyOf(oneOf(std::string_view("fergvh")))}}));
    std::cout << std::endl; // NOLINT(performance-avoid-endl): the last line must outlive a crash.
  }

  static void press(const Words &keys) {
    std::cout << join(keys, "+");
    Desktop::current().press(keys);
  }

  void pressShortcut() {
    QList<QKeySequence> all;
    for (const QAction *action : window.findChildren<QAction *>())
      all << action->shortcuts();
    QKeyCombination chosen = oneOf(all)[0];
    Words keys;
    for (auto [modifier, name] : {std::pair(Qt::ControlModifier, "Control_L"),
                                  {Qt::AltModifier, "Alt_L"},
                                  {Qt::ShiftModifier, "Shift_L"}})
      if (chosen.keyboardModifiers() & modifier)
        keys.emplace_back(name);
    // With a slash it could type a path, and so name any program as the tool.
    if (chosen.key() < 128 && chosen.key() != Qt::Key_Slash)
      keys.push_back(Desktop::keyOf(char(std::tolower(chosen.key()))));
    else if (chosen.key() >= 128)
      keys.push_back(QKeySequence(chosen.key()).toString().toStdString());
    press(keys);
  }

  void typeWord() {
    for (char c :
         std::string_view(oneOf(std::vector{"cse", ",canonicalize", ",inline", "linalg", "mlir-opt-22", "add",
                                            "f32", "3", "tour", "example", "step", "-"})))
      press({Desktop::keyOf(c)});
  }

  void point(QWidget &front) {
    QList<QWidget *> widgets = front.findChildren<QWidget *>();
    widgets.removeIf([&](QWidget *widget) {
      return !widget->isVisible() || widget->window() != &front || widget->layout() ||
             widget->rect().isEmpty();
    });
    widgets << &front;
    QWidget *widget = oneOf(widgets);
    auto somewhere = [&] {
      // Lists and pages have their content at the top.
      QPoint spot = widget->mapToGlobal(QPoint(
          below(widget->width()), below(below(2) == 0 ? widget->height() : std::min(widget->height(), 120))));
      std::cout << widget->metaObject()->className() << ' ' << spot.x() << ',' << spot.y() << ' ';
      Desktop::current().movePointer(spot.x(), spot.y());
    };
    int button = oneOf(std::vector{1, 1, 1, 1, 1, 1, 1, 1, 3, 4, 5, 8, 9}), style = below(8);
    std::cout << "button " << button << ' ';
    somewhere();
    for (int click = 0; click < (style == 0 ? 2 : 1); ++click) {
      Desktop::current().setButton(button, true);
      if (style == 1)
        somewhere();
      Desktop::current().setButton(button, false);
    }
  }

  /// It gets no keys there: they could lead it to the user's own files.
  void answer(QFileDialog &dialog) {
    if (below(4) == 0)
      return dialog.reject();
    std::string path = dialog.acceptMode() == QFileDialog::AcceptSave
                           ? concat(QDir::homePath().toStdString(), "/saved", done, '.',
                                    dialog.defaultSuffix().toStdString())
                       : dialog.fileMode() == QFileDialog::Directory
                           ? std::filesystem::path(files[0]).parent_path().string()
                           : oneOf(files);
    std::cout << "file " << path;
    dialog.findChild<QLineEdit *>("fileNameEdit")->setText(QString::fromStdString(path));
    static_cast<QDialog &>(dialog).accept();
  }

  MainWindow &window;
  std::mt19937 random;
  std::vector<std::string> files;
  int done = 0, patience = 0;
};

int numberFrom(const char *variable, int otherwise) {
  return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : otherwise;
}

TEST_F(Window, OutlivesAMonkey) {
  TempFolder tools, inputs;
  std::vector<std::string> files;
  for (const auto &example : std::filesystem::directory_iterator(bundledFile("examples")))
    if (example.path().extension() == ".mlir")
      files.push_back(inputs.add(example.path().filename().string(), readFile(example)));
  std::ranges::sort(files);
  files.push_back(inputs.add(
      "run.log", runToEnd({.program = findProgram("mlir-opt-22"),
                           .arguments = {files[0], "--canonicalize", "--cse", "--mlir-print-ir-before-all",
                                         "--mlir-print-ir-after-all"}},
                          {})
                     .errors));
  files.push_back(inputs.add("old.lscope", readFile(testFile("samples/format-1.lscope"))));
  files.push_back(inputs.add("lit.mlir", "// RUN: mlir-opt-22 %s --split-input-file --cse\nfunc.func @f() "
                                         "{\n  return\n}\n// -----\nfunc.func @g() {\n  %0 = bad\n}\n"));
  // Whatever it types as a tool, these are all that there are to find.
  for (const char *name : {"mlir-opt-22", "lowerscope-opt"})
    std::filesystem::create_symlink(findProgram(name), tools.path() / name);
  ScopedVariable path("PATH", tools.path());

  open({.sources = {files[0]}, .preset = "auto"});

  int replaced = 0, shown = 0;
  QObject counting;
  QObject::connect(&session().run, &RunModel::traceReplaced, &counting, [&] { ++replaced; });
  QObject::connect(&session().navigation, &NavigationModel::stepShown, &counting, [&] { ++shown; });
  Monkey monkey(*window, numberFrom("LOWERSCOPE_MONKEY_SEED", 1), files);
  mustNotBlock = true;
  monkey.run(numberFrom("LOWERSCOPE_MONKEY_EVENTS", 600));
  mustNotBlock = false;
  std::cout << "It opened " << replaced << " traces, showed " << shown
            << " steps, and met these dialogs: " << join(monkey.dialogsSeen, "; ") << '\n';
  EXPECT_GT(shown, replaced);
  EXPECT_THAT(monkey.dialogsSeen, Not(IsEmpty()));
}

} // namespace
} // namespace lowerscope
