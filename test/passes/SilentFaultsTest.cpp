#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

/// Each as "kind, pass, line: headline".
std::vector<std::string> warningsOf(const Analysis &run) {
  Report report = examine(run, {});
  EXPECT_EQ(report.outcome, Outcome::Ok) << run.trace().output;
  std::vector<std::string> warnings;
  for (const Finding &finding : report.findings) {
    Cause cause = finding.cause.value_or(Cause());
    warnings.push_back(concat(kindName(finding.explanation.kind), ", ", run.trace().steps[cause.step].pass,
                              ", ", cause.origin.value_or(Origin()).input.where.line, ": ",
                              finding.explanation.headline));
  }
  return warnings;
}

std::vector<std::string> warningsOf(std::string_view text, const std::string &pipeline,
                                    const std::string &tool = "lowerscope-opt") {
  return warningsOf(recordFile(fileWith(text), tool, pipeline));
}

auto isOnly(const std::string &start, const std::string &part = {}) {
  return ElementsAre(testing::AllOf(StartsWith(start), HasSubstr(part)));
}

TEST(SilentFaults, AreFoundInTheCasesWithoutRunningThem) {
  auto ofCase = [](const char *name) { return warningsOf(recordRecipe(loadCase(name).recipe())); };
  EXPECT_THAT(ofCase("expand-shape-impossible-cast"),
              isOnly("impossible-cast, canonicalize, 6", "is 1, but it is 6"));
  EXPECT_THAT(ofCase("view-dynamic-to-static"),
              isOnly("assumed-size, convert-torch-to-linalg, 16", "dimension 2 is 5"));
  EXPECT_THAT(ofCase("view-merges-batch"),
              isOnly("assumed-size, convert-torch-to-linalg, 14", "dimension 1 is 1"));
  EXPECT_THAT(ofCase("lower-affine-too-early"),
              isOnly("leftover, convert-linalg-to-loops, 2", "affine.apply"));
}

TEST(SilentFaults, AreNotFoundInHealthyPrograms) {
  for (const std::string &name : casesOfKind({"ok"}))
    EXPECT_THAT(warningsOf(recordRecipe(loadCase(name).recipe())), IsEmpty()) << name;
  for (const char *name : {"attention", "blur"})
    EXPECT_THAT(warningsOf(recordRecipe(exampleRecipe(name))), IsEmpty()) << name;
  EXPECT_THAT(
      warningsOf(recordRecipe({testFile("workloads/gpt2.mlir"), {presetNamed("torch-to-linalg").stage}})),
      IsEmpty());
  std::string dynamicModel = loadCase("resnet50-dynamic-batch-tosa").input;
  EXPECT_THAT(warningsOf(recordRecipe({dynamicModel, {presetNamed("torch-to-linalg").stage}})), IsEmpty());
}

TEST(ImpossibleCast, IsFoundThroughAnUnrankedTypeAndReportedOnce) {
  EXPECT_THAT(warningsOf(R"(func.func @f(%a: tensor<4xf32>) -> tensor<2x2xf32> {
  %any = tensor.cast %a : tensor<4xf32> to tensor<*xf32>
  %r = tensor.cast %any : tensor<*xf32> to tensor<2x2xf32>
  return %r : tensor<2x2xf32>
})",
                         "one-shot-bufferize"),
              isOnly("impossible-cast, input, 3", "rank 2, but it is 1"));
}

TEST(ImpossibleCast, CountsOnlyWhereItIsSureToRun) {
  std::string start = R"(func.func @f(%c: i1, %b: tensor<4xf32>) -> tensor<4xf32> {
  %five = arith.constant 5 : index
  %a = tensor.empty(%five) : tensor<?xf32>
)",
              cast = "%r = tensor.cast %a : tensor<?xf32> to tensor<4xf32>\n";
  auto ending = [&](const std::string &rest) {
    return warningsOf(concat(start, rest, " : tensor<4xf32>\n}"), "symbol-dce");
  };
  EXPECT_THAT(ending(cast + "return %r"), isOnly("impossible-cast, input, 4", "is 4, but it is 5"));
  EXPECT_THAT(ending(cast + "return %b"), IsEmpty());
  EXPECT_THAT(
      ending(concat("%s = scf.if %c -> tensor<4xf32> {\n", cast,
                    "scf.yield %r : tensor<4xf32>\n} else {\nscf.yield %b : tensor<4xf32>\n}\nreturn %s")),
      IsEmpty());
}

