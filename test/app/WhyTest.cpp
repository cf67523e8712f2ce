#include "core/support/BundledFile.h"
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

using testing::AllOf;

class Why : public Terminal {
protected:
  /// Null where the answer has no reason of that kind.
  Json reason(const std::string &arguments, std::string_view kind) const {
    Json answer = json("why " + arguments);
    auto found = std::ranges::find(answer["reasons"], kind,
                                   [](const Json &one) { return one["kind"].get<std::string>(); });
    return found == answer["reasons"].end() ? Json() : *found;
  }
  std::string words(const std::string &arguments, std::string_view kind) const {
    Json found = reason(arguments, kind);
    return found.is_null() ? "none" : found["explanation"].get<std::string>();
  }
  /// Such as "write 3".
  static Words roles(const Json &reason) {
    Words all;
    for (const Json &other : reason.at("related"))
      all.push_back(concat(other["role"].get<std::string>(), ' ', other["origin"]["line"].get<int>()));
    return all;
  }
  void function(std::string_view head, std::string_view body, std::string_view after = {}) const {
    write("f.mlir", concat("func.func @f", head, " {\n", body, "\n}\n", after));
  }

  const std::string bufferized = "f.mlir --pipeline 'one-shot-bufferize{bufferize-function-boundaries}' ";
};

constexpr const char *patched =
                         R"(%x = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
%y = tensor.insert_slice %s into %x[0][2][1] : tensor<2xf32> into tensor<8xf32>
%z = tensor.extract %x[%i] : tensor<8xf32>
return %y, %z : tensor<8xf32>, f32)",
                     *patchedHead =
                         "(%a: tensor<8xf32>, %s: tensor<2xf32>, %i: index) -> (tensor<8xf32>, f32)";

TEST_F(Why, ACopyHasItsDefinitionWriteAndRead) {
  function(patchedHead, patched);
  for (const char *op : {"--op memref.copy", "--op memref.alloc", "--step 0 --op tensor.insert_slice",
                         "--step 0 --op tensor.extract"}) {
    Json conflict = reason(bufferized + op, "conflict");
    EXPECT_THAT(roles(conflict), ElementsAre("definition 2", "write 3", "read 4")) << op;
    EXPECT_EQ(conflict["evidence"], "exact");
  }
  EXPECT_EQ(words(bufferized + "--op 'memref.copy#2'", "conflict"), "none");
  EXPECT_THAT(words(bufferized + "--op 'memref.copy#2'", "copy"),
              HasSubstr("work of the tensor.insert_slice"));
  EXPECT_THAT(sh("lowerscope export " + bufferized + "--op memref.copy --why --format dot -o -"),
              AllOf(HasSubstr("label=\"overwrites\""), HasSubstr("label=\"read later\"")));
}

TEST_F(Why, WithoutTheCompilerAConflictIsInferred) {
  function(patchedHead, patched);
  sh("lowerscope run " + bufferized + "--save f.lscope");
  EXPECT_EQ(reason("f.lscope --op memref.copy", "conflict")["evidence"], "inferred");
  EXPECT_THAT(sh("lowerscope why f.lscope --op memref.copy"), HasSubstr("was not asked"));
}

