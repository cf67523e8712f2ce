// The one place that matches the words of a compiler's messages. Those words change between versions, so an
// answer from here only chooses what to look at, and the IR then says what is wrong.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lowerscope::wording {

/// How the header of a dump starts, in today's MLIR and in older ones.
inline constexpr std::array<std::string_view, 2> dumpHeaders{"// -----// IR Dump ", "// *** IR Dump "};
/// The position of the first, or npos.
size_t findDumpHeader(std::string_view text);
bool hasDumpBefore(std::string_view output);
bool startsPrintedPipeline(std::string_view line);

/// The verifier's complaints are about an op. The parser's are about text that may not be one at all.
bool isAboutOp(std::string_view message);
/// The name in `'linalg.generic' op ...` or `failed to legalize operation 'tosa.matmul'`, or empty.
std::string_view opNameIn(std::string_view message);
std::optional<int> operandIn(std::string_view message);
/// The function that a linker misses, or empty.
std::string_view undefinedSymbolIn(std::string_view message);
/// Whether an op could not be converted or bufferized.
bool speaksOfLegality(std::string_view message);
bool speaksOfBufferization(std::string_view message);
/// Whether a loop does not bufferize in place.
bool speaksOfLoopBuffers(std::string_view message);
/// Whether a pass that only checks the IR has refused it.
bool speaksOfCheck(std::string_view message);

struct Limit {
  enum Resource { Stack, SharedMemory, Vector } resource = Stack;
  int64_t bytes = 0;
  std::optional<int64_t> needed;
};

/// The limit that such a pass says is exceeded.
std::optional<Limit> limitIn(std::string_view message);

bool speaksOfUnknownDialect(std::string_view message);
/// Whether the tool does not know a dialect, an op, a type or an attribute.
bool speaksOfUnknownName(std::string_view message);

/// Each of these three is empty where the tool did not say so.
std::string_view unknownPassIn(std::string_view output);
std::string_view unknownFlagIn(std::string_view output);
/// The op that a pass must be nested under.
std::string_view requiredAnchorIn(std::string_view output);
/// Whether an op could not be translated out of MLIR.
bool speaksOfTranslation(std::string_view message);
/// Whether a pass was nested under the wrong op.
bool speaksOfNesting(std::string_view output);
/// The line that names the pass which could not be added to the pipeline, or empty.
std::string_view failedAdditionIn(std::string_view output);
/// A line from its last `error: ` on, without that word.
std::string_view afterErrorMark(std::string_view line);

bool startsStackTrace(std::string_view line);
bool reportsCrash(std::string_view output);
bool isAssertionLine(std::string_view line);
/// The output from where a crash is told of, or all of it.
std::string_view fromCrashOn(std::string_view output);
/// The assertion or the fatal error, after the line that led up to it. Empty where there is none.
std::string crashCauseIn(std::string_view output);
/// Whether it only says that a pass has failed, as a pass manager that writes reproducers does.
bool onlyReportsFailure(std::string_view message);
/// The class of the pass that such a message names, or empty.
std::string_view failedPassIn(std::string_view text);
bool reportsFullDisk(std::string_view output);
/// Whether TableGen could not find a file that another includes.
bool speaksOfMissingInclude(std::string_view output);
/// Whether an action log shows that a pass ran, and that a greedy driver did.
bool logsPass(std::string_view actionLog);
bool logsGreedyDriver(std::string_view actionLog);
/// Whether a row of a timing report is not a pass's.
bool isOverheadRow(std::string_view name);

} // namespace lowerscope::wording
