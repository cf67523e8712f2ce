#include "core/source/Directives.h"

#include "core/ir/Scan.h"
#include "core/source/CommandLine.h"
#include "core/support/Shell.h"

#include <algorithm>
#include <filesystem>

namespace lowerscope {

static std::string substitute(std::string_view command, const std::string &path) {
  std::string folder = std::filesystem::path(path).parent_path(), out;
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    char c = command[at], next = at + 1 < command.size() ? command[at + 1] : '\0';
    if ((c == '\'' || c == '"') && (quote == 0 || quote == c))
      quote = quote == 0 ? c : 0;
    bool isPath = c == '%' && (next == 's' || next == 'S' || next == 'p') &&
                  (at + 2 >= command.size() || !isLetter(command[at + 2]));
    if (!isPath) {
      out += c;
      at += c == '%' && next == '%';
      continue;
    }
    // Outside any quotes that are open, so that no path can end them.
    std::string reopen(quote == 0 ? 0 : 1, quote);
    out += concat(reopen, shellQuote(command[++at] == 's' ? path : folder.empty() ? "." : folder), reopen);
  }
  return out;
}

std::vector<RunLine> findRunLines(std::string_view text, const std::string &path) {
  std::vector<RunLine> found;
  bool continues = false;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trim(takeLine(text));
    if (!consume(line, "//"))
      continue;
    line = trim(line);
    if (!consume(line, "RUN:"))
      continue;
    if (!continues)
      found.push_back({number});
    continues = line.ends_with('\\');
    found.back().command +=
        concat(found.back().command.empty() ? "" : " ", trim(line.substr(0, line.size() - continues)));
  }
  for (RunLine &run : found)
    run.command = substitute(run.command, path);
  return found;
}

std::vector<Chunk> splitIntoChunks(std::string_view text, std::string_view marker) {
  std::vector<Chunk> chunks{{1, text.substr(0, 0)}};
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trim(takeLine(text));
    if (line == marker) {
      chunks.push_back({number + 1, text.substr(0, 0)});
      continue;
    }
    Chunk &chunk = chunks.back();
    chunk.text = std::string_view(chunk.text.begin(), text.begin());
    if (size_t at = line.find('@'); chunk.title.empty() && at != npos && !line.starts_with("//"))
      chunk.title = line.substr(at, skipValueName(line, at) - at);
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
    return Stage{.pipeline = parseCommand(concat("tool ", takeLine(rest))).stages[0].pipeline};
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