TEST_F(Why, TwoWritersOfOneTensorGetOneAnswerAlsoFromALog) {
  function("(%a: tensor<4xf32>, %b: tensor<4xf32>, %z: f32) -> (tensor<f32>, tensor<f32>)",
           R"(%e = tensor.empty() : tensor<f32>
%zero = linalg.fill ins(%z : f32) outs(%e : tensor<f32>) -> tensor<f32>
%p = linalg.dot ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
%q = linalg.dot ins(%b, %b : tensor<4xf32>, tensor<4xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
return %p, %q : tensor<f32>, tensor<f32>)");
  // The analysis names one of two conflicts, by the addresses of the ops.
  for (int run = 0; run < 6; ++run)
    EXPECT_THAT(roles(reason(bufferized + "--op memref.copy", "conflict")),
                ElementsAre("definition 3", "write 4", "read 5"));
  sh("mlir-opt-22 f.mlir --one-shot-bufferize=bufferize-function-boundaries --mlir-print-ir-before-all "
     "--mlir-print-ir-after-all 2> f.log");
  EXPECT_THAT(roles(reason("f.log --tool mlir-opt-22 --op memref.copy", "conflict")),
              ElementsAre("definition 4", "write 5", "read 6"));
}

TEST_F(Why, ACopyWithNoConflictNamesTheOption) {
  function("(%t: tensor<8xf32>, %v: f32, %i: index) -> tensor<8xf32>",
           "%r = tensor.insert %v into %t[%i] : tensor<8xf32>\nreturn %r : tensor<8xf32>");
  EXPECT_THAT(words("f.mlir --pipeline one-shot-bufferize --op memref.copy", "not-writable"),
              HasSubstr("bufferize-function-boundaries"));
  EXPECT_THAT(words("f.mlir --pipeline 'one-shot-bufferize{bufferize-function-boundaries "
                    "no-analysis-func-filter=f}' --op memref.copy",
                    "copy"),
              HasSubstr("no-analysis-func-filter"));
}

TEST_F(Why, FusionNamesItsConditionAndItsPatterns) {
  function("(%a: tensor<8xf32>, %s: tensor<f32>) -> tensor<f32>",
           R"(%x = linalg.dot ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%s : tensor<f32>) -> tensor<f32>
%y = linalg.exp ins(%x : tensor<f32>) outs(%s : tensor<f32>) -> tensor<f32>
return %y : tensor<f32>)");
  EXPECT_THAT(words("f.mlir --pipeline linalg-fuse-elementwise-ops --op linalg.exp", "not-fused"),
              HasSubstr("linalg-generalize-named-ops"));
  Json found = reason(
      "f.mlir --pipeline linalg-generalize-named-ops,linalg-fuse-elementwise-ops --op 'linalg.generic#2'",
      "not-fused");
  EXPECT_THAT(found["explanation"].get<std::string>(),
              AllOf(HasSubstr("has a reduction loop"), HasSubstr("FuseElementwiseOps")));
  EXPECT_THAT(roles(found), ElementsAre("producer 2", "consumer 3"));
  EXPECT_EQ(found["evidence"], "inferred");
}

TEST_F(Why, VectorizationNamesItsCondition) {
  for (auto [size, sizes, condition] :
       {std::tuple("?", "", "Give vector sizes"),
        {"16", "vector_sizes [8]", "has size 16, and its vector size is 8"}}) {
    function(replaceAll("(%a: T) -> T", "T", concat("tensor<", size, "xf32>")),
             replaceAll("%x = linalg.exp ins(%a : T) outs(%a : T) -> T\nreturn %x : T", "T",
                        concat("tensor<", size, "xf32>")),
             concat(R"(module attributes {transform.with_named_sequence} {
transform.named_sequence @__transform_main(%root: !transform.any_op) {
%op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
transform.structured.vectorize %op )",
                    sizes, " : !transform.any_op\ntransform.yield\n}}"));
    EXPECT_THAT(words("f.mlir --pipeline transform-interpreter --op linalg.exp", "not-vectorized"),
                HasSubstr(condition));
  }
  function("(%m: memref<64xf32>)", "affine.for %i = 1 to 64 {\n%v = affine.load %m[%i - 1] : "
                                   "memref<64xf32>\naffine.store %v, %m[%i] : memref<64xf32>\n}\nreturn");
  EXPECT_THAT(
      words("f.mlir --pipeline 'func.func(affine-super-vectorize{virtual-vector-size=8})' --op affine.for",
            "not-vectorized"),
      HasSubstr("not parallel"));
}

TEST_F(Why, AnOpIsAliveByAChainOfUsesOrIsNot) {
  function("(%a: f32, %n: index) -> f32",
           R"(%r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %a) -> (f32, f32) {
%s = math.sin %x : f32
%c = math.cos %y : f32
scf.yield %s, %c : f32, f32
}
%idle = math.exp %a : f32
return %r#0 : f32)",
           "memref.global \"private\" @table : memref<4xf32>\n");
  const std::string source = "f.mlir --pipeline strip-debuginfo --step 0 --op ";
  EXPECT_THAT(roles(reason(source + "math.sin", "alive")), ElementsAre("use 5", "then 8"));
  EXPECT_THAT(words(source + "math.cos", "unused"), HasSubstr("remove-dead-values"));
  EXPECT_THAT(words(source + "math.exp", "unused"), HasSubstr("canonicalize"));
  EXPECT_THAT(words(source + "memref.global", "unused"), HasSubstr("symbol-dce"));
}

