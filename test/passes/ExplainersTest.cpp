#include "core/explain/Explainers.h"
#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

/// A function with one mistake, which the real verifier refuses.
struct Mistake {
  std::string name, arguments, body, kind, says;
  std::string right = {};
  std::vector<std::string> tools = {"mlir-opt-16", "lowerscope-opt"};
};

void PrintTo(const Mistake &mistake, std::ostream *out) {
  *out << mistake.name;
}

const std::vector<std::string> newest{"lowerscope-opt"}, oldest{"mlir-opt-15", "mlir-opt-16"},
    all{"mlir-opt-15", "mlir-opt-16", "mlir-opt-19", "lowerscope-opt"};

std::vector<Mistake> shapeMistakes() {
  return {
      {"CastOfASize", "%a: tensor<2x?xf32>", "%r = tensor.cast %a : tensor<2x?xf32> to tensor<3x5xf32>",
       "cast", "dimension 0 is 3, but it is 2", "", all},
      {"CastOfTheRank", "%a: memref<6xf32>", "%r = memref.cast %a : memref<6xf32> to memref<2x3xf32>", "cast",
       "rank 1 to rank 2"},
      {"CastOfElements", "%a: tensor<2xi8>", "%r = tensor.cast %a : tensor<2xi8> to tensor<?xi32>", "cast",
       "from i8 to i32"},
      {"CastOfALayout", "%a: memref<2x3xf32, strided<[8, 1]>>",
       "%r = memref.cast %a : memref<2x3xf32, strided<[8, 1]>> to memref<2x3xf32>", "cast",
       "layout strided<[3, 1]>, but it is strided<[8, 1]>"},
      {"CastOfASpace", "%a: memref<2xf32, 1>", "%r = memref.cast %a : memref<2xf32, 1> to memref<2xf32>",
       "cast", "memory space"},
      {"ExtensionThatNarrows", "%a: f64", "%r = arith.extf %a : f64 to f32", "cast", "makes a float wider",
       "arith.truncf", all},
      {"BitcastOfAnotherWidth", "%a: i16", "%r = arith.bitcast %a : i16 to f32", "cast", "number of bits",
       "arith.sitofp"},
      {"CollapseToAnotherCount", "%a: tensor<2x3x4xf32>",
       "%r = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<5x4xf32>", "reshape",
       "2×3 = 6; dimension 0 of the result is 5", "tensor<6x4xf32>", all},
      {"CollapseThatReorders", "%a: tensor<2x3x4xf32>",
       "%r = tensor.collapse_shape %a [[0, 2], [1]] : tensor<2x3x4xf32> into tensor<8x3xf32>", "reshape",
       "dimension 2 where 1 comes next"},
      {"CollapseWithTooFewGroups", "%a: tensor<2x3x4xf32>",
       "%r = tensor.collapse_shape %a [[0, 1]] : tensor<2x3x4xf32> into tensor<6x4xf32>", "reshape",
       "1 group; its result has rank 2"},
      {"CollapseOfADynamicGroup", "%a: tensor<?x3xf32>",
       "%r = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<6xf32>", "reshape", "?×3 = ?",
       "tensor<?xf32>"},
      {"CollapseOfGaps", "%a: memref<2x3xf32, strided<[8, 1]>>",
       "%r = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, strided<[8, 1]>> into memref<6xf32>",
       "reshape", "not contiguous"},
      {"ExpandToTwoUnknowns", "%a: tensor<?xf32>",
       "%r = tensor.expand_shape %a [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>", "reshape",
       "more than one unknown", "", oldest},
      {"ExpandToAnotherCount", "%a: tensor<10xf32>",
       "%r = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<10xf32> into tensor<3x4xf32>",
       "reshape", "3×4 = 12; dimension 0 of the source is 10", "tensor<12xf32>", newest},
      {"ReshapeToAnotherCount", "%a: tensor<2x3xf32>, %s: tensor<1xindex>",
       "%r = tensor.reshape %a(%s) : (tensor<2x3xf32>, tensor<1xindex>) -> tensor<7xf32>", "reshape",
       "6 elements; the result has 7"},
      {"ReshapeToTwoUnknowns", "%a: tensor<?xf32>",
       "%s = tosa.const_shape {values = dense<-1> : tensor<2xindex>} : () -> !tosa.shape<2>\n%r = "
       "tosa.reshape %a, %s : (tensor<?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>",
       "reshape", "[-1, -1] leaves 2 sizes", "", newest},
      {"SliceByEndPositions", "%a: tensor<8x8xf32>",
       "%r = tensor.extract_slice %a[2, 0] [5, 8] [1, 1] : tensor<8x8xf32> to tensor<3x8xf32>", "slice",
       "sizes are [5, 8]", "tensor<5x8xf32>", all},
      {"SliceThatDropsATwo", "%a: tensor<8x8xf32>",
       "%r = tensor.extract_slice %a[0, 0] [2, 8] [1, 1] : tensor<8x8xf32> to tensor<8xf32>", "slice",
       "sizes are [2, 8]", "tensor<2x8xf32>"},
      {"SliceOfADynamicSize", "%a: tensor<8x8xf32>, %n: index",
       "%r = tensor.extract_slice %a[0, 0] [1, %n] [1, 1] : tensor<8x8xf32> to tensor<4xf32>", "slice",
       "sizes are [1, ?]", "tensor<?xf32>", all},
      {"InsertWithTheWholeSizes", "%a: tensor<2x3xf32>, %b: tensor<4x6xf32>",
       "%r = tensor.insert_slice %a into %b[0, 0] [4, 6] [1, 1] : tensor<2x3xf32> into tensor<4x6xf32>",
       "slice", "inserted value is tensor<2x3xf32>"},
      {"SliceWithTooFewOffsets", "%a: tensor<8x8xf32>",
       "%r = tensor.extract_slice %a[0] [2] [1] : tensor<8x8xf32> to tensor<2xf32>", "slice",
       "1 offset; the source has rank 2"},
      {"SliceThatStridesOut", "%a: tensor<8xf32>",
       "%r = tensor.extract_slice %a[1] [4] [3] : tensor<8xf32> to tensor<4xf32>", "slice",
       "reaches index 10", "", newest},
      {"SubviewWithoutItsLayout", "%a: memref<8x8xf32>",
       "%r = memref.subview %a[2, 1] [2, 3] [1, 2] : memref<8x8xf32> to memref<2x3xf32>", "slice",
       "has the layout strided<[8, 2], offset: 17>", "memref<2x3xf32, strided<[8, 2], offset: 17>>"},
      {"TosaSliceWithTooFewStarts", "%a: tensor<4x8xf32>",
       "%at = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>\n%n = "
       "tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>\n%r = tosa.slice "
       "%a, %at, %n : (tensor<4x8xf32>, !tosa.shape<1>, !tosa.shape<2>) -> tensor<2x3xf32>",
       "slice", "1 offset; the source has rank 2", "", newest},
      {"BroadcastOfOtherSizes", "%a: tensor<2x3xf32>, %b: tensor<2x4xf32>",
       "%r = \"tosa.add\"(%a, %b) : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>", "broadcast",
       "Dimension 1 is 3 in operand 0 and 4 in operand 1"},
      {"BroadcastToAnotherResult", "%a: tensor<2x1xf32>, %b: tensor<1x4xf32>",
       "%r = \"tosa.sub\"(%a, %b) : (tensor<2x1xf32>, tensor<1x4xf32>) -> tensor<2x1xf32>", "broadcast",
       "broadcast to tensor<2x4xf32>", "tensor<2x4xf32>"},
      {"BroadcastOfRanks", "%a: tensor<2x3xf32>, %b: tensor<3xf32>",
       "%r = tosa.maximum %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>", "broadcast",
       "ranks must be equal", "", newest},
      {"BroadcastOfAVector", "%a: vector<3xf32>",
       "%r = vector.broadcast %a : vector<3xf32> to vector<3x4xf32>", "broadcast", "cannot be broadcast"},
      {"ArithDoesNotBroadcast", "%a: tensor<2x3xf32>, %b: tensor<1x3xf32>",
       "%r = \"arith.addf\"(%a, %b) : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>", "broadcast",
       "does not broadcast"},
  };
}

