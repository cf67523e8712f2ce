#include "passes/driver/Process.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QProcess>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace lowerscope {

std::string ExitStatus::text() const {
  const char *name = signal == 0 ? nullptr : sigabbrev_np(signal);
  return name ? concat("SIG", name) : signal != 0 ? concat("signal ", signal) : concat("exit status ", code);
}

Process::Process(const Command &command, const std::string &outputFile, const std::string &errorFile)
    : process(std::make_unique<QProcess>()) {
  QStringList arguments;
  for (const std::string &argument : command.arguments)
    arguments << QString::fromStdString(argument);
  process->setWorkingDirectory(QString::fromStdString(command.folder));
  process->setStandardInputFile(QProcess::nullDevice());
  process->setStandardOutputFile(QString::fromStdString(outputFile));
  process->setStandardErrorFile(QString::fromStdString(errorFile));
  process->setChildProcessModifier([] {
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
}

Process::~Process() {
  // Also after the child has ended: a launcher may have left the real tool behind.
  if (group > 0)
    kill(-group, SIGKILL);
  process->waitForFinished(-1);
}

bool Process::wait(std::chrono::milliseconds patience) {
  return process->state() == QProcess::NotRunning || process->waitForFinished(patience.count());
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
  result.output = readFile(folder.path() / "out");
  result.errors = readFile(folder.path() / "err");
  return result;
}

} // namespace lowerscope