/// A view whose new sizes are numbers, `%n` for the size of dimension 0, and `%nm` for that of 0 times that
/// of 1.
std::vector<std::string> warningsOfView(const std::string &from, const std::vector<std::string> &sizes,
                                        const std::string &to) {
  std::string in = concat("!torch.vtensor<[", from, "],f32>"), out = concat("!torch.vtensor<[", to, "],f32>"),
              constants;
  std::vector<std::string> names;
  for (const std::string &size : sizes) {
    names.push_back(size.starts_with('%') ? size : concat("%size", names.size()));
    if (!size.starts_with('%'))
      constants += concat(names.back(), " = torch.constant.int ", size, ' ');
  }
  return warningsOf(concat("func.func @f(%a: ", in, ") -> ", out, " {\n", constants,
                           "%0 = torch.constant.int 0 %1 = torch.constant.int 1\n"
                           "%n = torch.aten.size.int %a, %0 : ",
                           in,
                           ", !torch.int -> !torch.int\n"
                           "%m = torch.aten.size.int %a, %1 : ",
                           in,
                           ", !torch.int -> !torch.int\n"
                           "%nm = torch.aten.mul.int %n, %m : !torch.int, !torch.int -> !torch.int\n"
                           "%sizes = torch.prim.ListConstruct ",
                           join(names, ", "), " : (",
                           join(std::vector<std::string>(names.size(), "!torch.int"), ", "),
                           ") -> !torch.list<int>\n"
                           "%r = torch.aten.view %a, %sizes : ",
                           in, ", !torch.list<int> -> ", out, "\nreturn %r : ", out, "\n}"),
                    "torch-backend-to-linalg-on-tensors-backend-pipeline", "torch-mlir-opt");
}

TEST(AssumedSize, IsAWarningOnlyWhereTheViewAcceptsOthers) {
  EXPECT_THAT(warningsOfView("?,?", {"2", "6"}, "2,6"), isOnly("assumed-size, convert-torch-to-linalg, 7"));
  EXPECT_THAT(warningsOfView("?,?,8", {"-1", "8"}, "?,8"), isOnly("assumed-size"));
  EXPECT_THAT(warningsOfView("?,4", {"3", "4"}, "3,4"), IsEmpty());
  EXPECT_THAT(warningsOfView("?,?", {"%n", "4"}, "?,4"), IsEmpty());
  EXPECT_THAT(warningsOfView("?,?", {"1", "1"}, "1,1"), IsEmpty());
  EXPECT_THAT(warningsOfView("?,6", {"%n", "2", "3"}, "?,2,3"), IsEmpty());
}

TEST(AssumedSize, IsNoWarningForTheInnerSizeOfAProduct) {
  EXPECT_THAT(
      warningsOf(
          R"(func.func @f(%a: !torch.vtensor<[?,?],f32>, %b: !torch.vtensor<[6,3],f32>) -> !torch.vtensor<[?,3],f32> {
  %r = torch.aten.mm %a, %b : !torch.vtensor<[?,?],f32>, !torch.vtensor<[6,3],f32> -> !torch.vtensor<[?,3],f32>
  return %r : !torch.vtensor<[?,3],f32>
})",
          "torch-backend-to-linalg-on-tensors-backend-pipeline", "torch-mlir-opt"),
      IsEmpty());
}

