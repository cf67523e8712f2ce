// Starts child processes, never through a shell. No child outlives the object that started it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

class QProcess;

namespace lowerscope {

using Seconds = std::chrono::duration<double>;

struct Command {
  std::string program;
  std::vector<std::string> arguments;
  std::string folder;                   ///< To run in. Empty for ours.
  std::vector<std::string> environment; ///< As in a Stage.
  bool readsInput = false;              ///< It gets our standard input.
  bool yields = false;                  ///< Where cores are short, to another process that has more to do.
};

struct ExitStatus {
  int code = 0;
  int signal = 0; ///< Not 0 if a signal ended it.

  bool succeeded() const { return code == 0 && signal == 0; }
  /// "SIGSEGV" or "exit status 1".
  std::string text() const;
};

/// A child in a process group of its own, never started through a shell. Its output goes to files,
/// since compilers write stderr a few bytes at a time and a pipe would wake us for each. It belongs
/// to the thread that made it, and its whole group ends with it.
class Process {
public:
  /// The two files may be one. Throws UserError if it cannot start.
  Process(const Command &command, const std::string &outputFile, const std::string &errorFile);
  ~Process();
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;

  /// Waits at most this long, and says whether it has ended.
  bool wait(std::chrono::milliseconds patience);
  /// Sends SIGTERM, and waits for it to end.
  void terminate();
  /// Once it has ended.
  ExitStatus status() const;

  /// Ends all that there are, for a program that ends without its destructors.
  static void killAll();

private:
  std::unique_ptr<QProcess> process;
  int group = 0;
};

struct ProcessResult {
  ExitStatus status;
  bool timedOut = false;
  std::string output, errors;
  std::string chatter; ///< What went to stdout beside the result, where the two were kept apart.
};

/// Throws Cancelled when stopped.
ProcessResult runToEnd(const Command &command, const std::stop_token &stop,
                       std::optional<Seconds> limit = {});

/// The same for an MLIR tool, with its result alone as the output: passes may print to stdout too.
ProcessResult runForResult(Command command, const std::stop_token &stop, std::optional<Seconds> limit = {});

} // namespace lowerscope
