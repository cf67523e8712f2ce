#include "passes/config/UserConfig.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> valuesOf(const Json &list, const char *key) {
  std::vector<std::string> values;
  for (const Json &entry : list)
    values.push_back(entry[key]);
  return values;
}

TEST(Summary, SaysWhatEachStepOfAModelDid) {
  Json steps = programJson({"summary", testFile("workloads/gpt2.mlir"), "--preset", "auto"}, 0)["steps"];
  EXPECT_THAT(
      valuesOf(steps, "summary"),
      Contains(StartsWith("49 torch.aten.mm became linalg.matmul, each with a fill; 24 torch.aten.bmm")));
  EXPECT_EQ(programJson({"diff", "--example", "attention", "--step", "cse"}, 0)["summary"],
            "6 tensor.empty were merged as duplicates.");
}

TEST(Summary, DoesNotPassOverAFailure) {
  Json failed =
      programJson({"summary", testFile("../resources/examples/torch-failure.mlir"), "--preset", "auto"}, 0);
  EXPECT_EQ(failed["summary"], "Failed in step 24 of 25.");
  EXPECT_EQ(failed["steps"].back()["summary"], "The pass failed, and left the IR as it was.");
  EXPECT_EQ(programJson({"summary", fileWith("func.func @f( {"), "--pipeline", "cse"}, 0)["summary"],
            "The input was refused.");
}

TEST(Docs, OfAnUpstreamOpHaveItsOperandsAndDescription) {
  Json doc = programJson({"docs", "tensor.insert_slice"}, 0);
  EXPECT_THAT(valuesOf(doc["operands"], "name"),
              ElementsAre("source", "dest", "offsets", "sizes", "strides"));
  EXPECT_THAT(valuesOf(doc["attributes"], "name"), Contains("static_sizes"));
  EXPECT_THAT(doc["description"].get<std::string>(), StartsWith("The \"insert_slice\" operation"));
  EXPECT_THAT(programJson({"docs", "torch.aten.mm"}, 2)["error"]["message"].get<std::string>(),
              HasSubstr("--source-root"));
}

TEST(Docs, OfAPassHaveTheOptionsOfTheUsersVersion) {
  auto optionsIn = [](const char *tool) {
    return valuesOf(programJson({"docs", "canonicalize", "--tool", tool}, 0)["options"], "name");
  };
  EXPECT_THAT(optionsIn("mlir-opt-22"), Contains("test-convergence"));
  EXPECT_THAT(optionsIn("mlir-opt-15"),
              testing::AllOf(Contains("top-down"), Not(Contains("test-convergence"))));
  EXPECT_THAT(programJson({"docs", "convert-torch-to-linalg", "--tool", "torch-mlir-opt"}, 0)["summary"]
                  .get<std::string>(),
              HasSubstr("Linalg"));
}

TEST(Passes, ThatWouldChangeTheIrAreNestedAsTheyNeed) {
  Json found = programJson({"passes", tosaMatmul()}, 0);
  EXPECT_THAT(valuesOf(found["passes"], "pipeline"),
              testing::AllOf(Contains("func.func(tosa-to-linalg-named)"), Not(Contains("convert-scf-to-cf")),
                             Not(Contains("print-op-stats"))));
  EXPECT_GT(found["tried"], 250);
}

TEST(Passes, ExpandToAPipelineWithTheSameResult) {
  Recipe recipe = loadCase("slice-ok").recipe(), expanded = recipe;
  expanded.stages[0].pipeline =
      programJson(Words{"passes", "--expand"} + sourceOf("slice-ok"), 0)["pipeline"];
  EXPECT_THAT(expanded.stages[0].pipeline, HasSubstr("canonicalize,convert-torch-to-linalg,"));
  EXPECT_EQ(plainOutput(expanded), plainOutput(recipe));
  EXPECT_THAT(programJson({"passes", "--expand", "--preset", "torch-to-tosa"}, 2)["error"]["message"]
                  .get<std::string>(),
              HasSubstr("does not offer by name"));
}

TEST(Presets, OfTheUserWorkOnTheCommandLineAndABrokenFileIsKept) {
  TempFolder home;
  ScopedVariable config("XDG_CONFIG_HOME", home.path());
  savePreset(
      "größe & co",
      {.tool = "mlir-opt-19", .pipeline = "func.func(cse)", .flags = {"--allow-unregistered-dialect"}});
  Words run{"run", fileWith("\"my.op\"() : () -> ()\nfunc.func @f() { return }\n"), "--preset", "größe & co"};
  EXPECT_THAT(valuesOf(programJson(run, 0)["steps"], "pass"), ElementsAre("input", "cse"));
  EXPECT_THAT(errorOf([] { savePreset("clean-up", {}); }), HasSubstr("another name"));

  writeFile(userFolder() / "presets.json", "{\"presets\": [");
  EXPECT_THAT(errorOf([] { savePreset("other", {}); }), HasSubstr("presets.json"));
  EXPECT_EQ(readFile(userFolder() / "presets.json"), "{\"presets\": [");
  EXPECT_EQ(programJson({"run", "--example", "blur"}, 0)["outcome"], "ok");
}

TEST(Tools, OfAPythonEnvironmentAreFoundWithoutTheirScripts) {
  TempFolder environment;
  fs::path libraries = environment.path() / "lib/python3.12/site-packages/my_mlir/_mlir_libs";
  fs::create_directories(libraries);
  fs::create_directory(environment.path() / "bin");
  fs::create_symlink(findProgram("true"), environment.path() / "bin/my-mlir-opt");
  fs::create_symlink(findProgram("mlir-opt-22"), libraries / "my-mlir-opt");
  EXPECT_EQ(findProgram("my-mlir-opt"), "");
  ScopedVariable active("VIRTUAL_ENV", environment.path());
  EXPECT_THAT(installedTools(), Contains("my-mlir-opt"));
  ScopedVariable path("PATH", (environment.path() / "bin").string() + ":/usr/bin");
  EXPECT_EQ(findProgram("my-mlir-opt"), libraries / "my-mlir-opt");
}

TEST(Tours, OfATeamAreFoundAndTheirMistakesAreNamed) {
  TempFolder team;
  ScopedVariable folders("LOWERSCOPE_TOURS", team.path());
  fs::copy_file(tosaMatmul(), team.path() / "in.mlir");
  auto errorWith = [&](const std::string &keys) {
    team.add("ours.json", concat("\xEF\xBB\xBF{\"title\": \"Ours\",\r\n\"stops\": [{\"title\": \"One\", "
                                 "\"text\": \"\", \"source\": \"in.mlir\"",
                                 keys, "}]}"));
    return program({"tour", "ours"}).errors;
  };
  EXPECT_THAT(errorWith(R"(, "tool": "rm")"), HasSubstr("no key 'tool'"));
  EXPECT_THAT(errorWith(R"(, "op": "tosa.add")"), HasSubstr("stop 'One' does not fit its trace"));
  EXPECT_THAT(errorWith(R"(, "finding": "crash")"), HasSubstr("no finding of the kind 'crash'"));
  EXPECT_EQ(errorWith(R"(, "op": "tosa.matmul", "step": 0)"), "");
  EXPECT_THAT(valuesOf(programJson({"tour"}, 0)["tours"], "name"),
              ElementsAre("attention", "indexing-map", "lost-slice", "negative-index", "one-shape-view",
                          "lowering", "wrong-result", "dispatch", "ours"));
}

} // namespace

} // namespace lowerscope
