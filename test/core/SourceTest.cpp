#include "core/source/CommandLine.h"
#include "core/source/Directives.h"
#include "core/source/InputFile.h"
#include "core/source/RunLines.h"
#include "core/source/SourceKind.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

TEST(Command, IsReadAsPasted) {
  Recipe recipe = parseCommand(
      "$ torch-mlir-opt -cse \\\n  --a=\"x=1 y=2\" --load-pass-plugin lib.so < 'my in.mlir' 2>&1 |\n"
      "  mlir-opt - --pass-pipeline 'builtin.module(cse)' > out.mlir | FileCheck in.mlir");
  EXPECT_EQ(recipe.input, "my in.mlir");
  EXPECT_THAT(recipe.stages,
              ElementsAre(Stage{"torch-mlir-opt", "", {"-cse", "--a=x=1 y=2", "--load-pass-plugin=lib.so"}},
                          Stage{"mlir-opt", "builtin.module(cse)"}));
  EXPECT_EQ(parseCommand(spellCommand(recipe)), recipe);
}

TEST(Command, FindsItsInputAmongTheValuesOfFlags) {
  Recipe recipe = parseCommand("not opt --mlir-print-ir-after-all -o out.mlir -mlir-print-ir-before cse "
                               "--device local in.mlir -verify-diagnostics -split-input-file");
  EXPECT_EQ(recipe.input, "in.mlir");
  EXPECT_THAT(recipe.stages, ElementsAre(Stage{"opt",
                                               "",
                                               {"--mlir-print-ir-after-all", "-mlir-print-ir-before", "cse",
                                                "--device", "local", "-verify-diagnostics"}}));
  EXPECT_THAT(recipe.leftOut, ElementsAre("not", "-o out.mlir"));
  EXPECT_EQ(recipe.splitMarker, "// -----");
}

TEST(Command, RefusesWhatNeedsAShell) {
  for (const char *command :
       {"opt a; rm b", "opt a || b", "opt $(b)", "opt \"$HOME\"", "opt `b`", "opt a &", "opt a\nrm b"})
    EXPECT_THAT(errorOf([&] { parseCommand(command); }), HasSubstr("needs a shell")) << command;
  EXPECT_THAT(errorOf([] { parseCommand("opt 'a"); }), HasSubstr("never closed"));
  EXPECT_THAT(errorOf([] { parseCommand("opt a |"); }), HasSubstr("nothing on one side"));
  EXPECT_THAT(errorOf([] { parseCommand("A=1 --cse"); }), HasSubstr("starts with its tool"));
}

TEST(Command, IsToldFromAPipeline) {
  EXPECT_TRUE(looksLikeCommand("mlir-opt --cse"));
  EXPECT_TRUE(looksLikeCommand("./opt in.mlir"));
  EXPECT_FALSE(looksLikeCommand("cse, canonicalize{max-iterations=1 x= -1}"));
  EXPECT_FALSE(looksLikeCommand("cse canonicalize"));
}

TEST(RunLines, AreJoinedAndFilledInWithAnyPath) {
  std::vector<RunLine> lines =
      findRunLines("// RUN: opt %s \\\r\n//   RUN:  -a=\"lib=%S/x\" | FileCheck %s\nfunc\n// RUN: other %s\n",
                   "d'r $x/t.mlir");
  ASSERT_EQ(lines.size(), 2);
  Recipe recipe = parseCommand(lines[0].command);
  EXPECT_EQ(recipe.input, "d'r $x/t.mlir");
  EXPECT_THAT(recipe.stages, ElementsAre(Stage{"opt", "", {"-a=lib=d'r $x/x"}}));
}

TEST(InputFile, AChunkKeepsItsLineNumbers) {
  Recipe recipe{.input = fileWith("a.one\n// -----\na.two\n"), .chunk = 2};
  EXPECT_EQ(readInputFile(recipe).source->text, "\n\na.two\n");
  recipe.chunk = 3;
  EXPECT_THAT(errorOf([&] { readInputFile(recipe); }), HasSubstr("has 2 chunks"));
}

TEST(InputFile, LeavesWeightsOut) {
  std::string hex(6 << 20, 'A');
  InputFile file = readInputFile(
      {.input = fileWith("a.c dense<\"0x" + hex + "\"> : t\na.d\n{-#\n  w: \"0x" + hex + "\"\n#-}\n")});
  EXPECT_TRUE(file.isHeavy);
  EXPECT_EQ(file.source->text, "a.c dense_resource<__elided__> : t\na.d\n");
}

TEST(SourceKind, OneDumpSavedAsMlirIsAnInputAndALogIsNot) {
  std::string dump = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n\n";
  EXPECT_EQ(kindOfSource({fileWith(dump, "a.mlir")}), SourceKind::Input);
  EXPECT_EQ(kindOfSource({fileWith(dump + dump, "a.mlir")}), SourceKind::Dumps);
  EXPECT_EQ(kindOfSource({fileWith(std::string(3 << 20, '\n') + dump, "ci.txt")}), SourceKind::Dumps);
}

TEST(Directives, AnOldReproducerGivesItsPipelineAndNoFlag) {
  Stage stage =
      findEmbeddedPipeline("// configuration: -pass-pipeline='cse' --load-pass-plugin=x.so\nmodule {}\n")
          .value_or(Stage());
  EXPECT_EQ(stage.pipeline, "cse");
  EXPECT_THAT(stage.flags, IsEmpty());
}

} // namespace
} // namespace lowerscope