std::vector<Mistake> typeMistakes() {
  std::string callee = "return\n}\nfunc.func private @g(i32) -> f32\nfunc.func @h() {";
  return {
      {"SumOfTwoTypes", "%a: f32, %b: f64", "%r = \"arith.addf\"(%a, %b) : (f32, f64) -> f32", "element-type",
       "f32 in operand 0 and f64 in operand 1", "", all},
      {"IntegerSumOfFloats", "%a: f32", "%r = arith.addi %a, %a : f32", "element-type", "takes integers"},
      {"TosaOfTwoTypes", "%a: tensor<2xf32>, %b: tensor<2xf16>",
       "%r = tosa.add %a, %b : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>", "element-type",
       "f16 in operand 1", "", newest},
      {"StoreOfAnotherType", "%a: i32, %b: memref<f32>",
       "\"memref.store\"(%a, %b) : (i32, memref<f32>) -> ()", "element-type", "only moves elements"},
      {"BodyOfAnotherType", "%a: memref<f32>",
       "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%a : memref<f32>) "
       "{\n^bb0(%x: f16):\n%c = arith.constant 0.0 : f32\nlinalg.yield %c : f32\n}",
       "element-type", "operands give f32; the body takes f16"},
      {"ReturnOfOneTooMany", "%a: f32", "return %a : f32\n^dead:", "return-type",
       "gives 1 value; @f is declared to return 0", "", all},
      {"ReturnOfAnotherType", "",
       "return\n}\nfunc.func @g(%a: i32) -> (i32, i64) {\nreturn %a, %a : i32, i32\n}\nfunc.func @h() {",
       "return-type", "i32 as value 1; @g is declared to return i64"},
      {"YieldOfAnotherType", "%c: i1, %a: f32, %b: f16",
       "%r = scf.if %c -> f32 {\nscf.yield %a : f32\n} else {\nscf.yield %b : f16\n}", "yield-type",
       "region 1 gives f16; its scf.if returns f32", "", all},
      {"LoopThatYieldsNothing", "%i: index, %a: f32",
       "%r = scf.for %j = %i to %i step %i iter_args(%x = %a) -> f32 {\nscf.yield\n}", "yield-type",
       "gives 0 values"},
      {"ConditionOfAnotherType", "%c: i1, %a: f32",
       "%r = scf.while (%x = %a) : (f32) -> i1 {\nscf.condition(%c) %x : f32\n} do {\n^bb0(%y: "
       "i1):\nscf.yield %a : f32\n}",
       "yield-type", "passes f32"},
      {"ElementOfAnotherType", "%a: memref<f32>, %b: i32",
       "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%a : memref<f32>) "
       "{\n^bb0(%x: f32):\nlinalg.yield %b : i32\n}",
       "yield-type", "gives i32; its linalg.generic writes f32"},
      {"CallWithAnotherType", "%a: i64", "%r = func.call @g(%a) : (i64) -> f32\n" + callee, "call-type",
       "passes i64; @g takes i32", "", all},
      {"CallForAnotherResult", "%a: i32", "%r = func.call @g(%a) : (i32) -> f64\n" + callee, "call-type",
       "@g returns f32; the call expects f64"},
      {"CallOfNothing", "", "func.call @gone() : () -> ()", "call-type", "@gone"},
      {"BranchWithTooFew", "", "cf.br ^next\n^next(%x: f32):", "branch-type",
       "passes 0 values; ^next takes 1", "", all},
      {"SecondBranchOfAnotherType", "%c: i1, %a: f32",
       "cf.cond_br %c, ^one(%a : f32), ^two(%a : f32)\n^one(%x: f32):\nreturn\n^two(%y: i32):", "branch-type",
       "^two takes i32"},
      {"UseBeforeItIsMade", "%a: f32", "%r = arith.negf %late : f32\n%late = arith.negf %a : f32",
       "dominance", "%late is used on line 2, but made only on line 3", "", all},
      {"UseOfItself", "", "%r = arith.negf %r : f32", "dominance", "by the op that makes it"},
      {"UseOnAWayAround", "%c: i1, %a: f32",
       "cf.cond_br %c, ^make, ^use\n^make:\n%v = arith.negf %a : f32\ncf.br ^use\n^use:\n%r = arith.negf %v "
       ": f32",
       "dominance", "the entry → ^use"},
  };
}

