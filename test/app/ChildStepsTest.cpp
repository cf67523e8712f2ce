// Passes that run other passes: each change, failure and option belongs to the right one.
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class ChildSteps : public Terminal {
protected:
  ChildSteps() {
    write("calls.mlir", R"(func.func private @square(%a: f32) -> f32 {
      %one = arith.constant 1.0 : f32
      %same = arith.mulf %a, %one : f32
      %0 = arith.mulf %same, %same : f32
      return %0 : f32
    }
    func.func @f(%a: f32) -> f32 {
      %0 = call @square(%a) : (f32) -> f32
      %1 = call @square(%0) : (f32) -> f32
      return %1 : f32
    })");
    write("nested.mlir",
          concat("module {\n", content("calls.mlir"), "}\nmodule {\n", content("calls.mlir"), "}\n"));
  }

  Words touching(const std::string &arguments) const {
    Words passes;
    for (Json history = json("history " + arguments); const Json &step : history["steps"])
      if (step["touched"])
        passes.push_back(step["pass"]);
    return passes;
  }
};

TEST_F(ChildSteps, ShowWhatAPassDidBeforeItRanAnother) {
  std::string part = " calls.mlir --pipeline inline --step 'inline (so far)'";
  EXPECT_EQ(json("diff" + part)["summary"], "2 func.call were inlined.");
  EXPECT_THAT(sh("lowerscope summary calls.mlir --pipeline inline"),
              HasSubstr("2 inline (so far), a part of step 4"));
  EXPECT_THAT(sh("lowerscope export --format lit -o t.mlir" + part, 2),
              HasSubstr("inline, of which it is a part"));
  EXPECT_THAT(json("diff calls.mlir --pipeline convert-func-to-llvm --step 1")["summary"].get<std::string>(),
              Not(HasSubstr("inlined")));
}

TEST_F(ChildSteps, AreNotRunWithOtherWeightsThanTheRest) {
  write("heavy.mlir", replaceAll(concat(R"(func.func private @g(%a: T) -> T {
    %w = arith.constant dense<"0x00000040)",
                                        join(Words(599999, "0000803F"), ""), R"("> : T
    %r = arith.addf %a, %w : T
    return %r : T
  }
  func.func @f(%a: T) -> T {
    %r = call @g(%a) : (T) -> T
    return %r : T
  })"),
                                 "T", "tensor<600000xf32>"));
  EXPECT_THAT(sh("lowerscope execute heavy.mlir --pipeline inline --trials 1"),
              testing::AllOf(HasSubstr("no pipeline stops at it"), Not(HasSubstr("DIFFERS"))));
}

TEST_F(ChildSteps, AreInAnOpsHistory) {
  EXPECT_THAT(touching("calls.mlir --pipeline inline --line 3"),
              ElementsAre("input", "canonicalize", "inline"));
  EXPECT_THAT(touching("calls.mlir --pipeline inline --line 8"),
              ElementsAre("input", "inline (so far)", "inline"));
}

TEST_F(ChildSteps, KeepTrackOfAnOpThatIsFolded) {
  write("folds.mlir", R"(func.func private @mix(%a: i32) -> i32 {
    %c = arith.constant 9 : i32
    %x = arith.xori %c, %a : i32
    return %x : i32
  }
  func.func @f() -> i32 {
    %c = arith.constant 4 : i32
    %0 = call @mix(%c) : (i32) -> i32
    return %0 : i32
  })");
  Json steps = json(
      "history folds.mlir --line 3 --pipeline 'composite-fixed-point-pass{pipeline=\"inline,cse,sccp\"}'")
      ["steps"];
  EXPECT_EQ(steps.back()["principal"]["name"], "arith.constant");
}

TEST_F(ChildSteps, HaveTheOptionsThatTheirParentGaveThem) {
  const std::string child = "arith-emulate-unsupported-floats{source-types=f32 target-type=bf16}";
  for (const std::string &pipeline : {concat("inline{default-pipeline=", child, '}'),
                                      concat("composite-fixed-point-pass{pipeline=\"", child, "\"}")}) {
    Json report = json(concat("run calls.mlir --pipeline '", pipeline, '\''), 1);
    EXPECT_THAT(report["steps"][1]["options"].get<std::string>(), HasSubstr("target-type=bf16")) << pipeline;
    EXPECT_EQ(report["findings"][0]["cause"]["pass"], "arith-emulate-unsupported-floats") << pipeline;
  }
}

TEST_F(ChildSteps, OfALogSayWhereTheirModuleIsNotKnown) {
  for (const char *file : {"nested", "calls"})
    sh(concat("mlir-opt-22 --inline --mlir-print-ir-after-all --mlir-disable-threading ", file, ".mlir 2>",
              file, ".log"));
  EXPECT_THAT(sh("lowerscope run nested.log"), HasSubstr("functions in nested modules"));
  sh("mlir-opt-22 --inline --mlir-print-ir-after-all --mlir-disable-threading --mlir-print-ir-module-scope "
     "nested.mlir 2>whole.log");
  EXPECT_EQ(passesIn(json("run whole.log")), "input,inline");
  EXPECT_THAT(json("run calls.log")["findings"], IsEmpty());
  EXPECT_EQ(json("summary calls.log")["steps"][0]["summary"], "The log has no dump of what it started from.");
}

TEST_F(ChildSteps, APipelineThatMissesNestedFunctionsGetsTheirPath) {
  EXPECT_THAT(
      json("run nested.mlir --pipeline 'func.func(cse)'")["findings"][0]["explanation"].get<std::string>(),
      HasSubstr("builtin.module(builtin.module(func.func(cse)))"));
  EXPECT_EQ(
      json("run nested.mlir --pipeline 'builtin.module(builtin.module(func.func(cse)))'")["steps"].size(), 2);
}

} // namespace
} // namespace lowerscope
