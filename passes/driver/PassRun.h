// Runs one pipeline, and delivers its dumps and diagnostics in the order in which they happened.
#pragma once

#include "core/source/PrintOptions.h"
#include "core/support/Files.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/DumpTree.h"
#include "passes/driver/Tool.h"

#include <fstream>

namespace lowerscope {

/// The file that a stage reads.
struct StageInput {
  std::string path;
  std::string lightPath; ///< The same lines without their weights, where there are many.
  /// The same with a location of its own for each op, where no replay will tell the ops apart.
  std::string locatedPath;
  bool isHeavy = false;
  /// Printing a model's call stacks to stderr takes ten times as long as all the rest.
  bool locationsAreShort = true;

  /// For printing it, and any step made from it.
  PrintOptions printing() const {
    return {.localScope = true, .oneThread = true, .elidesConstants = isHeavy};
  }
};

/// One run of a pipeline, as a stream of dumps and diagnostics in the order in which they happened.
///
/// Where the tool can, that is two processes side by side. A journal prints a heading before and
/// after each pass, which gives order, nesting and the pass that is running. The other prints the IR,
/// into a dump tree or, many times more slowly, to stderr. Older tools print it all to stderr at once.
class PassRun {
public:
  /// From the fastest to the surest. A tool that lacks one gets the next.
  enum class Channel {
    LightTree, ///< The journal reads the input without its weights, which seldom decide what runs.
    Tree,
    TwoLogs, ///< Their stderr is buffered by a preloaded library.
    OneLog,
  };
  /// The passes whose dump before them is printed whole. That of any other has only its first line.
  struct Starts {
    bool ofAll = false;
    std::vector<std::string> passes;
  };
  PassRun(const Tool &tool, const StageInput &input, const Stage &stage, Channel channel, Starts starts);

  bool printsStartOf(std::string_view pass) const;

  enum class State {
    Running,
    Ended,
    LostDump, ///< The tree dropped a dump, or the two processes differed. Try the next channel.
  };
  /// Waits briefly, and appends the events that have become complete.
  State poll(std::vector<LogEvent> &events);

  /// These hold what there is so far, and all once it has ended.
  ExitStatus status() const { return printer->process.status(); }
  std::string output() const;
  /// What the tool printed as its result. Nothing for a compiler, whose result is no IR.
  std::optional<std::string> result() const;
  /// Throws DiskFull if less than this is left where the tool writes.
  void requireSpace(size_t bytes) const { folder.requireSpace(bytes); }
  /// With their notes in full, which those of the journal lack.
  const std::vector<Diagnostic> &fullDiagnostics() const { return printedDiagnostics; }

private:
  /// A process and the reader of its stderr.
  struct Logged {
    Logged(const Command &command, const std::filesystem::path &log);
    void catchUp();

    Process process;
    std::ifstream file;
    DumpLogReader reader;
    bool hasEnded = false;
  };

  DumpTree::Taken takeBody(const Dump &heading);

  Starts starts;
  bool printsResult, sawDump = false;
  TempFolder folder;
  std::optional<DumpTree> tree;
  std::unique_ptr<Logged> journal, printer;
  std::deque<Dump> printedDumps;
  std::vector<Diagnostic> printedDiagnostics;
};

} // namespace lowerscope
