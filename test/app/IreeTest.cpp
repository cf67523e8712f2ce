#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

constexpr std::string_view cpu =
    " --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu "
    "--iree-llvmcpu-target-cpu=generic ";
constexpr std::string_view smallVectors =
    " --iree-hal-target-backends=llvm-cpu --iree-llvmcpu-target-cpu=x86-64-v3 "
    "--iree-llvmcpu-max-allowed-number-of-native-vectors=1 ";

class Iree : public Terminal {
protected:
  Iree() { std::filesystem::copy(testFile("inputs/iree"), folder.path()); }

  static std::string compiling(std::string_view file, std::string_view flags) {
    return concat(" --command 'iree-compile ", file, flags, "' ");
  }

  /// As "pass: op, line".
  static std::string causeIn(const Json &report) {
    const Json &cause = report.at("findings").at(0).at("cause");
    return concat(cause.at("pass").get<std::string>(),
                  cause.at("origin").is_null() ? ""
                                               : concat(": ", cause["origin"]["name"].get<std::string>(),
                                                        ", ", cause["origin"]["line"].get<int>()));
  }

  /// The start of a command that finds only these programs.
  std::string withOnly(std::string_view programs) const {
    sh(concat("mkdir -p only/bin && cp $(which lowerscope) only/bin && ln -sfn $(dirname $(which "
              "lowerscope))/../share only/share && ln -sf $(which lowerscope-run lowerscope-opt) only/bin"));
    for (std::string_view name : splitAtAny(programs, " "))
      writeScript(concat("only/bin/", name), concat("exec ", findProgram(std::string(name)), " \"$@\""));
    return "env -u VIRTUAL_ENV PATH=/bin:/usr/bin only/bin/";
  }
};

TEST_F(Iree, AnAdaptorThatRanNoPassChangedNothing) {
  Json steps = json("run mlp.mlir --preset iree-cpu")["steps"];
  std::set<Json> parents;
  Words changing;
  for (const Json &step : steps) {
    if (step["changed"] && !parents.contains(step["step"]))
      changing.push_back(step["pass"]);
    parents.insert(step["parent"]);
  }
  EXPECT_THAT(changing, Contains("iree-convert-to-llvm (so far)"));
  EXPECT_THAT(changing, Not(Contains("iree-op-pipeline-adaptor")));
}

TEST_F(Iree, DispatchesSayWhatWasFusedAndHowItWasTiled) {
  Json rows = json("dispatches net.mlir --preset iree-cpu")["dispatches"];
  ASSERT_EQ(rows.size(), 9);
  const Json &second = rows[3];
  EXPECT_EQ(second["name"], "main$async_dispatch_3_conv_2x16x16x16x16x3x3_f32");
  Words fused;
  for (const Json &origin : second["origins"])
    fused.push_back(
        concat(origin["name"].get<std::string>().substr(11), ':', origin["model"]["line"].get<int>()));
  EXPECT_THAT(fused, ElementsAre("convolution:6", "sub.Tensor:6", "mul.Tensor:6", "mul.Tensor:6",
                                 "add.Tensor:6", "relu:6"));
  EXPECT_EQ(second["tile_sizes"]["vector_reduction"], Json({0, 0, 0, 0, 8, 1, 1}));
  EXPECT_THAT(second["vector_types"], Contains("vector<1x8x2xf32>"));
  EXPECT_EQ(second["stack_bytes"], 16);
}

constexpr std::string_view twoKernels = R"(func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = arith.mulf %x, %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
func.func @g(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = math.sin %x : tensor<8xf32>
  %1 = arith.addf %0, %x : tensor<8xf32>
  return %1 : tensor<8xf32>
}
)";

