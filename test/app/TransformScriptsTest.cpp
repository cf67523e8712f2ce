#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

using testing::AllOf;

constexpr const char *payload = R"(func.func @f(%x: tensor<16xf32>) -> tensor<16xf32> {
  %y = linalg.exp ins(%x : tensor<16xf32>) outs(%x : tensor<16xf32>) -> tensor<16xf32>
  return %y : tensor<16xf32>
}
)";

/// `H` stands for the type of a handle. After the payload, `last` is on line 15.
std::string script(std::string_view last) {
  return replaceAll(concat(R"(module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%op: H {transform.consumed}) -> H {
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [5] : (H) -> (H, H)
    transform.yield %tile : H
  }
  transform.named_sequence @__transform_main(%root: H {transform.readonly}) {
    transform.sequence %root : H failures(propagate) {
    ^bb0(%inner: H):
      %exp = transform.structured.match ops{["linalg.exp"]} in %inner : (H) -> H
      %small = transform.include @tile failures(propagate) (%exp) : (H) -> H
      )",
                           last, "\n    }\n    transform.yield\n  }\n}\n"),
                    "H", "!transform.any_op");
}

class TransformScripts : public Terminal {};

TEST_F(TransformScripts, EachOpIsAStepWithItsDiffAndItsHandles) {
  write("t.mlir", payload + script("transform.annotate %small \"seen\" : H"));
  for (const char *tool : {"lowerscope-opt", "mlir-opt-19"}) {
    Json report =
        json(concat("run t.mlir --pipeline transform-interpreter,cse --save t.lscope --tool ", tool));
    EXPECT_EQ(passesIn(report), "input,transform.structured.match,transform.structured.tile_using_for,"
                                "transform.annotate,transform-interpreter,cse");
    EXPECT_THAT(report["findings"], IsEmpty()) << "a last tile is smaller, and no size is lost";
    Json tiling = report["steps"][2];
    EXPECT_EQ(tiling["parent"], 4);
    EXPECT_EQ(tiling["script"]["line"], 7);
    Words held;
    for (const Json &handle : tiling["script"]["handles"])
      held.push_back(concat(handle["name"].get<std::string>(), ' ',
                            handle["ops"].at(0)["name"].get<std::string>(), ' ',
                            handle["ops"][0]["step"].get<int>()));
    EXPECT_THAT(held, ElementsAre("%op linalg.exp 1", "%tile linalg.exp 2", "%loop scf.for 2"));
    EXPECT_EQ(json("show t.lscope")["steps"], report["steps"]);
    EXPECT_THAT(sh("lowerscope show t.lscope --step 2"),
                AllOf(HasSubstr("scf.for"), Not(HasSubstr("{seen}")), Not(HasSubstr("print"))));
    EXPECT_THAT(sh("lowerscope diff t.lscope --step 3"),
                AllOf(HasSubstr("+0 -0"), HasSubstr("1 linalg.exp changed")));
  }
}

TEST_F(TransformScripts, AnOpThatFailsIsBlamedByItsLineOnWhatItWasGiven) {
  write("t.mlir", payload + script("transform.structured.vectorize %small : H"));
  Json finding = json("run t.mlir --pipeline transform-interpreter", 1)["findings"][0];
  EXPECT_EQ(finding["op"]["name"], "linalg.exp");
  EXPECT_EQ(finding["cause"]["pass"], "transform-interpreter");
  EXPECT_EQ(finding["cause"]["script"]["name"], "transform.structured.vectorize");
  EXPECT_EQ(finding["related"][0]["origin"]["line"], 15);
}

TEST_F(TransformScripts, AStaleHandleLeadsToTheOpThatConsumedIt) {
  write("t.mlir", payload + script("transform.annotate %exp \"seen\" : H"));
  EXPECT_THAT(sh("lowerscope run t.mlir --pipeline transform-interpreter", 1),
              AllOf(HasSubstr("At t.mlir:14: invalidated by"), Not(HasSubstr("Transformed by"))));
}

TEST_F(TransformScripts, AnOpsHistoryNamesTheLinesThatTouchIt) {
  write("t.mlir", payload + script("transform.annotate %small \"seen\" : H"));
  EXPECT_THAT(sh("lowerscope history t.mlir --pipeline transform-interpreter --line 2"),
              AllOf(HasSubstr("tile_using_for, t.mlir:7"), HasSubstr("annotate, t.mlir:15"),
                    Not(HasSubstr("match"))));
}

TEST_F(TransformScripts, ALibraryIsSteppedAndNamed) {
  write("t.mlir", payload);
  write("lib.mlir", script("transform.structured.vectorize %small : H"));
  Json finding = json("run t.mlir --pipeline "
                      "'transform-preload-library{transform-library-paths=lib.mlir},transform-interpreter'",
                      1)["findings"][0];
  EXPECT_THAT(finding["explanation"].get<std::string>(),
              HasSubstr("transform.structured.vectorize, lib.mlir:11"));
}

TEST_F(TransformScripts, InvalidIrAndAWrongResultNameTheirLine) {
  for (auto [name, command, line] :
       {std::tuple("tile-reversed-map", "run", 13), {"split-reduction-stale-index", "execute", 21}}) {
    Json cause = programJson(Words{command} + sourceOf(name), 1)["findings"][0]["cause"];
    EXPECT_EQ(cause["pass"], "transform-interpreter");
    EXPECT_EQ(cause["script"]["line"], line);
    EXPECT_EQ(cause["origin"]["name"], "linalg.generic");
  }
}

} // namespace
} // namespace lowerscope