TEST(LostSize, IsFoundWhereBufferizationInfersAResult) {
  EXPECT_THAT(warningsOf(R"(func.func @f(%a: tensor<?xf32>) -> tensor<4xf32> {
  %r = tensor.cast %a : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
})",
                         "cse,one-shot-bufferize{bufferize-function-boundaries}"),
              isOnly("lost-size, one-shot-bufferize, 1", "Result 0 of @f"));
}

/// A run of passes that give these texts.
std::vector<std::string> warningsOfSteps(const std::vector<std::string> &texts) {
  Trace trace{.recipe = {.stages = {Stage()}}, .ending = Ending::Finished};
  for (const std::string &text : texts) {
    Step step = inputStep(verbatim(text));
    step.number = trace.steps.size();
    if (step.number > 0)
      std::tie(step.before, step.pass, step.changed) =
          std::tuple(step.number - 1, concat("pass", step.number), true);
    trace.steps.push_back(std::move(step));
  }
  return warningsOf({std::make_shared<const Trace>(std::move(trace)), nullptr});
}

TEST(LostSize, IsAWarningOnlyIfItNeverComesBack) {
  auto withResult = [](const char *type) {
    return replaceAll(R"(func.func @f(%a: tensor<4x6xf32>) -> tensor<1x1xf32> {
  %e = tosa.exp %a : (tensor<4x6xf32>) -> T
  %r = my.total %e : (T) -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}
)",
                      "T", type);
  };
  std::string whole = withResult("tensor<4x6xf32>"), lost = withResult("tensor<?x6xf32>");
  EXPECT_THAT(warningsOfSteps({whole, lost, whole}), IsEmpty());
  EXPECT_THAT(warningsOfSteps({whole, lost, whole, lost, "llvm.func @f() {\n  llvm.return\n}\n"}),
              isOnly("lost-size, pass3, 2", "ends as tensor<?x6xf32>"));
  EXPECT_THAT(warningsOfSteps({whole, withResult("tensor<*xf32>")}), isOnly("lost-size, pass1, 2"));
}

TEST(LostSize, IsFoundInASignature) {
  std::string whole = "func.func @f(%a: tensor<4xf32>, %b: i1) {\n  return\n}\n";
  EXPECT_THAT(warningsOfSteps({whole, replaceAll(whole, "tensor<4", "memref<4")}), IsEmpty());
  EXPECT_THAT(warningsOfSteps({whole, replaceAll(whole, "tensor<4", "memref<4"),
                               replaceAll(whole, "tensor<4", "memref<?")}),
              isOnly("lost-size, pass2, 1", "Argument 0 of @f"));
}

TEST(BadIndex, IsFoundOnceItIsAConstant) {
  auto atIndex = [](const char *op, int a, int b) {
    return warningsOf(concat("func.func @f(%t: tensor<3x?xf32>) -> f32 {\n%a = arith.constant ", a,
                             " : index %b = arith.constant ", b,
                             " : index\n%i = arith.subi %a, %b : index\n%r = tensor.extract ", op,
                             " : tensor<3x?xf32>\nreturn %r : f32\n}"),
                      "canonicalize,one-shot-bufferize{bufferize-function-boundaries}");
  };
  EXPECT_THAT(atIndex("%t[%a, %b]", 3, 0),
              isOnly("index-out-of-bounds, input, 4", "index 3 in dimension 0, which has size 3"));
  EXPECT_THAT(atIndex("%t[%a, %i]", 1, 2),
              isOnly("index-out-of-bounds, canonicalize, 4", "index -1 in dimension 1"));
  EXPECT_THAT(atIndex("%t[%a, %b]", 2, 99), IsEmpty());
}

