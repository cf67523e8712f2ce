#include "passes/docs/TableGen.h"

#include "core/docs/ReferenceJson.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/Process.h"
#include "passes/driver/Programs.h"

#include <mutex>
#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

std::string findTableGen() {
  // The one on PATH comes last, since it is often too old for MLIR's own files.
  const char *chosen = std::getenv("LLVM_TBLGEN");
  for (const char *name : {chosen ? chosen : LOWERSCOPE_TBLGEN, chosen ? chosen : "llvm-tblgen"})
    if (std::string path = findProgram(name); !path.empty())
      return path;
  throw UserError("Reading .td files takes llvm-tblgen, which was not found. Install LLVM's tools, or set "
                  "LLVM_TBLGEN to the one of your own build.");
}

SourceRoots includesFor(const fs::path &file, SourceRoots folders) {
  folders.push_back(file.parent_path());
  std::error_code unreadable;
  for (fs::path above = file.parent_path(); above.has_relative_path(); above = above.parent_path())
    if (above.filename() == "include" || above.filename() == "src")
      folders.push_back(above);
    else if (fs::is_directory(above / "include", unreadable))
      folders.push_back(above / "include");
  folders.push_back(installedMlirIncludes());
  return folders;
}

ProcessResult dumpRecords(const std::string &tableGen, const fs::path &file, const SourceRoots &includes,
                          const std::stop_token &stop) {
  // TableGen refuses a byte-order mark.
  TempFolder folder;
  std::string input = readFile(file, byteOrderMark.size()) == byteOrderMark
                          ? folder.add("marked.td", readText(file))
                          : file.string();
  Command command{.program = tableGen, .arguments = {"--dump-json", input}};
  for (const fs::path &include : includesFor(file, includes))
    command.arguments.push_back("-I=" + include.string());
  constexpr Seconds limit{120};
  ProcessResult result = runToEnd(command, stop, limit);
  result.errors = replaceAll(result.errors, input, file.string());
  return result;
}

} // namespace

fs::path installedMlirIncludes() {
  return LOWERSCOPE_MLIR_INCLUDES;
}

TableGenRecords runTableGen(const TableGenRequest &request, const std::stop_token &stop) {
  std::string tableGen = request.files.empty() ? "" : findTableGen();
  std::vector<TableGenRecords> parts(request.files.size());
  forEachInParallel(parts.size(), [&](size_t i) {
    fs::path file = fs::absolute(request.files[i]);
    ProcessResult result = dumpRecords(tableGen, file, request.includes, stop);
    std::vector<Diagnostic> said = diagnosticsIn(result.errors);
    try {
      if (!result.status.succeeded())
        throw UserError(said.empty() ? "it ends with " + result.status.text()
                                     : std::string(splitLines(said[0].text)[0]));
      nlohmann::json records = nlohmann::json::parse(result.output);
      addRecords(parts[i].reference, records,
                 request.source.empty() ? file.filename().string() : request.source);
      importRecords(records, parts[i].dialects);
    } catch (const std::exception &error) {
      parts[i] = {.problems = {concat("TableGen cannot read '", request.files[i].string(),
                                      "': ", shorten(error.what(), 400))}};
    }
    return true;
  });
  TableGenRecords all;
  for (TableGenRecords &part : parts) {
    all.reference.ops.merge(part.reference.ops);
    all.reference.passes.merge(part.reference.passes);
    for (auto &[name, dialect] : part.dialects) {
      all.dialects[name].entries.merge(dialect.entries);
      all.dialects[name].buffers.merge(dialect.buffers);
      all.dialects[name].unknownEffects.merge(dialect.unknownEffects);
    }
    std::ranges::move(part.problems, std::back_inserter(all.problems));
  }
  return all;
}

std::vector<fs::path> outermostFiles(const SourceRoots &roots,
                                     const std::function<bool(const fs::path &, std::string_view)> &isWanted,
                                     const std::stop_token &stop) {
  std::multimap<std::string, std::pair<std::string, fs::path>> includers; // By the name of the included file.
  std::vector<fs::path> pending;
  forEachSourceFile(roots, {".td"}, stop, [&](const fs::path &file) {
    std::string text = readText(file);
    for (std::string_view line : splitLines(text))
      if (line = trim(line); consume(line, "include \"")) {
        fs::path included = line.substr(0, line.find('"'));
        includers.emplace(included.filename(), std::pair(included.string(), file));
      }
    if (!isWanted || isWanted(file, text))
      pending.push_back(file);
  });
  std::set<fs::path> seen(pending.begin(), pending.end()), outermost;
  while (!pending.empty()) {
    fs::path file = std::move(pending.back());
    pending.pop_back();
    bool isIncluded = false;
    for (auto [at, end] = includers.equal_range(file.filename()); at != end; ++at) {
      const auto &[spelled, includer] = at->second;
      if (includer == file || !(contains(spelled, "/") ? namesSameFile(file.string(), spelled)
                                                       : includer.parent_path() == file.parent_path()))
        continue;
      isIncluded = true;
      if (seen.insert(includer).second)
        pending.push_back(includer);
    }
    if (!isIncluded)
      outermost.insert(file);
  }
  return {outermost.begin(), outermost.end()};
}

} // namespace lowerscope
