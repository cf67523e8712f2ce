#pragma once

#include "core/trace/Diagnostic.h"

#include <deque>
#include <variant>

namespace lowerscope {

/// One `IR Dump Before` or `IR Dump After`.
struct Dump {
  bool isBefore = false;
  bool failed = false;
  std::string pass; ///< The name for pipelines, or the class's name where the header has no other.
  std::string options;
  std::string body;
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
  /// Everything that is not a dump or the pipeline.
  std::string output;

private:
  void readLine(std::string_view line);
  void readOutputLine(std::string_view line);
  void emitPending();

  std::string partialLine;
  std::optional<LogEvent> pending;
  bool dumpHasOp = false;
  bool inResources = false;
};

/// The diagnostics in a finished log.
std::vector<Diagnostic> diagnosticsIn(std::string_view log);

} // namespace lowerscope