TEST(BadIndex, IsFoundInSlicesAndGathers) {
  EXPECT_THAT(warningsOf(R"(func.func @f(%t: tensor<8xf32>) -> tensor<4xf32> {
  %at = arith.constant 6 : index
  %r = tensor.extract_slice %t[%at] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
})",
                         "cse"),
              isOnly("index-out-of-bounds, input, 3", "reaches index 9"));
  EXPECT_THAT(warningsOf(R"(func.func @f(%t: tensor<1x12x1xf32>) -> tensor<1x3x1xf32> {
  %at = "tosa.const"() <{values = dense<[[0, -2, 11]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %r = tosa.gather %t, %at : (tensor<1x12x1xf32>, tensor<1x3xi32>) -> tensor<1x3x1xf32>
  return %r : tensor<1x3x1xf32>
})",
                         "cse"),
              isOnly("index-out-of-bounds, input, 3", "index -2"));
}

TEST(BadIndex, IsFoundInAffineOpsTransfersAndSizeQueries) {
  auto of = [](const std::string &op, const std::string &type) {
    return warningsOf(concat("func.func @f(%m: memref<8xf32>, %x: f32) -> ", type,
                             " {\n%c = arith.constant 5 : index\n%r = ", op, "\nreturn %r : ", type, "\n}"),
                      "symbol-dce");
  };
  EXPECT_THAT(of("affine.load %m[8] : memref<8xf32>", "f32"), isOnly("index-out-of-bounds", "index 8"));
  EXPECT_THAT(of("affine.load %m[7] : memref<8xf32>", "f32"), IsEmpty());
  EXPECT_THAT(of("memref.dim %m, %c : memref<8xf32>", "index"), isOnly("index-out-of-bounds", "dimension 5"));
  EXPECT_THAT(of("vector.transfer_read %m[%c], %x {in_bounds = [true]} : memref<8xf32>, vector<4xf32>",
                 "vector<4xf32>"),
              isOnly("index-out-of-bounds", "index 8"));
  EXPECT_THAT(of("vector.create_mask %c : vector<16xi1>\n%v = vector.mask %r { vector.transfer_read %m[%c], "
                 "%x {in_bounds = [true]} : "
                 "memref<8xf32>, vector<16xf32> } : vector<16xi1> -> vector<16xf32>\nvector.print %v : "
                 "vector<16xf32>",
                 "vector<16xi1>"),
              IsEmpty());
  EXPECT_THAT(of("vector.transfer_read %m[%c], %x : memref<8xf32>, vector<4xf32>", "vector<4xf32>"),
              IsEmpty());
}

TEST(Leftover, IsNotWhatAConversionOfAFewOpsLeaves) {
  EXPECT_THAT(warningsOf(R"(func.func @f(%m: memref<8xf32>, %x: f32, %n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.for %j = %n to %n step %n {
      memref.store %x, %m[%j] : memref<8xf32>
    }
  }
  return
})",
                         "convert-scf-to-openmp"),
              IsEmpty());
}

TEST(Leftover, IsAnOpThatThePipelineMeantToRemove) {
  std::string text = R"(func.func @f(%a: f32) -> f32 {
  %s = arith.addf %a, %a : f32
  %r = math.exp %s : f32
  return %r : f32
})";
  EXPECT_THAT(warningsOf(text, "convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts"),
              isOnly("leftover", "math.exp"));
  EXPECT_THAT(warningsOf(text, "convert-arith-to-llvm"), IsEmpty());
  EXPECT_THAT(warningsOf(text, "convert-to-llvm,reconcile-unrealized-casts"), IsEmpty());
}

TEST(Leftover, IsACastOnlyOnceCastsWereToBeRemoved) {
  std::string text =
      "func.func @f(%a: index) -> index {\n  %s = arith.addi %a, %a : index\n  return %s : index\n}";
  EXPECT_THAT(warningsOf(text, "convert-arith-to-llvm"), IsEmpty());
  EXPECT_THAT(warningsOf(text, "convert-arith-to-llvm,reconcile-unrealized-casts"),
              isOnly("leftover", "the signature of @f was not converted"));
  EXPECT_THAT(warningsOf(text, "convert-arith-to-llvm,convert-func-to-llvm"),
              isOnly("leftover", "unrealized_conversion_cast"));
}

} // namespace

} // namespace lowerscope
