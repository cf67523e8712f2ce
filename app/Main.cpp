#include "app/commands/Commands.h"
#include "app/commands/Interrupt.h"
#include "app/window/MainWindow.h"
#include "core/report/Json.h"
#include "core/support/Error.h"
#include "passes/driver/Process.h"

#include <QApplication>
#include <iostream>
#include <thread>

using namespace lowerscope;

/// Jobs are asked to stop as the window goes. One that is slow to, or waits on a pipe, must not keep the
/// process.
static void leaveSoon(int status) {
  std::thread([status] {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    Process::killAll();
    TempFolder::removeAll();
    std::_Exit(status);
  }).detach();
}

static int openWindow(int argc, char **argv, const Options &options) {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    throw UserError(
        "There is no display to open the window on. 'lowerscope run' and the other commands need none: "
        "see 'lowerscope --help'.");
  QApplication application(argc, argv);
  QApplication::setOrganizationName("lowerscope");
  QApplication::setApplicationName("lowerscope");
  QApplication::setDesktopFileName("org.lowerscope.Lowerscope");
  MainWindow::chooseTheme(QString::fromStdString(options.theme));
  MainWindow window;
  window.start(options);
  Interrupt interrupt;
  std::stop_callback quit(interrupt.token(), [&] {
    QMetaObject::invokeMethod(&application, &QApplication::quit, Qt::QueuedConnection);
  });
  int status = QApplication::exec();
  leaveSoon(status);
  return status;
}

static int runWithoutWindow(int argc, char **argv, const Options &options) {
  // Pictures need fonts, and so a GUI application, but never a display.
  bool paints = options.format == "svg" || options.format == "png" || options.format == "html";
  if (paints)
    qputenv("QT_QPA_PLATFORM", "offscreen");
  std::unique_ptr<QCoreApplication> application =
      paints ? std::make_unique<QGuiApplication>(argc, argv) : std::make_unique<QCoreApplication>(argc, argv);
  Interrupt interrupt;
  return runCommand(options, interrupt.token());
}

int main(int argc, char **argv) {
  Options options;
  try {
    if (!parseFlags(argc, argv, options))
      return 0;
    // Qt is given none of the flags, since it would take some of them for its own.
    return options.command.empty() ? openWindow(1, argv, options) : runWithoutWindow(1, argv, options);
  } catch (const std::exception &error) {
    if (options.json)
      std::cout << errorJson(options.command, error.what());
    std::cerr << "lowerscope: " << error.what() << '\n';
    return 2;
  }
}