// On a GPU each loses its locations, and gets shared memory of the same names. VMVX adds helpers to each, and
// then fails on halves.
TEST_F(Iree, KernelsStayApartOnOtherTargets) {
  write("products.mlir",
        R"(func.func @f(%x: tensor<4x8xf32>, %w: tensor<8x8xf32>) -> tensor<4x8xf32> {
  %0 = stablehlo.dot %x, %w : (tensor<4x8xf32>, tensor<8x8xf32>) -> tensor<4x8xf32>
  %1 = stablehlo.dot %0, %w : (tensor<4x8xf32>, tensor<8x8xf32>) -> tensor<4x8xf32>
  %2 = stablehlo.tanh %1 : tensor<4x8xf32>
  return %2 : tensor<4x8xf32>
})");
  write("products.mlir", replaceAll(content("products.mlir"), "f32", "f16"));
  for (std::string_view target :
       {" --iree-hal-target-device=hip --iree-rocm-target=gfx942", " --iree-hal-target-backends=vmvx"}) {
    Json rows = json("dispatches" + compiling("products.mlir", target))["dispatches"];
    ASSERT_EQ(rows.size(), 2) << target;
    EXPECT_EQ(rows[0]["origins"][0]["line"], 2);
    EXPECT_EQ(rows[1]["origins"][0]["line"], 3);
  }
}

TEST_F(Iree, OfOpsThatShareALocationEachLeadsToItsNamesake) {
  write("bits.mlir", R"(func.func @f(%x: tensor<16xi32>, %y: tensor<16xi32>) -> tensor<16xi32> {
  %0 = stablehlo.multiply %x, %y : tensor<16xi32>
  %1 = stablehlo.xor %0, %y : tensor<16xi32>
  return %1 : tensor<16xi32>
})");
  EXPECT_THAT(sh("lowerscope history bits.mlir --preset iree-cpu --step iree-codegen-generic-vectorization "
                 "--op arith.xori"),
              HasSubstr("llvm.xor"));
}

TEST_F(Iree, AnApproximatedSineIsNoMiscompile) {
  write("kernels.mlir", std::string(twoKernels));
  EXPECT_EQ(json("execute kernels.mlir --preset iree-cpu --entry g")["outcome"], "ok");
}

TEST_F(Iree, DoublesGetTheFlagThatKeepsThemAndThenTheOpThatDoesNotLink) {
  write("doubles.mlir", replaceAll(std::string(twoKernels), "f32", "f64"));
  EXPECT_THAT(sh("lowerscope execute doubles.mlir --preset iree-cpu --entry f", 2),
              HasSubstr("--iree-input-demote-f64-to-f32=false"));
  Json report =
      json("run" + compiling("doubles.mlir", concat(cpu, "--iree-input-demote-f64-to-f32=false")), 1);
  EXPECT_EQ(report["findings"][0]["op"]["name"], "llvm.intr.sin");
  EXPECT_EQ(report["findings"][0]["origin"]["line"], 6);
}

TEST_F(Iree, DispatchesSayThatTheRunFailed) {
  EXPECT_THAT(sh("lowerscope dispatches dim-in-loop.mlir --preset iree-cpu 2>&1"),
              HasSubstr("iree-flow-cleanup-tensor-shapes, so the list ends there"));
}

