
#include "app/cli/Interrupt.h"
#include "app/cli/Subcommand.h"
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

static int openWindow(int argc, char **argv, const SourceOptions &source, const WindowOptions &options) {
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
  window.start(source, options);
  Interrupt interrupt;
  std::stop_callback quit(interrupt.token(), [&] {
    QMetaObject::invokeMethod(&application, &QApplication::quit, Qt::QueuedConnection);
  });
  int status = QApplication::exec();
  leaveSoon(status);
  return status;
}

static int runWithoutWindow(int argc, char **argv, Subcommand &command, Invocation &call) {
  // A picture never needs a display.
  if (command.paints())
    qputenv("QT_QPA_PLATFORM", "offscreen");
  std::unique_ptr<QCoreApplication> application = command.paints()
                                                      ? std::make_unique<QGuiApplication>(argc, argv)
                                                      : std::make_unique<QCoreApplication>(argc, argv);
  Interrupt interrupt;
  call.stop = interrupt.token();
  int status = command.run(call);
  if (!std::cout.flush())
    throw UserError("The result could not be written. Check the space where the output goes.");
  return status;
}

/// `name` is set to the command as soon as that is known.
static int runProgram(std::span<char *> words, Invocation &call, std::string &name) {
  FlagSet flags(
      "Lowerscope shows what each pass of an MLIR lowering did, and why it failed.\n"
      "Without a command it opens the window.",
      "'lowerscope COMMAND --help' describes a command.\n\n"
      "Exit status: 0 done; 1 the program under study failed (run, execute, unsupported); 2 Lowerscope could "
      "not do the job.");
  std::vector<SubcommandEntry> entries = Registered<SubcommandEntry>::all();
  std::ranges::sort(entries, {}, &SubcommandEntry::place);
  std::map<std::string, std::unique_ptr<Subcommand>> commands;
  for (const SubcommandEntry &entry : entries) {
    Subcommand &command = *(commands[std::string(entry.name)] = entry.make());
    FlagSet own =
        flags.addCommand(std::string(entry.name), std::string(entry.summary), std::string(entry.examples));
    command.addSharedFlags(own, call.source);
    own.addSwitch("--json", call.json, "Print one JSON document");
    command.addFlags(own);
  }
  WindowOptions window;
  std::string shellFileKind;
  addSourceFlags(flags, call.source);
  flags.add("--theme", &window.theme, "TEXT", "Of the window").oneOf({"light", "dark"});
  flags
      .add("--layout", &window.layout, "TEXT",
           "Of the window's graph (default: auto, which is dot for a small one)")
      .oneOf({"auto", "dot", "layered"});
  flags.addSwitch("--watch", window.watch, "In the window, run again when the input or the tool changes");
  flags.add("--tour", &window.tour, "NAME",
            "In the window, walk a guided tour; 'lowerscope tour' lists them");
  flags.add("--print", &shellFileKind, "TEXT", "Print the man page, or the completions for a shell")
      .oneOf({"man", "bash", "zsh"});

  name = words.size() > 1 && commands.contains(words[1]) ? words[1] : "";
  std::optional<std::string> chosen = flags.parse(int(words.size()), words.data(), name);
  if (chosen && !shellFileKind.empty())
    std::cout << shellFile(shellFileKind, flags.help());
  if (!chosen || !shellFileKind.empty())
    return 0;
  name = *chosen;
  // Qt is given none of the flags, since it would take some of them for its own.
  return name.empty() ? openWindow(1, words.data(), call.source, window)
                      : runWithoutWindow(1, words.data(), *commands[name], call);
}

int main(int argc, char **argv) {
  Invocation call;
  std::string command;
  try {
    std::span words(argv, argc);
    if (auto dashes = std::ranges::find(words, std::string_view("--")); dashes != words.end()) {
      call.source.commandWords.emplace(dashes + 1, words.end());
      words = {words.begin(), dashes};
    }
    // Read by hand as well, so that an error in the flags is still reported as JSON.
    call.json = std::ranges::count(words, std::string_view("--json")) > 0;
    return runProgram(words, call, command);
  } catch (const std::exception &error) {
    if (call.json)
      std::cout << errorJson(command, error.what());
    std::cerr << "lowerscope: " << error.what() << '\n';
    return 2;
  }
}
