#include "core/trace/DumpLog.h"

#include "core/ir/Aliases.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/trace/Wording.h"

#include <algorithm>

namespace lowerscope {

static bool dropSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

/// Removes `('func.func' operation: @main)` from the end.
static OpHeading takeScope(std::string_view &line) {
  size_t open = line.rfind(" ('"), close = open == npos ? npos : line.find("' operation", open + 3);
  if (close == npos)
    return {};
  size_t at = line.find('@', close);
  OpHeading scope{std::string(line.substr(open + 3, close - open - 3)),
                  at == npos ? "" : std::string(line.substr(at + 1, line.size() - at - 2))};
  line = line.substr(0, open);
  return scope;
}

std::optional<Dump> parseDumpHeader(std::string_view line) {
  if (!consume(line, wording::dumpHeaders[0]) && !consume(line, wording::dumpHeaders[1]))
    return std::nullopt;
  Dump dump;
  dump.isBefore = consume(line, "Before ");
  if (!dump.isBefore && !consume(line, "After "))
    return std::nullopt;
  line = trim(line);
  if (!dropSuffix(line, "//----- //"))
    dropSuffix(line, "***");
  dump.scope = takeScope(line);

  std::string_view title = line, pass;
  if (size_t colon = line.find(": "); colon != npos) { // `Canonicalizer: canonicalize{options}`
    title = line.substr(0, colon);
    pass = line.substr(colon + 2);
    if (size_t brace = pass.find('{'); brace != npos && pass.ends_with('}')) {
      dump.options = trim(pass.substr(brace + 1, pass.size() - brace - 2));
      pass = pass.substr(0, brace);
    }
  } else if (size_t open = line.rfind(" (");
             open != npos && line.ends_with(')')) { // `Canonicalizer (canonicalize)`
    title = line.substr(0, open);
    pass = line.substr(open + 2, line.size() - open - 3);
  }
  dump.isBare = title.size() == line.size();
  dump.failed = dropSuffix(title, " Failed");
  dump.pass = pass.empty() || pass.starts_with("unknown<") ? title : pass;
  return dump;
}

void DumpLogReader::feed(std::string_view bytes) {
  splitLogLines(bytes, partialLine, inResources, [&](std::string_view line) { readLine(takeLine(line)); });
}

void splitLogLines(std::string_view bytes, std::string &partialLine, const bool &inResources,
                   const std::function<void(std::string_view)> &take) {
  for (size_t end; (end = bytes.find('\n')) != npos; bytes.remove_prefix(end + 1)) {
    take(partialLine.empty() ? bytes.substr(0, end) : partialLine.append(bytes.substr(0, end)));
    partialLine.clear();
  }
  if (!inResources || partialLine.size() < 1000)
    partialLine += bytes;
  if (partialLine.size() > limits::stepBytes)
    throw UserError("A line of the log is over 1 GB, which is more than Lowerscope reads. Print it with "
                    "--mlir-elide-elementsattrs-if-larger=1024.");
}

bool DumpLogReader::hasOpenDump() const {
  return pending && std::holds_alternative<Dump>(*pending) && body != Body::Closed;
}

void DumpLogReader::finish() {
  // Without its line break, the last line of a dump is known to be whole only if it is a lone brace.
  bool endsInDump = pending && std::holds_alternative<Dump>(*pending);
  isCutOff = partialLine.starts_with("// -") || (hasOpenDump() && trim(partialLine) != "}");
  if (!partialLine.empty() && (!isCutOff || !endsInDump))
    feed("\n");
  if (hasOpenDump())
    pending.reset();
  emitPending();
}

void DumpLogReader::emitPending() {
  if (const auto *dump = pending ? std::get_if<Dump>(&*pending) : nullptr)
    lastSize = dump->body.size();
  if (pending)
    events.push_back(std::move(*pending));
  pending.reset();
}

bool DumpLogReader::readDumpLine(Dump &dump, std::string_view line) {
  bool isAlias = Aliases::findDefinition(line) != npos;
  if (body == Body::Closed && line.starts_with(' ') && !dump.body.starts_with('#') &&
      dump.body.find('\n') + 1 == dump.body.size())
    body = Body::Open; // The op's heading goes on over several lines.
  if (body == Body::Closed && !isAlias)
    return false;
  if (line.empty())
    return true;
  // Only an op's first and last line, its block labels and its aliases stand at the margin.
  bool atMargin = !isSpace(line[0]) && !isAlias;
  if (atMargin &&
      (body == Body::Open ? !contains("}^", line.substr(0, 1)) : parseDiagnosticLine(line).has_value())) {
    output.append(line).push_back('\n');
    return true;
  }
  if (keepsBodies || dump.body.find('\n') + 1 == dump.body.size())
    dump.body.append(line).push_back('\n');
  if (atMargin)
    body = line.ends_with('{') || line[0] == '^' ? Body::Open : Body::Closed;
  return true;
}

void DumpLogReader::readLine(std::string_view line) {
  // Another program's unfinished line may stand before a header.
  size_t start = line.ends_with("//") || line.ends_with("***") ? wording::findDumpHeader(line) : 0;
  std::optional<Dump> header = start == npos ? std::nullopt : parseDumpHeader(line.substr(start));
  if (header && !(header->isBare && namesPasses) && (!inPrintIr || header->pass == "print-ir")) {
    namesPasses |= !header->isBare;
    inPrintIr = header->isBefore && header->pass == "print-ir";
    if (hasOpenDump()) {
      hasTornDump = true;
      pending.reset();
    }
    // A dump is about as long as the last, and growing by steps would copy it over and over.
    emitPending();
    header->body.reserve(lastSize + lastSize / 8);
    header->outputBefore = output.size();
    pending = std::move(*header);
    body = Body::Empty;
    inResources = false;
    return;
  }
  inPrintIr = inPrintIr && !contains(line, wording::dumpHeaders[0]); // It prints once.
  if (inResources || line.starts_with("{-#")) {
    inResources = !line.starts_with("#-}");
    return;
  }
  if (auto *dump = pending ? std::get_if<Dump>(&*pending) : nullptr) {
    if (readDumpLine(*dump, line))
      return;
    emitPending();
  }
  if (auto *pipeline = pending ? std::get_if<PrintedPipeline>(&*pending) : nullptr) {
    pipeline->text += line;
    if (line.empty() || (!line.starts_with(' ') && line.ends_with(')')))
      emitPending();
  } else if (wording::startsPrintedPipeline(line)) {
    emitPending();
    pending = PrintedPipeline();
  } else {
    readOutputLine(line);
  }
}

void DumpLogReader::readOutputLine(std::string_view line) {
  constexpr size_t mostOutput = 16 << 20, longestLine = 1 << 20;
  if (line.empty())
    return;
  line = line.substr(0, longestLine);
  output.append(line).push_back('\n');
  if (output.size() > mostOutput)
    output.replace(mostOutput / 4, mostOutput / 2, "\n[some output is left out here]\n");
  std::optional<Diagnostic> started = parseDiagnosticLine(line);
  if (started && started->severity != Severity::Note) {
    emitPending();
    pending = std::move(*started);
  } else if (line.starts_with("PLEASE submit") || line.starts_with("Please report") ||
             wording::startsStackTrace(line)) {
    emitPending();
  } else if (pending && std::get<Diagnostic>(*pending).text.size() < mostOutput) {
    std::get<Diagnostic>(*pending).text.append(line).push_back('\n');
  }
}

std::vector<Diagnostic> diagnosticsIn(std::string_view log) {
  DumpLogReader reader;
  reader.feed(log);
  reader.finish();
  std::vector<Diagnostic> diagnostics;
  for (LogEvent &event : reader.events)
    if (auto *diagnostic = std::get_if<Diagnostic>(&event))
      diagnostics.push_back(std::move(*diagnostic));
  return diagnostics;
}

} // namespace lowerscope