TEST_F(Why, RemarksAreAskedForAndStandOnTheirOps) {
  const std::string source = "a.mlir --tool mlir-opt-22 --pipeline test-remark ";
  Json remark = reason(source + "--op 'arith.addi#2'", "remark");
  EXPECT_THAT(remark["explanation"].get<std::string>(), HasSubstr("test-remark remarks: [Missed]"));
  EXPECT_EQ(remark["related"][0]["op"], json("history " + source + "--op 'arith.addi#2'")["selected"][0]);
  EXPECT_EQ(words("a.mlir --pipeline cse --op arith.addi", "remark"), "none");
}

class Declines : public Why {
protected:
  Json finding(const std::string &arguments) const { return json("run " + arguments, 1)["findings"][0]; }
};

TEST_F(Declines, NameThePatternAndTheNearestFormAlsoWhenSaved) {
  function("(%a: vector<5xf32>) -> vector<5xf32>",
           "%r = arith.addf %a, %a : vector<5xf32>\nreturn %r : vector<5xf32>");
  Json live = finding("f.mlir --pipeline convert-arith-to-spirv --save f.lscope");
  EXPECT_EQ(live["patterns"][0]["pattern"], "ElementwiseOpPattern");
  EXPECT_EQ(live["nearest"]["to"], "vector<4xf32>");
  EXPECT_EQ(json("show f.lscope")["findings"][0], live);
}

TEST_F(Declines, OfTorchOpsFindTheOperandAndTheOpset) {
  constexpr const char *head = "(%x: !torch.vtensor<[1,1,4,4],f32>) -> !torch.vtensor<[1,1,8,8],f32>";
  function(head, R"(%none = torch.constant.none
%two = torch.constant.float 2.0
%scales = torch.prim.ListConstruct %two, %two : (!torch.float, !torch.float) -> !torch.list<float>
%r = torch.aten.upsample_nearest2d.vec %x, %none, %scales : !torch.vtensor<[1,1,4,4],f32>, !torch.none, !torch.list<float> -> !torch.vtensor<[1,1,8,8],f32>
return %r : !torch.vtensor<[1,1,8,8],f32>)");
  EXPECT_THAT(finding("f.mlir --preset torch-to-tosa")["explanation"].get<std::string>(),
              AllOf(HasSubstr("ConvertAtenOp<Aten__InterpolateSizeListScaleListOp>"),
                    HasSubstr("false in place of !torch.none")));
  function("(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> attributes "
           "{torch.onnx_meta.opset_version = 17 : si64}",
           "%r = torch.operator \"onnx.Gelu\"(%x) : (!torch.vtensor<[4],f32>) -> "
           "!torch.vtensor<[4],f32>\nreturn %r : !torch.vtensor<[4],f32>");
  EXPECT_THAT(finding("f.mlir --preset onnx-to-linalg")["nearest"]["change"].get<std::string>(),
              HasSubstr("is 20 in place of 17"));
}

TEST_F(Declines, TwoMessagesAreOneFindingAndASharedPatternCounts) {
  function("(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32>", R"(%how = torch.constant.str "erf"
%r = torch.aten.gelu %x, %how : !torch.vtensor<[4],f32>, !torch.str -> !torch.vtensor<[4],f32>
return %r : !torch.vtensor<[4],f32>)");
  Json findings = json("run f.mlir --preset torch-to-linalg", 1)["findings"];
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0]["explanation"].get<std::string>(),
              AllOf(HasSubstr("none or tanh"), HasSubstr("failed to legalize"),
                    HasSubstr("ConvertElementwiseOp"), Not(HasSubstr("no pattern"))));
}

