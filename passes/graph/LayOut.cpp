#include "passes/graph/LayOut.h"

#include "core/graph/DotLayout.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Memo.h"
#include "passes/driver/Process.h"
#include "passes/driver/Programs.h"

namespace lowerscope {
namespace {

/// It is a child process, since the library cannot be stopped.
class DotEngine : public LayoutEngine {
public:
  explicit DotEngine(Seconds patience) : patience(patience) {}

  void place(GraphSlice &slice, const std::stop_token &stop) const override {
    std::string program = findProgram("dot"), graph = dotOfGeometry(slice);
    if (program.empty())
      throw UserError("Graphviz's dot is not on PATH.");
    // Most steps leave most boxes as they were, and a graph that was too slow would be so again.
    static Memo<std::tuple<std::string, std::string, Seconds>, ProcessResult> known(
        8 << 20, [](const ProcessResult &result) { return result.output.size() + (32 << 10); });
    std::shared_ptr<const ProcessResult> result = known.get({program, graph, patience}, [&] {
      TempFolder folder;
      return std::make_shared<const ProcessResult>(runToEnd(
          {.program = program, .arguments = {"-Tjson0", folder.add("graph.dot", graph)}}, stop, patience));
    });
    if (result->timedOut)
      throw UserError("Graphviz's dot took too long on this graph.");
    if (!result->status.succeeded())
      throw UserError(concat("Graphviz's dot ended with ", result->status.text(), " on this graph."));
    readDotPlaces(result->output, slice);
  }

private:
  Seconds patience;
};

} // namespace

LayoutChoice layoutNamed(std::string_view name) {
  const auto *found = std::ranges::find(layoutNames, name);
  return found == layoutNames.end() ? LayoutChoice::Auto : LayoutChoice(found - layoutNames.begin());
}

std::string layOut(GraphSlice &slice, LayoutChoice choice, const std::stop_token &stop) {
  constexpr Seconds briefly{1.5}, whenAsked{20};
  std::string reason;
  if (!slice.nodes.empty() && (choice == LayoutChoice::Dot ||
                               (choice == LayoutChoice::Auto && slice.nodes.size() <= mostNodesForDot)))
    try {
      DotEngine(choice == LayoutChoice::Dot ? whenAsked : briefly).place(slice, stop);
      slice.engine = layoutNames[size_t(LayoutChoice::Dot)];
      return {};
    } catch (const UserError &error) {
      reason = concat(error.what(), " The layered layout is used.");
    }
  LayeredEngine().place(slice, stop);
  slice.engine = layoutNames[size_t(LayoutChoice::Layered)];
  return reason;
}

} // namespace lowerscope
