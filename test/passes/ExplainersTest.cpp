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
      {.name = "CastOfASize",
       .arguments = "%a: tensor<2x?xf32>",
       .body = "%r = tensor.cast %a : tensor<2x?xf32> to tensor<3x5xf32>",
       .kind = "cast",
       .says = "dimension 0 is 3, but it is 2",
       .right = "",
       .tools = all},
      {.name = "CastOfTheRank",
       .arguments = "%a: memref<6xf32>",
       .body = "%r = memref.cast %a : memref<6xf32> to memref<2x3xf32>",
       .kind = "cast",
       .says = "rank 1 to rank 2"},
      {.name = "CastOfElements",
       .arguments = "%a: tensor<2xi8>",
       .body = "%r = tensor.cast %a : tensor<2xi8> to tensor<?xi32>",
       .kind = "cast",
       .says = "from i8 to i32"},
      {.name = "CastOfALayout",
       .arguments = "%a: memref<2x3xf32, strided<[8, 1]>>",
       .body = "%r = memref.cast %a : memref<2x3xf32, strided<[8, 1]>> to memref<2x3xf32>",
       .kind = "cast",
       .says = "layout strided<[3, 1]>, but it is strided<[8, 1]>"},
      {.name = "CastOfASpace",
       .arguments = "%a: memref<2xf32, 1>",
       .body = "%r = memref.cast %a : memref<2xf32, 1> to memref<2xf32>",
       .kind = "cast",
       .says = "memory space"},
      {.name = "ExtensionThatNarrows",
       .arguments = "%a: f64",
       .body = "%r = arith.extf %a : f64 to f32",
       .kind = "cast",
       .says = "makes a float wider",
       .right = "arith.truncf",
       .tools = all},
      {.name = "BitcastOfAnotherWidth",
       .arguments = "%a: i16",
       .body = "%r = arith.bitcast %a : i16 to f32",
       .kind = "cast",
       .says = "number of bits",
       .right = "arith.sitofp"},
      {.name = "CollapseToAnotherCount",
       .arguments = "%a: tensor<2x3x4xf32>",
       .body = "%r = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<5x4xf32>",
       .kind = "reshape",
       .says = "2×3 = 6; dimension 0 of the result is 5",
       .right = "tensor<6x4xf32>",
       .tools = all},
      {.name = "CollapseThatReorders",
       .arguments = "%a: tensor<2x3x4xf32>",
       .body = "%r = tensor.collapse_shape %a [[0, 2], [1]] : tensor<2x3x4xf32> into tensor<8x3xf32>",
       .kind = "reshape",
       .says = "dimension 2 where 1 comes next"},
      {.name = "CollapseWithTooFewGroups",
       .arguments = "%a: tensor<2x3x4xf32>",
       .body = "%r = tensor.collapse_shape %a [[0, 1]] : tensor<2x3x4xf32> into tensor<6x4xf32>",
       .kind = "reshape",
       .says = "1 group; its result has rank 2"},
      {.name = "CollapseOfADynamicGroup",
       .arguments = "%a: tensor<?x3xf32>",
       .body = "%r = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<6xf32>",
       .kind = "reshape",
       .says = "?×3 = ?",
       .right = "tensor<?xf32>"},
      {.name = "CollapseOfGaps",
       .arguments = "%a: memref<2x3xf32, strided<[8, 1]>>",
       .body = "%r = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, strided<[8, 1]>> into memref<6xf32>",
       .kind = "reshape",
       .says = "not contiguous"},
      {.name = "ExpandToTwoUnknowns",
       .arguments = "%a: tensor<?xf32>",
       .body = "%r = tensor.expand_shape %a [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>",
       .kind = "reshape",
       .says = "more than one unknown",
       .right = "",
       .tools = oldest},
      {.name = "ExpandToAnotherCount",
       .arguments = "%a: tensor<10xf32>",
       .body =
           "%r = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<10xf32> into tensor<3x4xf32>",
       .kind = "reshape",
       .says = "3×4 = 12; dimension 0 of the source is 10",
       .right = "tensor<12xf32>",
       .tools = newest},
      {.name = "ReshapeToAnotherCount",
       .arguments = "%a: tensor<2x3xf32>, %s: tensor<1xindex>",
       .body = "%r = tensor.reshape %a(%s) : (tensor<2x3xf32>, tensor<1xindex>) -> tensor<7xf32>",
       .kind = "reshape",
       .says = "6 elements; the result has 7"},
      {.name = "ReshapeToTwoUnknowns",
       .arguments = "%a: tensor<?xf32>",
       .body = "%s = tosa.const_shape {values = dense<-1> : tensor<2xindex>} : () -> !tosa.shape<2>\n%r = "
               "tosa.reshape %a, %s : (tensor<?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>",
       .kind = "reshape",
       .says = "[-1, -1] leaves 2 sizes",
       .right = "",
       .tools = newest},
      {.name = "SliceByEndPositions",
       .arguments = "%a: tensor<8x8xf32>",
       .body = "%r = tensor.extract_slice %a[2, 0] [5, 8] [1, 1] : tensor<8x8xf32> to tensor<3x8xf32>",
       .kind = "slice",
       .says = "sizes are [5, 8]",
       .right = "tensor<5x8xf32>",
       .tools = all},
      {.name = "SliceThatDropsATwo",
       .arguments = "%a: tensor<8x8xf32>",
       .body = "%r = tensor.extract_slice %a[0, 0] [2, 8] [1, 1] : tensor<8x8xf32> to tensor<8xf32>",
       .kind = "slice",
       .says = "sizes are [2, 8]",
       .right = "tensor<2x8xf32>"},
      {.name = "SliceOfADynamicSize",
       .arguments = "%a: tensor<8x8xf32>, %n: index",
       .body = "%r = tensor.extract_slice %a[0, 0] [1, %n] [1, 1] : tensor<8x8xf32> to tensor<4xf32>",
       .kind = "slice",
       .says = "sizes are [1, ?]",
       .right = "tensor<?xf32>",
       .tools = all},
      {.name = "InsertWithTheWholeSizes",
       .arguments = "%a: tensor<2x3xf32>, %b: tensor<4x6xf32>",
       .body =
           "%r = tensor.insert_slice %a into %b[0, 0] [4, 6] [1, 1] : tensor<2x3xf32> into tensor<4x6xf32>",
       .kind = "slice",
       .says = "inserted value is tensor<2x3xf32>"},
      {.name = "SliceWithTooFewOffsets",
       .arguments = "%a: tensor<8x8xf32>",
       .body = "%r = tensor.extract_slice %a[0] [2] [1] : tensor<8x8xf32> to tensor<2xf32>",
       .kind = "slice",
       .says = "1 offset; the source has rank 2"},
      {.name = "SliceThatStridesOut",
       .arguments = "%a: tensor<8xf32>",
       .body = "%r = tensor.extract_slice %a[1] [4] [3] : tensor<8xf32> to tensor<4xf32>",
       .kind = "slice",
       .says = "reaches index 10",
       .right = "",
       .tools = newest},
      {.name = "SubviewWithoutItsLayout",
       .arguments = "%a: memref<8x8xf32>",
       .body = "%r = memref.subview %a[2, 1] [2, 3] [1, 2] : memref<8x8xf32> to memref<2x3xf32>",
       .kind = "slice",
       .says = "has the layout strided<[8, 2], offset: 17>",
       .right = "memref<2x3xf32, strided<[8, 2], offset: 17>>"},
      {.name = "TosaSliceWithTooFewStarts",
       .arguments = "%a: tensor<4x8xf32>",
       .body = "%at = tosa.const_shape {values = dense<0> : tensor<1xindex>} : () -> !tosa.shape<1>\n%n = "
               "tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>\n%r = "
               "tosa.slice "
               "%a, %at, %n : (tensor<4x8xf32>, !tosa.shape<1>, !tosa.shape<2>) -> tensor<2x3xf32>",
       .kind = "slice",
       .says = "1 offset; the source has rank 2",
       .right = "",
       .tools = newest},
      {.name = "BroadcastOfOtherSizes",
       .arguments = "%a: tensor<2x3xf32>, %b: tensor<2x4xf32>",
       .body = "%r = \"tosa.add\"(%a, %b) : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>",
       .kind = "broadcast",
       .says = "Dimension 1 is 3 in operand 0 and 4 in operand 1"},
      {.name = "BroadcastToAnotherResult",
       .arguments = "%a: tensor<2x1xf32>, %b: tensor<1x4xf32>",
       .body = "%r = \"tosa.sub\"(%a, %b) : (tensor<2x1xf32>, tensor<1x4xf32>) -> tensor<2x1xf32>",
       .kind = "broadcast",
       .says = "broadcast to tensor<2x4xf32>",
       .right = "tensor<2x4xf32>"},
      {.name = "BroadcastOfRanks",
       .arguments = "%a: tensor<2x3xf32>, %b: tensor<3xf32>",
       .body = "%r = tosa.maximum %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>",
       .kind = "broadcast",
       .says = "ranks must be equal",
       .right = "",
       .tools = newest},
      {.name = "BroadcastOfAVector",
       .arguments = "%a: vector<3xf32>",
       .body = "%r = vector.broadcast %a : vector<3xf32> to vector<3x4xf32>",
       .kind = "broadcast",
       .says = "cannot be broadcast"},
      {.name = "ArithDoesNotBroadcast",
       .arguments = "%a: tensor<2x3xf32>, %b: tensor<1x3xf32>",
       .body = "%r = \"arith.addf\"(%a, %b) : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>",
       .kind = "broadcast",
       .says = "does not broadcast"},
  };
}

