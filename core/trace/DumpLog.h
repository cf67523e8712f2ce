// Splits a tool's stderr into dumps, diagnostics and all else, as it arrives.
#pragma once

#include "core/trace/Diagnostic.h"
#include "core/trace/Outline.h"

#include <deque>
#include <functional>
#include <variant>

namespace lowerscope {

/// One `IR Dump Before` or `IR Dump After`.
struct Dump {
  bool isBefore = false;
  bool failed = false;
  std::string pass; ///< The name for pipelines, or the class's name where the header has no other.
  std::string options;
  OpHeading scope; ///< The op that the pass ran on, where the body is the whole module around it.
  std::string body;
  size_t outputBefore = 0;   ///< How much else the log had printed by then.
  bool followsCrash = false; ///< Of the process that made the dump before.
  bool isBare =
      false; ///< The header has only a title: it is MLIR 14's, or a label that `print-ir` was given.
};

/// What `--dump-pass-pipeline` printed.
struct PrintedPipeline {
  std::string text;
};

using LogEvent = std::variant<Dump, Diagnostic, PrintedPipeline>;

/// Reads a dump's first line, in the forms of MLIR 14 to 24.
std::optional<Dump> parseDumpHeader(std::string_view line);

/// Splits a compiler's stderr into dumps and diagnostics, as it arrives.
class DumpLogReader {
public:
  void feed(std::string_view bytes);
  /// The log has ended. A dump that was cut off is dropped.
  void finish();

  /// Complete events, oldest first. The caller removes them.
  std::deque<LogEvent> events;
  /// Everything that is not a dump or the pipeline. Of a flood, the start and the end.
  std::string output;
  bool isCutOff = false;
  /// Another dump started in the middle of one, which was dropped.
  bool hasTornDump = false;
  /// A header has named its pass as MLIR 15 and later do. From then on a bare one is only output.
  bool namesPasses = false;
  /// False gives only the first lines of each dump, for a caller that goes by the headers.
  bool keepsBodies = true;

private:
  void readLine(std::string_view line);
  /// False if the line is not part of the dump.
  bool readDumpLine(Dump &dump, std::string_view line);
  void readOutputLine(std::string_view line);
  bool hasOpenDump() const;
  void emitPending();

  std::string partialLine;
  std::optional<LogEvent> pending;
  enum class Body { Empty, Open, Closed } body = Body::Empty;
  bool inResources = false;
  size_t lastSize = 0;    ///< Of the last dump.
  bool inPrintIr = false; ///< That pass is running, and its label may look like any header.
};

/// The diagnostics in a finished log.
std::vector<Diagnostic> diagnosticsIn(std::string_view log);

/// Hands over each whole line of a log that arrives in pieces, and keeps the rest in `partialLine`. A
/// resource is one line of up to gigabytes, so only its start is kept while `inResources` holds. Throws
/// UserError.
void splitLogLines(std::string_view bytes, std::string &partialLine, const bool &inResources,
                   const std::function<void(std::string_view)> &take);

} // namespace lowerscope