class ExamplePlugin : public Why {
protected:
  static std::string command(int attempt) {
    return concat(" --source-root ", bundledFile("examples/plugin").string(),
                  " -- lowerscope-opt f.mlir --load-pass-plugin=",
                  bundledFile("../../lib/lowerscope/example-plugin.so").string(),
                  " '--pass-pipeline=builtin.module(example-to-linalg{attempt=", attempt, "})'");
  }
};

TEST_F(ExamplePlugin, ASourceRootListsThePatternsMessages) {
  function(
      "(%a: tensor<4xf32>) -> tensor<4xf32>",
      "%r = tosa.add %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>\nreturn %r : tensor<4xf32>");
  Json finding = Json::parse(sh("lowerscope run --json" + command(0), 1))["findings"][0];
  EXPECT_EQ(finding["nearest"]["change"], "with i32 in place of f32");
  Json failure = finding["patterns"][0]["failures"][1];
  EXPECT_EQ(failure["message"], "only integers are lowered");
  std::string source = readFile(bundledFile("examples/plugin/Lowering.cpp"));
  EXPECT_THAT(splitLines(source).at(failure["line"].get<int>() - 1), HasSubstr("only integers"));
}

TEST_F(ExamplePlugin, AMissingOpLeadsToSimilarOnesAndToATestThatTellsTheAttemptsApart) {
  write("f.mlir", readFile(bundledFile("examples/plugin/clamp.mlir")));
  std::string answer = sh("lowerscope why --op tosa.maximum" + command(0));
  EXPECT_THAT(answer, AllOf(HasSubstr("has no pattern for tosa.maximum"), HasSubstr("arith.minsi"),
                            HasSubstr("tosa.add is like it"), HasSubstr("| template")));
  EXPECT_LT(answer.find("tosa.minimum is like it"), answer.find("tosa.add is like it"));

  EXPECT_THAT(sh("lowerscope export --op tosa.maximum --format lit -o t.mlir" + command(0)),
              HasSubstr("fails for this reason"));
  EXPECT_THAT(content("t.mlir"), Not(HasSubstr("tosa.minimum")));
  sh("lowerscope export --op tosa.maximum --format lit -o t.mlir" + command(3));
  EXPECT_THAT(content("t.mlir"), AllOf(HasSubstr("CHECK-LABEL: func.func @tosa_maximum("),
                                       HasSubstr("%[[MAXSI:.+]] = arith.maxsi %[[IN]]")));
  for (int attempt : {2, 3})
    sh(concat(replaceAll(command(attempt).substr(command(attempt).find("-- ") + 3), "f.mlir", "t.mlir"),
              " --mlir-print-local-scope | FileCheck-22 t.mlir"),
       attempt == 3 ? 0 : 1);
}

