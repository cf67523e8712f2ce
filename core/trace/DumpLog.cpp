#include "core/trace/DumpLog.h"

#include "core/ir/Aliases.h"
#include "core/support/Text.h"

namespace lowerscope {

static bool dropSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

std::optional<Dump> parseDumpHeader(std::string_view line) {
  if (!consume(line, "// -----// IR Dump ") && !consume(line, "// *** IR Dump "))
    return std::nullopt;
  Dump dump;
  dump.isBefore = consume(line, "Before ");
  if (!dump.isBefore && !consume(line, "After "))
    return std::nullopt;
  line = trim(line);
  if (!dropSuffix(line, "//----- //"))
    dropSuffix(line, "***");
  if (size_t scope = line.rfind(" ('"); scope != npos && contains(line.substr(scope), "' operation"))
    line = line.substr(0, scope);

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
  dump.failed = dropSuffix(title, " Failed");
  dump.pass = pass.empty() || pass.starts_with("unknown<") ? title : pass;
  return dump;
}

void DumpLogReader::feed(std::string_view bytes) {
  for (size_t end; (end = bytes.find('\n')) != npos; bytes.remove_prefix(end + 1)) {
    std::string_view line = bytes.substr(0, end);
    if (!partialLine.empty())
      line = partialLine.append(line);
    readLine(takeLine(line));
    partialLine.clear();
  }
  partialLine += bytes;
}

void DumpLogReader::finish() {
  if (!partialLine.empty())
    feed("\n");
  if (pending && std::holds_alternative<Dump>(*pending))
    pending.reset();
  emitPending();
}

void DumpLogReader::emitPending() {
  if (pending)
    events.push_back(std::move(*pending));
  pending.reset();
}

void DumpLogReader::readLine(std::string_view line) {
  if (std::optional<Dump> header = parseDumpHeader(line)) {
    emitPending();
    pending = std::move(*header);
    dumpHasOp = inResources = false;
  } else if (inResources || line.starts_with("{-#")) {
    inResources = !line.starts_with("#-}");
  } else if (auto *dump = pending ? std::get_if<Dump>(&*pending) : nullptr) {
    // Printed ops hold no blank line, and one follows every dump.
    if (line.empty() && dumpHasOp)
      return emitPending();
    dumpHasOp |= !line.empty() && Aliases::findDefinition(line) == npos;
    dump->body.append(line).push_back('\n');
  } else if (auto *pipeline = pending ? std::get_if<PrintedPipeline>(&*pending) : nullptr) {
    pipeline->text += line;
    if (line.empty() || (!line.starts_with(' ') && line.ends_with(')')))
      emitPending();
  } else if (line.starts_with("Pass Manager with ")) {
    emitPending();
    pending = PrintedPipeline();
  } else {
    readOutputLine(line);
  }
}

void DumpLogReader::readOutputLine(std::string_view line) {
  if (!line.empty())
    output.append(line).push_back('\n');
  std::optional<Diagnostic> started = parseDiagnosticLine(line);
  if (started && started->severity != Severity::Note) {
    emitPending();
    pending = std::move(*started);
  } else if (line.starts_with("PLEASE submit") || line.starts_with("Please report") ||
             line.starts_with("Stack dump")) {
    emitPending();
  } else if (pending && !line.empty()) {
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
