#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::vector<std::string> definersOf(const Snapshot &snapshot, OpId op) {
  std::vector<std::string> names;
  for (const Operand &operand : snapshot.operands(op)) {
    OpId definer = snapshot.definer(operand.value);
    names.emplace_back(operand.value == none ? "?"
                       : definer == none     ? "argument"
                                             : snapshot.ops[definer].name);
  }
  return names;
}

std::string resultType(const std::string &op) {
  return std::string(read(op)->results(0)[0].type);
}

const std::string loop = R"(func.func @sum(%m: memref<8xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %n step %n iter_args(%acc = %zero) -> (f32) {
    %x = memref.load %m[%i] : memref<8xf32>
    %s = arith.addf %acc, %x : f32
    scf.yield %s : f32
  }
  return %r : f32
}
)";

TEST(Reader, GivesEveryOpItsNameNestingAndSpan) {
  SnapshotPtr ir = read(loop);
  EXPECT_THAT(opNames(*ir), ElementsAre("func.func", "arith.constant", "arith.constant", "scf.for",
                                        "memref.load", "arith.addf", "scf.yield", "func.return"));
  EXPECT_EQ(ir->ops[0].symbol, "sum");
  EXPECT_EQ(ir->ops[4].parent, 3);
  EXPECT_EQ(ir->text(ir->ops[5].span), "%s = arith.addf %acc, %x : f32");
  EXPECT_EQ(std::pair(ir->ops[3].line, ir->ops[3].lastLine), std::pair(4, 8));
  EXPECT_EQ(ir->opAt(4, 8), 3);
  EXPECT_EQ(ir->opAtLine(8), 3);
}

TEST(Reader, TellsRegionArgumentsFromOperandsInCustomForm) {
  SnapshotPtr ir = read(loop);
  EXPECT_THAT(definersOf(*ir, 3), ElementsAre("arith.constant", "argument", "argument", "arith.constant"));
  Span arguments = ir->entryArguments(3);
  ASSERT_EQ(arguments.size(), 2);
  EXPECT_EQ(ir->values[arguments.begin].type, "index");
  EXPECT_EQ(ir->values[arguments.begin + 1].type, "f32");
}

TEST(Reader, ReadsAFileAsPeopleSaveIt) {
  std::string messy = "\xEF\xBB\xBF// a comment with %x = fake.op {\r\n\r\n" +
                      replaceAll(replaceAll(loop, "\n", " // }\r\n"), "  ", "\t");
  EXPECT_EQ(opNames(*read(messy)), opNames(*read(loop)));
  EXPECT_THAT(diffTexts(loop, messy)->changes, IsEmpty());
}