TEST_F(Why, ARowOfUnsupportedIsOpenedReducedAndTested) {
  function("(%a: tensor<1x4x4xf32>, %z: tensor<1xf32>) -> tensor<1x4x4xf32>",
           R"(%e = tosa.exp %a : (tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
%f = tosa.custom %e {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
%m = tosa.matmul %f, %f, %z, %z : (tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4xf32>
return %m : tensor<1x4x4xf32>)");
  const std::string source = "f.mlir --pipeline 'func.func(tosa-to-linalg)' --op tosa.matmul ";
  // The pass for named ops wants constant zero points, so it is no way out here.
  EXPECT_THAT(words(source, "no-pattern"), Not(HasSubstr("not in the pipeline")));
  sh("lowerscope unsupported " + source + "-o alone.mlir", 1);
  EXPECT_EQ(json("reduce " + source + "-o small.mlir")["verified"], true);
  EXPECT_EQ(json("export " + source + "--format lit -o test.mlir")["verified"], true);
  for (const char *file : {"alone.mlir", "small.mlir", "test.mlir"})
    EXPECT_THAT(content(file), AllOf(HasSubstr("= tosa.matmul"), Not(HasSubstr("tosa.custom")))) << file;
  EXPECT_THAT(
      sh("lowerscope reduce f.mlir --pipeline 'func.func(tosa-to-linalg)' --op 'tosa.matmul#2' -o x.mlir", 2),
      HasSubstr("has 1 row"));
}

TEST_F(Why, AnotherPassThatLowersTheOpIsNamed) {
  function("(%a: tensor<1x4x4xf32>) -> tensor<1x4x4xf32>",
           R"(%z = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
%m = tosa.matmul %a, %a, %z, %z : (tensor<1x4x4xf32>, tensor<1x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4xf32>
return %m : tensor<1x4x4xf32>)");
  EXPECT_THAT(words("f.mlir --pipeline 'func.func(tosa-to-linalg)' --op tosa.matmul ", "no-pattern"),
              HasSubstr("tosa-to-linalg-named, which is not in the pipeline, lowers it"));
}

TEST_F(Why, AnOpThatIsOnlyLeftOverGetsATestToo) {
  function("(%a: f32) -> f32", "%e = math.exp %a : f32\n%s = math.sin %e : f32\n%c = math.cos %s : f32\n%r = "
                               "math.erfc %c : f32\nreturn %r : f32");
  const std::string source = "f.mlir --pipeline convert-math-to-llvm --op math.erfc ";
  EXPECT_THAT(sh("lowerscope export " + source + "--format lit -o test.mlir"),
              HasSubstr("fails for this reason"));
  EXPECT_THAT(content("test.mlir"), HasSubstr("CHECK-NOT: math.erfc"));
  EXPECT_EQ(json("reduce " + source + "-o small.mlir")["ops"]["after"], 3);
}

TEST_F(Why, ATestFailsForAnOpAboveItsLabel) {
  write("f.mlir", R"(func.func private @helper(%t: tensor<*xf32>) -> tensor<*xf32> {
  %r = tosa.exp %t : (tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}
func.func @main(%t: tensor<*xf32>) -> tensor<*xf32> {
  %r = call @helper(%t) : (tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
})");
  sh("lowerscope export f.mlir --pipeline 'func.func(tosa-to-linalg)' --format lit -o test.mlir");
  EXPECT_THAT(sh("lowerscope-opt test.mlir | FileCheck-22 test.mlir", 1), HasSubstr("excluded string found"));
  sh("lowerscope-opt test.mlir | sed s/tosa.exp/math.exp/ | FileCheck-22 test.mlir");
}

TEST_F(Why, AnOpOfALaterPassIsNotSaidToLackAPattern) {
  write("f.mlir", replaceAll(R"(func.func @f(%a: T, %d: !torch.int) -> (T, T, T) {
  %none = torch.constant.none
  %0 = torch.aten.cumsum %a, %d, %none : T, !torch.int, !torch.none -> T
  %1 = torch.aten.sigmoid %a : T -> T
  %l = torch.prim.ListConstruct %d : (!torch.int) -> !torch.list<int>
  %2 = torch.aten.flip %a, %l : T, !torch.list<int> -> T
  return %0, %1, %2 : T, T, T
})",
                             "T", "!torch.vtensor<[4,8],f32>"));
  sh("lowerscope run f.mlir --preset torch-to-linalg --save f.lscope", 1);
  for (std::string source : {"f.mlir --preset torch-to-linalg", "f.lscope --trust"}) {
    EXPECT_THAT(words(source + " --op torch.aten.sigmoid", "not-reached"),
                HasSubstr("convert-torch-to-linalg comes later"));
    EXPECT_THAT(words(source + " --op torch.aten.flip", "declined"), HasSubstr("ConvertAtenFlipOp"));
  }
  EXPECT_EQ(reason("f.lscope --op torch.aten.sigmoid", "not-reached")["evidence"], "inferred");
}

TEST_F(Why, AnOptionThatCopiesAlwaysIsBlamedBeforeAConflict) {
  function("(%a: tensor<8xf32>, %x: f32, %i: index) -> (tensor<8xf32>, f32)",
           "%w = tensor.insert %x into %a[%i] : tensor<8xf32>\n%r = tensor.extract %a[%i] : tensor<8xf32>\n"
           "return %w, %r : tensor<8xf32>, f32");
  const std::string source = "f.mlir --op memref.copy --pipeline "
                             "'one-shot-bufferize{bufferize-function-boundaries copy-before-write}'";
  EXPECT_EQ(words(source, "conflict"), "none");
  EXPECT_THAT(words(source, "copy"), HasSubstr("The option copy-before-write"));
}

TEST_F(Why, AConverterThatRanTooEarlyStaysInTheReproducer) {
  function(
      "(%m: memref<9x9xi8>, %i: index) -> i8",
      R"(%s = memref.subview %m[%i, 1] [2, 2] [1, 1] : memref<9x9xi8> to memref<2x2xi8, strided<[9, 1], offset: ?>>
%v = memref.load %s[%i, %i] : memref<2x2xi8, strided<[9, 1], offset: ?>>
return %v : i8)");
  for (const char *verb : {"reduce", "export --format reproducer"}) {
    sh(concat("lowerscope ", verb,
              " f.mlir -o out.mlir --pipeline "
              "lower-affine,expand-strided-metadata,convert-to-llvm,reconcile-unrealized-casts"));
    EXPECT_THAT(sh("lowerscope run out.mlir"), HasSubstr("Run lower-affine after expand-strided-metadata"))
        << verb;
  }
}

TEST_F(Why, ASymbolThatAPassRemovedIsTheCause) {
  write("f.mlir", R"(func.func private @kept() { return }
func.func private @twin() { return }
func.func @f() -> (() -> ()) {
  %twin = func.constant @twin : () -> ()
  return %twin : () -> ()
})");
  Json finding =
      json("run f.mlir --tool mlir-opt-19 --pipeline duplicate-function-elimination", 1)["findings"][0];
  EXPECT_EQ(finding["cause"]["origin"]["line"], 2);
}

TEST_F(Why, SizesThatACastHidAreBlamedOnTheInput) {
  Json finding = json("run --example mismatched-matmul", 1)["findings"][0];
  EXPECT_EQ(finding["pass"], "canonicalize");
  EXPECT_EQ(finding["cause"]["step"], 0);
  EXPECT_THAT(finding["cause"].dump(), HasSubstr("A cast hid its sizes"));
}

TEST_F(Why, AnElementwiseOpBehindACastIsBlamedAlikeAndReducedWithItsOwnMessage) {
  function("(%x: tensor<4x9xf32>, %o: tensor<4x8xf32>) -> tensor<4x8xf32>",
           R"(%w = tensor.cast %x : tensor<4x9xf32> to tensor<?x?xf32>
%y = linalg.exp ins(%w : tensor<?x?xf32>) outs(%o : tensor<4x8xf32>) -> tensor<4x8xf32>
return %y : tensor<4x8xf32>)");
  EXPECT_EQ(json("run f.mlir --pipeline canonicalize", 1)["findings"][0]["cause"]["step"], 0);
  sh("lowerscope reduce f.mlir --pipeline canonicalize -o small.mlir");
  std::string message = json("run small.mlir --pipeline canonicalize", 1)["findings"][0]["message"];
  EXPECT_THAT(message, Not(HasSubstr("to be 9")));
  EXPECT_THAT(content("small.mlir"), HasSubstr("Result: error: " + message));
}

TEST_F(Why, AWrongNestingGetsARepair) {
  Json finding = json("run a.mlir --pipeline 'cse,func.func(symbol-dce)' --suggest", 1)["findings"][0];
  EXPECT_EQ(finding["kind"], "nesting");
  EXPECT_EQ(finding["fix"]["pipeline"], "builtin.module(cse,symbol-dce)");
  EXPECT_EQ(json("run a.mlir --pipeline 'llvm.func(cse)' --suggest")["findings"][0]["fix"]["pipeline"],
            "builtin.module(func.func(cse))");
  EXPECT_THAT(sh("lowerscope run a.mlir --pipeline 'affine-loop-tile,func.func(convert-func-to-llvm)'", 2),
              HasSubstr("works: builtin.module(func.func(affine-loop-tile),convert-func-to-llvm)"));
}

} // namespace
} // namespace lowerscope