TEST_F(Iree, AnyModulesFunctionsAreListedAsDispatches) {
  Json rows =
      json(concat("dispatches ", testFile("inputs/three-functions.mlir"), " --pipeline cse"))["dispatches"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_FALSE(rows[0]["origins"].empty());
}

TEST_F(Iree, AVectorThatIsTooLargeOpensOnItsOpInItsDispatch) {
  Json report = json("run" + compiling("two.mlir", smallVectors), 1);
  EXPECT_EQ(report["findings"][0]["kind"], "over-limit");
  EXPECT_EQ(report["findings"][0]["op"]["name"], "vector.contract");
  EXPECT_THAT(report["findings"][0]["explanation"].get<std::string>(),
              HasSubstr("takes 256 bytes, and the limit is 32"));
  EXPECT_EQ(causeIn(report), "iree-codegen-generic-vectorization: torch.aten.mm, 4");
}

TEST_F(Iree, AStackBufferIsBlamedOnBufferizationAndReducesWithItsOp) {
  EXPECT_EQ(causeIn(json("run argsort-unbounded-stack.mlir --preset iree-cpu", 1)),
            "iree-codegen-iree-comprehensive-bufferize: torch.aten.sort, 6");
  EXPECT_EQ(json("reduce argsort-unbounded-stack.mlir --preset iree-cpu -o model.mlir")["ops"]["after"], 5);
  EXPECT_THAT(content("model.mlir"), HasSubstr("torch.aten.sort"));
  sh("lowerscope export argsort-unbounded-stack.mlir --preset iree-cpu --to dispatch --format shell -o "
     "one.sh");
  EXPECT_THAT(content("one.sh"),
              testing::AllOf(HasSubstr("iree_linalg_ext.sort"), HasSubstr("hal.executable.export"),
                             Not(HasSubstr("stream.cmd"))));
  EXPECT_THAT(sh("./one.sh", 1), HasSubstr("exceeded stack allocation limit"));
}

TEST_F(Iree, AnOpThatACheckRefusesGetsItsLineAndReduces) {
  EXPECT_EQ(causeIn(json("run dim-in-loop.mlir --preset iree-cpu", 1)),
            "iree-flow-cleanup-tensor-shapes: tensor.dim, 6");
  Json reduced = json("reduce dim-in-loop.mlir --preset iree-cpu -o small.mlir");
  EXPECT_LT(reduced["ops"]["after"], reduced["ops"]["before"]);
  EXPECT_THAT(content("small.mlir"), HasSubstr("tensor.dim"));
  EXPECT_THAT(sh("lowerscope reduce dim-in-loop.mlir --preset iree-cpu --to dispatch -o x.mlir", 2),
              HasSubstr("Reduce the model instead"));
}

TEST_F(Iree, AnOpInAPrivateFunctionLeadsToItsPythonLine) {
  Json origin =
      json("run" + compiling("eig.mlir", " --iree-hal-target-backends=vmvx"), 1)["findings"][0]["origin"];
  EXPECT_EQ(origin["model"], Json({{"file", "mlp.py"}, {"line", 18}}));
}

TEST_F(Iree, AWrongResultIsNarrowedToAnEarlyPass) {
  EXPECT_EQ(
      causeIn(json("execute" + compiling("gather-demote.mlir", concat(cpu, "--iree-input-demote-i64-to-i32")),
                   1)),
      "iree-input-conversion-demote-i64-to-i32: onnx.Gather, 2");
  EXPECT_EQ(json("execute gather-demote.mlir --preset iree-cpu")["outcome"], "ok");
  // This compiler has the fault whatever its flags, so only the reference lowering can run the steps.
  write("always.mlir", replaceAll(content("wrong-fill.mlir"), "__kernel_config", "__transform_main"));
  writeScript("iree-compile", concat("exec ", findProgram("iree-compile"),
                                     " --iree-preprocessing-transform-spec-filename=always.mlir \"$@\""));
  EXPECT_THAT(sh("PATH=$PWD:$PATH lowerscope execute matmul.mlir --preset iree-cpu", 1),
              HasSubstr("iree-preprocessing-transform-interpreter changes what"));
}

TEST_F(Iree, AWrongResultIsNarrowedToItsDispatchAndItsPassOfCodeGeneration) {
  Json report =
      json("execute" + compiling("matmul.mlir",
                                 concat(cpu, "--iree-codegen-transform-dialect-library=wrong-fill.mlir")),
           1);
  EXPECT_EQ(causeIn(report), "iree-codegen-materialize-user-configs: linalg.matmul, 5");
  EXPECT_THAT(report["findings"][0]["cause"].dump(),
              HasSubstr("@main_dispatch_0_matmul_8x8x16_f32 is the first dispatch that is wrong"));
}

TEST_F(Iree, WhatItsPythonApiLeavesOpensAsItIs) {
  std::string path = findProgram("iree-compile"),
              command = concat(path, " - --iree-input-type=auto", smallVectors,
                               "--mlir-pass-pipeline-crash-reproducer=temps/core-reproducer.mlir");
  std::string cause = "iree-codegen-generic-vectorization: torch.aten.mm, 4";
  EXPECT_EQ(causeIn(json(concat("run two.mlir --command 'Invoked with:\n iree-compile ", command,
                                "\n\nNeed more information?'"),
                         1)),
            cause);
  sh(concat("mkdir temps && cp two.mlir temps/core-input.mlir && ", command, " < two.mlir"), 1);
  write("temps/core-command-line.txt", command);
  EXPECT_EQ(causeIn(json("run temps", 1)), cause);
  EXPECT_EQ(json("run temps/core-reproducer.mlir", 1)["findings"][0]["kind"], "over-limit");
  EXPECT_THAT(sh("mv temps/core-reproducer.mlir alone.mlir && lowerscope run alone.mlir"),
              HasSubstr("lacks the flags"));

  writeScript("other", "touch started");
  write("temps/core-command-line.txt", "./other -");
  EXPECT_THAT(sh("lowerscope run temps", 2), HasSubstr("--trust"));
  EXPECT_FALSE(exists("started"));
}

TEST_F(Iree, AFolderOfPhasesOpensAndEachOfItsFilesPicksThePreset) {
  sh(concat("iree-compile two.mlir -o /dev/null --dump-compilation-phases-to=phases", cpu));
  EXPECT_THAT(passesIn(json("show phases")),
              StartsWith("input,abi,preprocessing,global-optimization,dispatch-creation,flow,"));
  EXPECT_EQ(json("dispatches phases")["dispatches"].size(), 2);
  EXPECT_THAT(passesIn(json("run phases/two.6.flow.mlir --preset auto")), HasSubstr("iree-vm-conversion"));
}

TEST_F(Iree, SearchFindsSymbolsAndAttributes) {
  sh("lowerscope run two.mlir --preset iree-cpu --save two.lscope");
  EXPECT_EQ(json("search two.lscope --for lowering_config")["steps"][0]["pass"],
            "iree-llvmcpu-select-lowering-strategy");
  for (const char *symbol : {"async_dispatch_1", "'@main$async_dispatch_1'"})
    EXPECT_EQ(json(concat("search two.lscope --for ", symbol))["steps"][0]["pass"],
              "iree-flow-outline-dispatch-regions");
}

TEST_F(Iree, ALogWithoutItsInputStillLeadsToSourceLines) {
  sh(concat("iree-compile mlp.mlir -o /dev/null --compile-to=flow --mlir-disable-threading "
            "--mlir-print-ir-after-all --mlir-print-debuginfo --mlir-print-local-scope",
            cpu, "2> after.log"));
  Json origins = json("history after.log --step last --op linalg.matmul")["origins"];
  ASSERT_EQ(origins.size(), 2);
  EXPECT_EQ(origins[0]["model"]["line"], 8);
  EXPECT_EQ(origins[1]["model"]["line"], 13);
  EXPECT_FALSE(json("search after.log --for mlp.py:13")["steps"].empty());
  EXPECT_FALSE(json("history after.log --source-line mlp.py:13")["steps"].empty());
}

TEST_F(Iree, AMissingToolIsNamedAndTheRestWorks) {
  std::string only = withOnly("iree-compile");
  EXPECT_THAT(sh(only + "lowerscope dispatches matmul.mlir --preset iree-cpu"),
              HasSubstr("linalg.matmul (line 5)"));
  EXPECT_THAT(sh(only + "lowerscope execute matmul.mlir --preset iree-cpu", 2),
              HasSubstr("needs iree-run-module"));
  EXPECT_THAT(sh(only + "lowerscope reduce dim-in-loop.mlir --preset iree-cpu -o x.mlir", 2),
              HasSubstr("needs iree-opt"));
}

} // namespace
} // namespace lowerscope
