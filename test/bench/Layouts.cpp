// Prints how well each layout engine's pictures read, on every step that changed something.
#include "core/graph/Focus.h"
#include "passes/graph/LayOut.h"
#include "test/support/Accuracy.h"
#include "test/support/Compilers.h"
#include "test/support/Readability.h"

#include <QCoreApplication>
#include <iomanip>
#include <iostream>

using namespace lowerscope;

/// Every `stride`th part of a large graph is measured. With 0, only graphs that are small enough for dot.
static void measure(std::string_view name, const std::vector<Recipe> &recipes, int stride) {
  std::map<std::string, Readability> byEngine;
  for (const Recipe &recipe : recipes) {
    Analysis run = recordRecipe(recipe);
    std::map<std::string, GraphSlice> last;
    for (const Step &step : run.trace().steps) {
      if (step.number > 0 && (!step.changed || step.parent != none))
        continue;
      StepDiffPtr diff = run.diff(step.number, {});
      Graph graph = buildGraph(*diff, groupedByModel({.function = chooseFunction(*diff, {})}, run));
      std::vector<Span> parts;
      for (int at = 0; Span part : stride > 0 ? cutIntoSlices(graph) : std::vector<Span>())
        if (at++ % stride == 0)
          parts.push_back(part);
      if (stride == 0 && !graph.nodes.empty() && graph.nodes.size() <= mostNodesForDot)
        parts.push_back({0, int(graph.nodes.size())});
      if (parts.empty())
        last.clear();
      for (Span part : parts)
        for (const char *engine : {"dot", "layered"}) {
          GraphSlice slice = sliceOf(graph, part);
          if (std::string refusal = layOut(slice, layoutNamed(engine), {}); !refusal.empty())
            std::cout << recipe.input << ", step " << step.number << ": " << refusal << '\n';
          byEngine[engine].add(slice);
          std::vector<std::pair<int, int>> same;
          for (int id = 0;
               const GraphNode &node : stride == 0 ? last[engine].nodes : std::vector<GraphNode>()) {
            bool stays = node.kind == NodeKind::Op && node.mark != NodeMark::Removed;
            if (int heir = stays ? graph.nodeOf({diff->from, node.op.op}) : none; heir != none)
              same.emplace_back(id, heir);
            ++id;
          }
          byEngine[engine].addStep(last[engine], slice, same);
          last[engine] = std::move(slice);
        }
    }
  }
  for (const auto &[engine, all] : byEngine)
    std::cout << std::fixed << std::setprecision(1) << name << ", " << engine << ": " << all.pictures
              << " pictures, " << 100.0 * all.crossings / all.edges << " crossings in 100 edges, edges "
              << all.edgeLength / all.edges << " long, " << 100 * all.filledShares / all.pictures
              << "% filled; of " << all.titles << " titles " << all.titlesCrossed << " crossed and "
              << all.titlesCut << " cut; of " << all.pairsBeside << " pairs side by side " << all.pairsSwapped
              << " swapped by a step\n";
}

int main(int argc, char **argv) try {
  QCoreApplication application(argc, argv);
  std::vector<Recipe> cases;
  for (const std::string &name :
       casesOfKind({"ok", "verifier", "legalize", "leftover", "shape", "miscompile", "runtime"}))
    cases.push_back(loadCase(name).recipe());
  measure("The cases", cases, 0);
  measure("Parts of GPT-2", {gpt2Recipe()}, 5);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
