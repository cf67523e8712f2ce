// FIR and HLFIR are known from their dialect files alone.
#include "core/examine/Examine.h"
#include "core/graph/Graph.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

Analysis lowerFortran(const std::string &pipeline) {
  ProcessResult emitted =
      runToEnd({.program = findProgram("flang-22"),
                .arguments = {"-fc1", "-emit-hlfir", testFile("inputs/spread.f90"), "-o", "-"}},
               {});
  return recordFile(fileWith(emitted.output), "fir-opt-22", pipeline);
}

TEST(Fir, HasLoopsTerminatorsAndEdgesThroughMemory) {
  Analysis run = lowerFortran("cse");
  StepDiffPtr diff = run.diff(1, {});
  const Snapshot &ir = *diff->after;
  std::vector<std::string_view> loops, terminators;
  for (OpId op = 0; op < ir.ops.size(); ++op) {
    if (ir.ops[op].is(Trait::Loop))
      loops.push_back(ir.ops[op].name);
    if (isTerminator(ir, op))
      terminators.push_back(ir.ops[op].name);
  }
  EXPECT_THAT(loops, ElementsAre("fir.do_loop", "hlfir.elemental"));
  EXPECT_THAT(terminators, ElementsAre("fir.result", "hlfir.yield_element", "func.return"));

  Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
  std::vector<std::string> edges;
  for (const GraphEdge &edge : graph.edges)
    if (edge.kind == EdgeKind::Buffer)
      edges.push_back(
          concat(graph.nodes[edge.from].lines[0][0].text, " > ", graph.nodes[edge.to].lines[0][0].text));
  EXPECT_THAT(edges, Contains("fir.store > fir.load"));
  EXPECT_THAT(edges, Contains("hlfir.assign > hlfir.sum"));
}

TEST(Fir, ALoopThatIsMadeAfterLoopsWereLoweredIsLeftOver) {
  Analysis run = lowerFortran("cfg-conversion,lower-hlfir-intrinsics,bufferize-hlfir,convert-hlfir-to-fir");
  Report report = examine(run, {});
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].explanation.kind, FindingKind::Leftover);
  EXPECT_THAT(report.findings[0].explanation.headline, HasSubstr("1 fir.do_loop op"));
  EXPECT_THAT(report.findings[0].explanation.advice, StartsWith("Run cfg-conversion after bufferize-hlfir."));
  EXPECT_THAT(
      examine(lowerFortran("lower-hlfir-intrinsics,bufferize-hlfir,convert-hlfir-to-fir,cfg-conversion"), {})
          .findings,
      IsEmpty());
}

} // namespace
} // namespace lowerscope