std::vector<Mistake> typeMistakes() {
  std::string callee = "return\n}\nfunc.func private @g(i32) -> f32\nfunc.func @h() {";
  return {
      {.name = "SumOfTwoTypes",
       .arguments = "%a: f32, %b: f64",
       .body = "%r = \"arith.addf\"(%a, %b) : (f32, f64) -> f32",
       .kind = "element-type",
       .says = "f32 in operand 0 and f64 in operand 1",
       .right = "",
       .tools = all},
      {.name = "IntegerSumOfFloats",
       .arguments = "%a: f32",
       .body = "%r = arith.addi %a, %a : f32",
       .kind = "element-type",
       .says = "takes integers"},
      {.name = "TosaOfTwoTypes",
       .arguments = "%a: tensor<2xf32>, %b: tensor<2xf16>",
       .body = "%r = tosa.add %a, %b : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>",
       .kind = "element-type",
       .says = "f16 in operand 1",
       .right = "",
       .tools = newest},
      {.name = "StoreOfAnotherType",
       .arguments = "%a: i32, %b: memref<f32>",
       .body = "\"memref.store\"(%a, %b) : (i32, memref<f32>) -> ()",
       .kind = "element-type",
       .says = "only moves elements"},
      {.name = "BodyOfAnotherType",
       .arguments = "%a: memref<f32>",
       .body = "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%a : "
               "memref<f32>) "
               "{\n^bb0(%x: f16):\n%c = arith.constant 0.0 : f32\nlinalg.yield %c : f32\n}",
       .kind = "element-type",
       .says = "operands give f32; the body takes f16"},
      {.name = "ReturnOfOneTooMany",
       .arguments = "%a: f32",
       .body = "return %a : f32\n^dead:",
       .kind = "return-type",
       .says = "gives 1 value; @f is declared to return 0",
       .right = "",
       .tools = all},
      {.name = "ReturnOfAnotherType",
       .arguments = "",
       .body =
           "return\n}\nfunc.func @g(%a: i32) -> (i32, i64) {\nreturn %a, %a : i32, i32\n}\nfunc.func @h() {",
       .kind = "return-type",
       .says = "i32 as value 1; @g is declared to return i64"},
      {.name = "YieldOfAnotherType",
       .arguments = "%c: i1, %a: f32, %b: f16",
       .body = "%r = scf.if %c -> f32 {\nscf.yield %a : f32\n} else {\nscf.yield %b : f16\n}",
       .kind = "yield-type",
       .says = "region 1 gives f16; its scf.if returns f32",
       .right = "",
       .tools = all},
      {.name = "LoopThatYieldsNothing",
       .arguments = "%i: index, %a: f32",
       .body = "%r = scf.for %j = %i to %i step %i iter_args(%x = %a) -> f32 {\nscf.yield\n}",
       .kind = "yield-type",
       .says = "gives 0 values"},
      {.name = "ConditionOfAnotherType",
       .arguments = "%c: i1, %a: f32",
       .body = "%r = scf.while (%x = %a) : (f32) -> i1 {\nscf.condition(%c) %x : f32\n} do {\n^bb0(%y: "
               "i1):\nscf.yield %a : f32\n}",
       .kind = "yield-type",
       .says = "passes f32"},
      {.name = "ElementOfAnotherType",
       .arguments = "%a: memref<f32>, %b: i32",
       .body = "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%a : "
               "memref<f32>) "
               "{\n^bb0(%x: f32):\nlinalg.yield %b : i32\n}",
       .kind = "yield-type",
       .says = "gives i32; its linalg.generic writes f32"},
      {.name = "CallWithAnotherType",
       .arguments = "%a: i64",
       .body = "%r = func.call @g(%a) : (i64) -> f32\n" + callee,
       .kind = "call-type",
       .says = "passes i64; @g takes i32",
       .right = "",
       .tools = all},
      {.name = "CallForAnotherResult",
       .arguments = "%a: i32",
       .body = "%r = func.call @g(%a) : (i32) -> f64\n" + callee,
       .kind = "call-type",
       .says = "@g returns f32; the call expects f64"},
      {.name = "CallOfNothing",
       .arguments = "",
       .body = "func.call @gone() : () -> ()",
       .kind = "call-type",
       .says = "@gone"},
      {.name = "BranchWithTooFew",
       .arguments = "",
       .body = "cf.br ^next\n^next(%x: f32):",
       .kind = "branch-type",
       .says = "passes 0 values; ^next takes 1",
       .right = "",
       .tools = all},
      {.name = "SecondBranchOfAnotherType",
       .arguments = "%c: i1, %a: f32",
       .body = "cf.cond_br %c, ^one(%a : f32), ^two(%a : f32)\n^one(%x: f32):\nreturn\n^two(%y: i32):",
       .kind = "branch-type",
       .says = "^two takes i32"},
      {.name = "UseBeforeItIsMade",
       .arguments = "%a: f32",
       .body = "%r = arith.negf %late : f32\n%late = arith.negf %a : f32",
       .kind = "dominance",
       .says = "%late is used on line 2, but made only on line 3",
       .right = "",
       .tools = all},
      {.name = "UseOfItself",
       .arguments = "",
       .body = "%r = arith.negf %r : f32",
       .kind = "dominance",
       .says = "by the op that makes it"},
      {.name = "UseOnAWayAround",
       .arguments = "%c: i1, %a: f32",
       .body = "cf.cond_br %c, ^make, ^use\n^make:\n%v = arith.negf %a : f32\ncf.br ^use\n^use:\n%r = "
               "arith.negf %v "
               ": f32",
       .kind = "dominance",
       .says = "the entry → ^use"},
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
    // An input that is to blame for a refusal contradicts itself.
    if (Case bug = loadCase(name); bug.answers["kind"] != "legalize" || bug.blamedPass() != "input")
      expectNothingToExplain(recordRecipe(bug.recipe()));
  }
  for (const char *name : {"attention", "blur"})
    expectNothingToExplain(recordRecipe(exampleRecipe(name)));
}

} // namespace

} // namespace lowerscope