TEST(Reader, FollowsAnOpOverSeveralLines) {
  SnapshotPtr ir = read(R"(#id = affine_map<(d0) -> (d0)>
!t = tensor<4xf32>
func.func @f(%a: !t,
             %b: !t)
    -> !t {
  %0 = linalg.generic {
      indexing_maps = [#id, #id],
      iterator_types = ["parallel"]}
  ins(%a : !t)
  outs(%b : !t) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> !t
  func.return %0 : !t
})");
  EXPECT_THAT(opNames(*ir), ElementsAre("func.func", "linalg.generic", "linalg.yield", "func.return"));
  EXPECT_EQ(ir->results(1)[0].type, "tensor<4xf32>");
  EXPECT_EQ(ir->attribute(1, "indexing_maps"), "[affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>]");
  EXPECT_EQ(countOutputs(*ir, 1), 1);
}

TEST(Reader, ReadsGenericFormOfAnyDialect) {
  SnapshotPtr ir = read(
      R"(%0:2 = "my.pair"() <{a = "x}", b = affine_set<(d0) : (d0 >= 0)>}> {flag} : () -> (memref<4x!llvm.ptr, #my.space<a>>, i1)
"my.sink"(%0#1, %0#0) : (i1, memref<4x!llvm.ptr, #my.space<a>>) -> ())");
  EXPECT_THAT(opNames(*ir), ElementsAre("my.pair", "my.sink"));
  EXPECT_EQ(ir->values[ir->operands(1)[0].value].index, 1);
  EXPECT_EQ(ir->results(0)[0].type, "memref<4x!llvm.ptr, #my.space<a>>");
  EXPECT_EQ(ir->attribute(0, "a"), "\"x}\"");
  EXPECT_EQ(ir->attribute(0, "flag"), "");
}

TEST(Reader, ResolvesUsesAboveTheirDefinitionAndBranches) {
  SnapshotPtr ir = read(R"(func.func @f() {
  cf.br ^bb2
^bb1(%a: i32):  // pred: ^bb2
  my.use %late, %a : i32
  return
^bb2:
  %late = my.make : i32
  cf.br ^bb1(%late : i32)
})");
  EXPECT_THAT(definersOf(*ir, 2), ElementsAre("my.make", "argument"));
  EXPECT_EQ(ir->blocks[ir->successors(1)[0]].label, "^bb2");
  EXPECT_EQ(ir->blocks[ir->successors(5)[0]].label, "^bb1");
}

TEST(Reader, KeepsGoingInInvalidIr) {
  SnapshotPtr ir = read(R"("func.func"() ({
  %0 = "a.b"(<<UNKNOWN SSA VALUE>>, %nowhere) : (i32, i32) -> i32
  %1 = a.open (%0, [1 : tensor<4x
  %2 = a.next %1 : i32
)");
  EXPECT_THAT(opNames(*ir), ElementsAre("func.func", "a.b", "a.open", "a.next"));
  EXPECT_THAT(definersOf(*ir, 3), ElementsAre("a.open"));
}

TEST(Reader, GuessesResultTypesByConvention) {
  EXPECT_EQ(resultType("%0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>"), "tensor<?xf32>");
  EXPECT_EQ(resultType("%0 = tensor.dim %a, %c : tensor<?xf32>"), "index");
  EXPECT_EQ(resultType("%0 = arith.cmpi eq, %a, %b : i64"), "i1");
  EXPECT_EQ(resultType("%0 = tensor.extract %a[%i] : tensor<4xf16>"), "f16");
  EXPECT_EQ(
      resultType("%0 = torch.aten.t %a : !torch.vtensor<[1,2],f32> -> !torch.vtensor<[2,1],f32> loc(#l)"),
      "!torch.vtensor<[2,1],f32>");
  EXPECT_EQ(
      resultType(
          "%0 = linalg.transpose ins(%a : tensor<1x2xf32>) outs(%b : tensor<2x1xf32>) permutation = [1, 0]"),
      "tensor<2x1xf32>");
}

TEST(Reader, RefusesNestingBeyondTheLimit) {
  std::string deep;
  for (int i = 0; i < 100000; ++i)
    deep += "a.b {\n";
  EXPECT_THAT(errorOf([&] { read(deep); }), HasSubstr("nest more than 256 deep"));
}

TEST(Reader, RefusesAnAliasThatExplodes) {
  std::string text = "#a0 = [1, 1]\n";
  for (int i = 1; i < 60; ++i)
    text += concat("#a", i, " = [#a", i - 1, ", #a", i - 1, "]\n");
  EXPECT_THAT(errorOf([&] { read(text + "a.b {x = #a59}"); }), HasSubstr("expands to more than"));
}

TEST(IrText, SetsLocationsAsideAndWritesAliasesOut) {
  LocationPool pool;
  IrText ir = normalizePrinted(R"ir(#map = affine_map<(d0) -> (d0)>
#loc1 = loc("a.py":1:2)
a.f(%x: i32 loc(#loc1)) {m = #map, s = " loc(#map)"} loc(#loc2)
#loc2 = loc(callsite(#loc1 at "b.py":3:4))

{-#
  dialect_resources: {}
#-}
)ir",
                               pool);
  EXPECT_EQ(ir.text, "a.f(%x: i32) {m = affine_map<(d0) -> (d0)>, s = \" loc(#map)\"}\n");
  EXPECT_THAT(pointsIn(ir.locationAt(1)), ElementsAre(SourcePoint{"a.py", 1, 2}, SourcePoint{"b.py", 3, 4}));
}

TEST(Reader, AListOfAccessesInBracesIsNoRegion) {
  EXPECT_THAT(
      opNames(*read("t.dispatch @k {\n  ro %a[%b for %c] : !t.r,\n  wo %d[%b for %c] : !t.r\n}\nt.next\n")),
      ElementsAre("t.dispatch", "t.next"));
}

} // namespace
} // namespace lowerscope
