#include "core/trace/StepAssembler.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

TEST(Pipeline, IsSpelledWithOrWithoutItsWrapper) {
  for (const char *given : {"func.func(cse, a{x=1,2})", " builtin.module( func.func(cse,a{x=1,2}) )\n"}) {
    EXPECT_EQ(spellPipeline(given, true), "builtin.module(func.func(cse,a{x=1,2}))");
    EXPECT_EQ(spellPipeline(given, false), "func.func(cse,a{x=1,2})");
  }
}

TEST(Pipeline, ListsPassesWithOptionsAndAnchors) {
  EXPECT_THAT(
      listPasses("builtin.module(inline{p={a,b} q='}'},gpu.module(any(cse)))"),
      ElementsAre(PlannedPass{"inline", "p={a,b} q='}'"}, PlannedPass{"cse", "", {"gpu.module", "any"}}));
}

TEST(Pipeline, NamesThePlaceOfAMistake) {
  EXPECT_EQ(errorOf([] { listPasses("cse,func.func(cse"); }),
            "The pipeline is not valid at character 14: this '(' is never closed.");
  EXPECT_THAT(errorOf([] { listPasses("cse canonicalize"); }), HasSubstr("Separate passes with commas"));
  EXPECT_THAT(errorOf([] { listPasses("--cse"); }), HasSubstr("without dashes"));
}

TEST(DumpHeader, IsReadInEveryForm) {
  auto describe = [](const char *line) {
    Dump dump = parseDumpHeader(line).value_or(Dump());
    return concat(dump.isBefore ? "before " : "", dump.pass, '|', dump.options, dump.failed ? "|failed" : "");
  };
  EXPECT_EQ(describe("// -----// IR Dump Before Canonicalizer (canonicalize) //----- //"),
            "before canonicalize|");
  EXPECT_EQ(describe("// -----// IR Dump After CSE Failed (cse) ('func.func' operation: @f) //----- //"),
            "cse||failed");
  EXPECT_EQ(describe("// -----// IR Dump After Inliner Failed: inline{a=b (c) } //----- //"),
            "inline|a=b (c)|failed");
  EXPECT_EQ(describe("// -----// IR Dump After (anonymous namespace)::Mine () //----- //"),
            "(anonymous namespace)::Mine|");
  EXPECT_EQ(describe("// -----// IR Dump After Canonicalizer //----- //"), "Canonicalizer|");
}

TEST(Diagnostics, KeepTheirPlaceAndTheOpInTheirNote) {
  std::vector<Diagnostic> found =
      diagnosticsIn("my dir/a:b.mlir:3:8: error: 'a.b' op is bad: very\n  %0 = a.b\n       ^\n"
                    "my dir/a:b.mlir:3:8: note: see current operation: \n%0 = \"a.b\"() : () -> i1\n"
                    "<unknown>:0: warning: odd\n");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].where, (SourcePoint{"my dir/a:b.mlir", 3, 8}));
  EXPECT_EQ(found[0].message, "'a.b' op is bad: very");
  EXPECT_EQ(found[0].currentOperation(), "%0 = \"a.b\"() : () -> i1");
  EXPECT_EQ(found[1].severity, Severity::Warning);
}

std::string functionText(std::string_view name, std::string_view op, std::string_view indent = "") {
  return concat(indent, "func.func @", name, "() {\n", indent, "  ", op, '\n', indent, "}\n");
}

std::string moduleText(std::string_view f, std::string_view g) {
  return concat("module {\n", functionText("f", f, "  "), functionText("g", g, "  "), "}\n");
}

TEST(StepAssembler, MakesOneStepOfAPassThatRanOnEachFunction) {
  Trace trace{.steps = {inputStep(verbatim(moduleText("x.f0", "x.g0")))}};
  StepAssembler assembler(trace, 0, trace.steps[0].ir);
  assembler.add(Dump{.pass = "a", .body = functionText("f", "x.f1")});
  assembler.add(Dump{.pass = "b", .body = functionText("f", "x.f2")});
  EXPECT_THAT(passNames(trace), IsEmpty());
  assembler.add(Dump{.pass = "a", .body = functionText("g", "x.g1")});
  EXPECT_THAT(passNames(trace), ElementsAre("a"));
  assembler.add(Dump{.pass = "b", .body = functionText("g", "x.g1")});
  assembler.finish();
  ASSERT_THAT(passNames(trace), ElementsAre("a", "b"));
  EXPECT_EQ(trace.steps[1].ir->text, moduleText("x.f1", "x.g1"));
  EXPECT_EQ(trace.steps[2].ir->text, moduleText("x.f2", "x.g1"));
}

TEST(Trace, FindsAStepByNumberWordOrPass) {
  Trace trace{
      .steps = {{}, {.number = 1, .pass = "cse"}, {.number = 2, .pass = "cse", .status = StepStatus::Failed}},
      .notRun = {{.name = "later"}}};
  EXPECT_EQ(trace.findStep("cse"), 1);
  for (const char *selector : {"2", "last", "failed", "cse#2"})
    EXPECT_EQ(trace.findStep(selector), 2) << selector;
  EXPECT_EQ(errorOf([&] { trace.findStep("3"); }), "There is no step 3. The steps are 0 to 2.");
  EXPECT_THAT(errorOf([&] { trace.findStep("cse#3"); }), HasSubstr("cse ran 2 times"));
  EXPECT_THAT(errorOf([&] { trace.findStep("later"); }), HasSubstr("never ran"));
}

} // namespace
} // namespace lowerscope
