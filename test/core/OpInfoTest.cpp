#include "core/graph/Graph.h"
#include "core/ir/Buffers.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

class Dialects : public testing::Test {
protected:
  void TearDown() override {
    for (DataOrigin origin : {DataOrigin::Settings, DataOrigin::Project})
      useDialectFiles(origin, {});
  }

  static void describe(std::string text, DataOrigin origin = DataOrigin::Project) {
    useDialectFiles(origin, {{"mine.json", std::move(text), origin}});
  }
};

TEST_F(Dialects, TableGenKnowsTerminatorsThatNoNameGivesAway) {
  for (const char *name :
       {"scf.reduce", "scf.forall.in_parallel", "spirv.Return", "spirv.mlir.merge", "cf.switch",
        "llvm.unreachable", "async.coro.suspend", "pdl_interp.finalize", "fir.result", "fir.has_value"}) {
    EXPECT_TRUE(opInfo(name).is(Trait::Terminator)) << name;
    EXPECT_FALSE(opInfo(name).isGuessed) << name;
  }
  EXPECT_FALSE(opInfo("omp.taskyield").is(Trait::Terminator));
  EXPECT_FALSE(opInfo("shape.const_witness").is(Trait::Terminator));
  EXPECT_FALSE(opInfo("transform.print").is(Trait::Loop));
  EXPECT_THAT(opInfo("memref.store").writes, ElementsAre(1));
  EXPECT_THAT(opInfo("memref.copy").reads, ElementsAre(0));
}

TEST_F(Dialects, AProjectCountsBeforeTheSettingsTheBundledFilesAndTheGuess) {
  EXPECT_TRUE(opInfo("toy.constant_pad").isGuessed);
  EXPECT_TRUE(opInfo("toy.constant_pad").is(Trait::Constant));
  describe(R"({"dialect": "toy", "ops": {"toy.constant_pad": {"label": "own"}, "f*": {"traits": ["loop"]}}})",
           DataOrigin::Settings);
  describe(R"({"dialect": "toy", "ops": {"finish": {"traits": ["terminator"], "not": ["loop"]}}})");
  EXPECT_FALSE(opInfo("toy.constant_pad").is(Trait::Constant));
  EXPECT_TRUE(opInfo("toy.fold").is(Trait::Loop));
  EXPECT_FALSE(opInfo("toy.finish").is(Trait::Loop));
  EXPECT_TRUE(opInfo("toy.return").isGuessed);

  const OpInfo &bundled = opInfo("scf.for");
  describe(R"({"dialect": "scf", "ops": {"for": {"label": "up to {1}"}}})");
  EXPECT_EQ(opInfo("scf.for").label, "up to {1}");
  EXPECT_TRUE(opInfo("scf.for").is(Trait::Loop));
  EXPECT_EQ(bundled.label, "{0} to {1} step {2}");
}

TEST_F(Dialects, ABadFileIsNamedWithItsLineAndChangesNothing) {
  describe("\xEF\xBB\xBF{\r\n\t\"dialect\": \"toy\",\r\n\r\n\t\"ops\": {\"end\": {\"traits\": "
           "[\"terminator\"]}}\r\n}\r\n");
  auto errorIn = [](const char *third) {
    return errorOf([&] { describe(concat("{\n\"dialect\": \"toy\",\n", third, "\n}\n")); });
  };
  EXPECT_THAT(errorIn(R"("ops": {,})"), StartsWith("mine.json:3: this is not JSON"));
  EXPECT_THAT(errorIn("\"ops\": {\"a\": {\"traits\": [\n\"loop\",\n\"lop\"]}}"),
              StartsWith(R"(mine.json:5: "traits" cannot have "lop")"));
  EXPECT_THAT(errorIn("\"ops\": {\"a\": {\n\"write\": [0]}}"),
              StartsWith(R"(mine.json:4: "write" is not a key here)"));
  EXPECT_THAT(errorIn("\"ops\": {\"a\": {\"writes\": 0\n}}"),
              StartsWith(R"(mine.json:3: "writes" needs a list)"));
  EXPECT_THAT(errorIn("\"ops\": {\"a\": {},\n\"a\": {}}"), StartsWith(R"(mine.json:4: "a" is given twice)"));
  EXPECT_THAT(errorIn(R"("types": {"buffer": {}})"), StartsWith("mine.json:3: "));
  EXPECT_THAT(errorOf([] { describe("[]"); }), StartsWith("mine.json:1: the file needs an object"));
  EXPECT_THAT(errorOf([] { describe(""); }), StartsWith("mine.json:1: this is not JSON"));
  EXPECT_TRUE(opInfo("toy.end").is(Trait::Terminator));
}

/// Each op by name, and each edge through a buffer as "from > to".
std::vector<std::string> pictureOf(const std::string &text) {
  StepDiffPtr diff = diffTexts(text, text);
  Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
  std::vector<std::string> parts;
  for (const GraphNode &node : graph.nodes)
    if (node.kind == NodeKind::Op)
      parts.push_back(node.lines[0][0].text);
  for (const GraphEdge &edge : graph.edges)
    if (edge.kind == EdgeKind::Buffer)
      parts.push_back(
          concat(graph.nodes[edge.from].lines[0][0].text, " > ", graph.nodes[edge.to].lines[0][0].text));
  return parts;
}

std::vector<std::string> deadOpsOf(const std::string &text) {
  SnapshotPtr snapshot = read(text);
  std::vector<bool> live = liveOps(*snapshot);
  std::vector<std::string> dead;
  for (OpId op = 0; op < live.size(); ++op)
    if (!live[op])
      dead.emplace_back(snapshot->ops[op].name);
  return dead;
}

TEST_F(Dialects, ADialectWhoseNamesMisleadGetsTheRightGraphAndLiveness) {
  std::string text = readFile(testFile("inputs/misleading/kernel.mlir"));
  EXPECT_THAT(pictureOf(text), Not(Contains("odd.constant_pad")));
  EXPECT_THAT(deadOpsOf(text), ElementsAre("odd.constant_pad", "odd.load_into"));

  describe(readFile(testFile("inputs/misleading/odd.json")));
  EXPECT_THAT(pictureOf(text),
              ElementsAre("odd.constant_pad", "odd.load_into", "odd.store_of", "odd.sweep", "odd.callous",
                          "odd.explode", "odd.finish", "odd.finish", "odd.load_into > odd.store_of"));
  EXPECT_THAT(deadOpsOf(text), ElementsAre("odd.callous"));
  SnapshotPtr snapshot = read(text);
  EXPECT_TRUE(isReturn(*snapshot, opNamed(*snapshot, "odd.finish", 1)));
  EXPECT_FALSE(isReturn(*snapshot, opNamed(*snapshot, "odd.finish", 0)));
  EXPECT_THAT(writtenBuffers(*snapshot, opNamed(*snapshot, "odd.store_of")), IsEmpty());
}

} // namespace
} // namespace lowerscope
