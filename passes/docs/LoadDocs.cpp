#include "passes/docs/LoadDocs.h"

#include "core/docs/ReferenceJson.h"

#include "core/support/Memo.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/docs/TableGen.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

/// An unchanged copy of one of MLIR's own files has nothing to add to the installed docs.
static bool isInstalled(const std::filesystem::path &file, std::string_view text) {
  std::string path = file.string();
  size_t include = path.rfind("/include/mlir/");
  std::filesystem::path twin =
      include == npos ? "" : installedMlirIncludes() / path.substr(path.find("mlir/", include));
  std::error_code missing;
  return std::filesystem::is_regular_file(twin, missing) && readText(twin) == text;
}

static TableGenRecords readSources(const SourceRoots &roots, const std::string &only,
                                   const std::stop_token &stop) {
  std::string word = only.substr(only.rfind('.') + 1) + '"';
  auto isWanted = [&](const std::filesystem::path &file, std::string_view text) {
    return containsAny(text, {"Op<", "Pass<"}) && contains(text, word) && !isInstalled(file, text);
  };
  return runTableGen({.files = outermostFiles(roots, isWanted, stop), .includes = roots}, stop);
}

DocIndex loadDocIndex(const std::vector<std::string> &tools, const SourceRoots &roots,
                      const std::stop_token &stop, const std::string &only) {
  static const ReferencePtr upstream =
      std::make_shared<const Reference>(readReference(readFile(bundledFile("reference.json"))));
  static Memo<std::pair<SourceRoots, std::string>, TableGenRecords> read(
      2, [](const TableGenRecords &) { return 1; });
  std::shared_ptr<const TableGenRecords> own = read.get(
      {roots, only}, [&] { return std::make_shared<const TableGenRecords>(readSources(roots, only, stop)); });
  DocIndex book{
      .sources = ReferencePtr(own, &own->reference), .upstream = upstream, .problems = own->problems};
  for (const std::string &tool : tools)
    book.toolPasses.merge(Docs(probeTool(tool, stop)->docs));
  return book;
}

std::vector<std::string> toolsToAsk(const Trace &trace) {
  std::vector<std::string> tools;
  if (trace.isTrusted && !trace.toolVersions.empty())
    for (const Stage &stage : trace.recipe.stages)
      if (!stage.tool.empty() && !findProgram(stage.tool).empty())
        tools.push_back(stage.tool);
  return tools;
}

} // namespace lowerscope