class Explained : public testing::TestWithParam<Mistake> {};
auto nameOf = [](const testing::TestParamInfo<Mistake> &info) { return info.param.name; };
INSTANTIATE_TEST_SUITE_P(Shapes, Explained, testing::ValuesIn(shapeMistakes()), nameOf);
INSTANTIATE_TEST_SUITE_P(Types, Explained, testing::ValuesIn(typeMistakes()), nameOf);

TEST_P(Explained, SaysWhatIsWrongAndWhatWouldBeRight) {
  const Mistake &mistake = GetParam();
  for (const std::string &tool : mistake.tools) {
    SCOPED_TRACE(tool);
    auto examineBody = [&](const std::string &body) {
      return examine(
          recordFile(fileWith(concat("func.func @f(", mistake.arguments, ") {\n", body, "\nreturn\n}\n")),
                     tool, "cse"),
          {});
    };
    Report report = examineBody(mistake.body);
    ASSERT_EQ(report.outcome, Outcome::BadInput);
    const Explanation &explanation = report.findings.at(0).explanation;
    EXPECT_EQ(kindName(explanation.kind), mistake.kind);
    EXPECT_THAT(explanation.headline, HasSubstr(mistake.says));
    EXPECT_THAT(explanation.advice, Not(IsEmpty()));
    if (mistake.right.empty())
      continue;
    EXPECT_EQ(explanation.right, mistake.right);
    if (!contains(mistake.arguments, explanation.wrong))
      EXPECT_EQ(examineBody(replaceAll(mistake.body, explanation.wrong, explanation.right)).outcome,
                Outcome::Ok);
  }
}

void expectNothingToExplain(const Analysis &run) {
  for (const Step &step : run.trace().steps) {
    if (step.status != StepStatus::Done || (step.number > 0 && !step.changed))
      continue;
    SnapshotPtr snapshot = run.snapshot(step.number, {});
    for (OpId op = 0; op < snapshot->ops.size(); ++op)
      if (std::optional<Explanation> fault = explainInvalidOp(*snapshot, op);
          fault && !fault->someVersionsAccept)
        FAIL() << step.pass << ", line " << snapshot->ops[op].line << ": " << fault->headline;
  }
}

TEST(Explainers, FindNothingInIrThatVerifies) {
  for (const std::string &name :
       casesOfKind({"ok", "miscompile", "runtime", "shape", "leftover", "legalize"})) {
    SCOPED_TRACE(name);
    expectNothingToExplain(recordRecipe(loadCase(name).recipe()));
  }
  for (const char *name : {"attention", "blur"})
    expectNothingToExplain(recordRecipe(exampleRecipe(name)));
}

} // namespace

} // namespace lowerscope
