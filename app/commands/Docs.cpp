// `lowerscope docs` prints what is written about an op or a pass.
#include "app/cli/Subcommand.h"
#include "core/report/DocsReport.h"
#include "passes/docs/LoadDocs.h"

namespace lowerscope {
namespace {

class DocsCommand : public Subcommand {
  void addSharedFlags(const FlagSet &flags, SourceOptions &source) override { addToolFlags(flags, source); }

  void addFlags(const FlagSet &flags) override {
    flags.add("NAME", &name, "", "An op with its dialect, or a pass").required();
  }

  int run(const Invocation &call) override {
    DocIndex book = loadDocIndex({call.source.tool.empty() ? std::string(embeddedTool) : call.source.tool},
                                 call.source.roots(), call.stop, name);
    std::optional<Doc> op = book.op(name), doc = op ? op : book.pass(name);
    if (!doc)
      throw UserError(
          concat("There are no docs of '", name, "'. ",
                 !book.problems.empty()
                     ? book.problems[0] + ". Add a --source-root for each folder that it includes from."
                     : "For a pass of another compiler add --tool, and for its ops --source-root with the "
                       "folder of its .td files."));
    std::cout << (call.json ? docJson(*doc, op.has_value()) : docText(*doc));
    return 0;
  }

  std::string name;
};

const Registered<SubcommandEntry>
    command({.name = "docs",
             .place = 150,
             .summary = "Describe an op or a pass",
             .examples = "  lowerscope docs linalg.generic\n"
                         "  lowerscope docs torch.aten.mm --source-root torch-mlir/include",
             .make = makeSubcommand<DocsCommand>});

} // namespace
} // namespace lowerscope
