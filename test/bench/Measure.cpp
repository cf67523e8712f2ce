// The measurements of scripts/bench that need to see inside the program. Each prints `name value` lines.

#include "app/cli/Subcommand.h"
#include "app/window/MainWindow.h"
#include "core/ir/Reader.h"
#include "core/support/Files.h"
#include "views/graph/GraphPanel.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>
#include <iostream>
#include <sstream>
#include <sys/resource.h>

using namespace lowerscope;

namespace {

double millisecondsOf(const std::function<void()> &work) {
  QElapsedTimer timer;
  timer.start();
  work();
  return double(timer.nsecsElapsed()) / 1e6;
}

void printSpread(const std::string &name, std::vector<double> times) {
  std::ranges::sort(times);
  std::cout << name << "-median " << times[times.size() / 2] << '\n'
            << name << "-worst " << times.back() << '\n';
}

/// Without the compiler's processes.
void printOwnCost() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto seconds = [](timeval time) { return double(time.tv_sec) + (double(time.tv_usec) / 1e6); };
  std::cout << "own-seconds " << seconds(usage.ru_utime) + seconds(usage.ru_stime) << "\nown-megabytes "
            << usage.ru_maxrss / 1024 << '\n';
}

void waitFor(const std::function<bool()> &condition) {
  QTimer wake;
  wake.start(1);
  while (!condition())
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void browse(MainWindow &window, GraphPanel &graph) {
  Session &session = window.session();
  auto isIdle = [&] { return std::ranges::none_of(window.findChildren<JobLane *>(), &JobLane::isBusy); };
  QElapsedTimer sinceBeat;
  QTimer heart;
  qint64 longestStall = 0;
  QObject::connect(&heart, &QTimer::timeout,
                   [&] { longestStall = std::max(longestStall, sinceBeat.restart()); });
  sinceBeat.start();
  heart.start(1);
  waitFor([&] { return session.findings.report() && isIdle(); });

  std::vector<double> stepTimes, frameTimes;
  int largest = 0;
  for (const Step &step : session.run.trace()->steps) {
    if ((step.number > 0 && !step.changed) || step.parent != none || step.number == session.navigation.step())
      continue;
    largest = step.counts.total > session.run.trace()->steps[largest].counts.total ? step.number : largest;
    stepTimes.push_back(millisecondsOf([&] {
      session.navigation.goToStep(step.number);
      waitFor([&] { return graph.shownStep() == step.number; });
      QApplication::processEvents();
    }));
    waitFor(isIdle);
  }
  session.navigation.goToStep(largest);
  waitFor(isIdle);
  heart.stop();

  GraphCanvas &canvas = graph.canvas();
  constexpr int frames = 120;
  canvas.fit();
  for (double factor = std::pow(1 / canvas.zoom(), 1.0 / frames); frameTimes.size() < frames;)
    frameTimes.push_back(millisecondsOf([&] {
      canvas.zoomBy(factor);
      canvas.pin(int(canvas.slice()->nodes.size() / 4) + int(frameTimes.size()),
                 QRectF(canvas.rect()).center());
      canvas.repaint();
    }));
  printSpread("step", stepTimes);
  printSpread("frame", frameTimes);
  std::cout << "stall " << longestStall << '\n';
  printOwnCost();
}

int measure(const std::string &what, SourceOptions options) {
  if (what == "read") {
    IrTextPtr text = verbatim(readFile(options.sources[0]));
    readIr(
        verbatim("module {\n}\n")); // It loads the dialect files. MLIR's timer leaves its own start out too.
    std::cout << "read " << millisecondsOf([&] { readIr(text); }) << '\n';
  } else if (what == "run") {

    std::streambuf *terminal = std::cout.rdbuf();
    std::ostringstream report;
    std::cout.rdbuf(report.rdbuf());
    Registered<SubcommandEntry>::find("run")->make()->run({.source = options});
    std::cout.rdbuf(terminal);
    printOwnCost();
  } else {
    MainWindow::chooseTheme("light");
    MainWindow window;
    window.start(options);
    GraphPanel &graph = *window.findChild<GraphPanel *>();
    waitFor([&] { return graph.shownStep() != none; });
    QApplication::processEvents();
    if (what == "launch")
      std::_Exit(0); // Closing the window is no part of launching it.
    browse(window, graph);
  }
  return 0;
}

} // namespace

int main(int argc, char **argv) try {
  std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || words.size() > 4) {
    std::cerr << "usage: lowerscope-measure read|run|launch|browse SOURCE [PRESET | TOOL PIPELINE]\n";
    return 2;
  }
  QApplication application(argc, argv);
  return measure(words[0],
                 words.size() < 4
                     ? SourceOptions{.sources = {words[1]}, .preset = words.size() == 3 ? words[2] : ""}
                     : SourceOptions{.sources = {words[1]}, .tool = words[2], .pipeline = words[3]});
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
