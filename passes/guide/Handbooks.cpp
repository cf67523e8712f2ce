#include "passes/guide/Handbooks.h"

#include "core/docs/ReferenceJson.h"
#include "core/docs/TableGenText.h"
#include "core/support/Memo.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

Handbook handbookFor(const std::vector<std::string> &tools, const SourceRoots &roots,
                     const std::stop_token &stop) {
  static const ReferencePtr upstream =
      std::make_shared<const Reference>(readReference(readFile(bundledFile("reference.json"))));
  static Memo<SourceRoots, Reference> read(2, [](const Reference &) { return 1; });
  Handbook book{
      read.get(roots, [&] { return std::make_shared<const Reference>(readTableGenFiles(roots, stop)); }),
      upstream};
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
