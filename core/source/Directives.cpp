#include "core/source/Directives.h"

#include "core/ir/Scan.h"
#include "core/source/CommandLine.h"

#include <algorithm>
#include <filesystem>

namespace lowerscope {

static std::string firstSymbol(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = trim(takeLine(text));
    if (size_t at = line.find('@'); at != npos && !line.starts_with("//"))
      return std::string(line.substr(at, skipValueName(line, at) - at));
  }
  return {};
}

std::vector<Chunk> splitIntoChunks(std::string_view text, std::string_view marker) {
  std::vector<Chunk> chunks;
  int line = 1, column = 0;
  for (size_t start = 0, at = 0; start != npos;) {
    at = text.find(marker, at);
    size_t next = at == npos ? npos : at + marker.size();
    // MLIR's test for a near miss passes over these two.
    if (next != npos && (next == text.size() || text[next] == '0')) {
      at = next;
      continue;
    }
    std::string_view piece = text.substr(start, at - start);
    chunks.push_back({.firstLine = line, .text = piece, .title = firstSymbol(piece), .firstColumn = column});
    line += std::ranges::count(piece, '\n');
    column = marker.size() +
             (contains(piece, "\n") ? piece.size() - piece.rfind('\n') - 1 : column + piece.size());
    start = at = next;
  }
  return chunks;
}

void removeEmbeddedPipeline(std::string &text) {
  size_t start = text.rfind("mlir_reproducer:");
  size_t open = start == npos || text.rfind("{-#", start) == npos ? npos : text.find('{', start);
  // The entry stays, empty, so that the commas around it are still right.
  if (size_t close = open == npos ? npos : skipBrackets(text, open); close != npos)
    text.replace(open, close - open, "{}");
}

std::optional<Stage> findEmbeddedPipeline(std::string_view text) {
  // Its flags are not taken: one that loads a plugin would run code that the file names.
  if (std::string_view rest = text; consume(rest, "// configuration:"))
    return Stage{
        .pipeline =
            parseCommand(concat("tool ", replaceAll(takeLine(rest), " @", " ./@"))).stages[0].pipeline};
  size_t start = text.rfind("mlir_reproducer:");
  if (start == npos || text.rfind("{-#", start) == npos)
    return std::nullopt;
  std::optional<Stage> stage;
  std::vector<std::string> flags;
  size_t open = text.find('{', start), close = open == npos ? npos : skipBrackets(text, open);
  for (std::string_view entry :
       splitTopLevel(close == npos ? "" : unwrap(text.substr(open, close - open), '{'))) {
    if (consume(entry, "pipeline:"))
      stage = Stage{.pipeline = unquote(trim(entry))};
    else if (consume(entry, "verify_each:") && trim(entry) == "false")
      flags.emplace_back("--verify-each=false");
  }
  if (stage)
    stage->flags = std::move(flags);
  return stage;
}

} // namespace lowerscope
