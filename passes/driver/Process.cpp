#include "passes/driver/Process.h"

#include "core/support/Blocking.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QProcess>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace lowerscope {

namespace {
struct Groups {
  std::mutex mutex;
  std::multiset<int> ids;
};
Groups &liveGroups() {
  static auto &all = *new Groups;
  return all;
}
} // namespace

std::string ExitStatus::text() const {
  const char *name = signal == 0 ? nullptr : sigabbrev_np(signal);
  return name ? concat("SIG", name) : signal != 0 ? concat("signal ", signal) : concat("exit status ", code);
}

Process::Process(const Command &command, const std::string &outputFile, const std::string &errorFile)
    : process(std::make_unique<QProcess>()) {
  mayBlock("run a tool");
  QStringList arguments;
  for (const std::string &argument : command.arguments)
    arguments << QString::fromStdString(argument);
  process->setWorkingDirectory(QString::fromStdString(command.folder));
  if (!command.environment.empty()) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const std::string &entry : command.environment) {
      QString text = QString::fromStdString(entry), name = text.section('=', 0, 0);
      text.contains('=') ? variables.insert(name, text.section('=', 1)) : variables.remove(name);
    }
    process->setProcessEnvironment(variables);
  }
  if (command.readsInput)
    process->setInputChannelMode(QProcess::ForwardedInputChannel);
  else
    process->setStandardInputFile(QProcess::nullDevice());
  process->setStandardOutputFile(QString::fromStdString(outputFile));
  if (errorFile == outputFile)
    process->setProcessChannelMode(QProcess::MergedChannels);
  else
    process->setStandardErrorFile(QString::fromStdString(errorFile));
  process->setChildProcessModifier([yields = command.yields] {
    if (yields)
      setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 4);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A crash is run several times, and its core files would land in the user's folder.
    rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
  });
  process->start(QString::fromStdString(command.program), arguments);
  if (!process->waitForStarted(-1))
    throw UserError(
        concat("Cannot start '", command.program, "': ", process->errorString().toStdString(), '.'));
  group = process->processId();
  std::scoped_lock lock(liveGroups().mutex);
  liveGroups().ids.insert(group);
}

void Process::killAll() {
  std::scoped_lock lock(liveGroups().mutex);
  for (int id : liveGroups().ids)
    if (id > 0)
      kill(-id, SIGKILL);
}

Process::~Process() {
  // Also after the child has ended: a launcher may have left the real tool behind.
  if (group > 0)
    kill(-group, SIGKILL);
  process->waitForFinished(-1);
  std::scoped_lock lock(liveGroups().mutex);
  liveGroups().ids.extract(group);
}

bool Process::wait(std::chrono::milliseconds patience) {
  return process->state() == QProcess::NotRunning || process->waitForFinished(patience.count());
}

void Process::terminate() {
  process->terminate();
  process->waitForFinished();
}

ExitStatus Process::status() const {
  int code = process->exitCode();
  if (process->exitStatus() == QProcess::CrashExit)
    return {.signal = code};
  // A launcher passes its child's signal on: in Python as 256 minus it, in a shell as 128 plus it.
  for (int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGKILL})
    if (code == 256 - signal || code == 128 + signal)
      return {.signal = signal};
  return {.code = code};
}

ProcessResult runToEnd(const Command &command, const std::stop_token &stop, std::optional<Seconds> limit) {
  throwIfStopped(stop);
  TempFolder folder;
  ProcessResult result;
  {
    Process process(command, folder.path() / "out", folder.path() / "err");
    auto start = std::chrono::steady_clock::now();
    while (!result.timedOut && !process.wait(20ms)) {
      throwIfStopped(stop);
      result.timedOut = limit && std::chrono::steady_clock::now() - start > *limit;
    }
    result.status = result.timedOut ? ExitStatus{.signal = SIGKILL} : process.status();
  }
  folder.requireSpace();
  result.output = readFile(folder.path() / "out");
  result.errors = readFile(folder.path() / "err");
  return result;
}

ProcessResult runForResult(Command command, const std::stop_token &stop, std::optional<Seconds> limit) {
  TempFolder folder;
  std::string file = folder.add("result", "");
  command.arguments.insert(command.arguments.end(), {"-o", file});
  ProcessResult result = runToEnd(command, stop, limit);
  // A tool that fails removes its output.
  result.chatter = std::exchange(result.output, std::filesystem::exists(file) ? readFile(file) : "");
  return result;
}

} // namespace lowerscope
