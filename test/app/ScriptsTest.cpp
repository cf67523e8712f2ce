#include "test/support/Programs.h"

namespace lowerscope {
namespace {

using Scripts = AmongPrograms;

TEST_F(Scripts, PipelinesOnOneModuleAreTheStagesOfOneRun) {
  for (const char *program :
       {"python lower_torch.py", "python -m lower_torch", "lower_torch.py", "nice python -m lower_torch"}) {
    Json report = jsonOf("run", program);
    EXPECT_THAT(each(report["runs"], "outcome"), ElementsAre("ok")) << program;
    EXPECT_EQ(report["steps"][1]["pass"], "canonicalize");
    EXPECT_EQ(report["steps"][1]["stage"], 0);
    EXPECT_EQ(report["steps"].back()["stage"], 1);
    EXPECT_THAT(changingPasses(report), Contains("convert-torch-to-linalg"));
    EXPECT_EQ(report["program"]["output"], "lowering\n");
  }
}

TEST_F(Scripts, AFailureLeadsToThePythonLineAndToAVerifiedTest) {
  Json report = jsonOf("run --save run.lscope", "python lower_torch.py bad", 1);
  EXPECT_EQ(report["outcome"], "legalize");
  EXPECT_EQ(modelLineOf(report["findings"][0]["origin"]), lineWith("lower_torch.py", "torch.aten.{op}"));
  EXPECT_THAT(content("stderr.txt"),
              testing::AllOf(HasSubstr("Traceback"), Not(HasSubstr("lowerscope_python"))));
  EXPECT_EQ(json("show run.lscope")["findings"][0]["origin"], report["findings"][0]["origin"]);

  EXPECT_THAT(each(jsonOf("unsupported", "python lower_torch.py bad", 1)["ops"], "name"),
              ElementsAre("torch.aten.silu"));
  EXPECT_EQ(jsonOf("export --reduce --format lit -o test.mlir", "python lower_torch.py bad")["verified"],
            true);
  EXPECT_THAT(content("test.mlir"),
              testing::AllOf(HasSubstr("// RUN: torch-mlir-opt "), HasSubstr("silu"),
                             Not(HasSubstr(folder.path().string())), Not(HasSubstr("site-packages"))));
}

TEST_F(Scripts, EachTestIsARunAndTheFailingOneOpens) {
  Json report = jsonOf("run", "pytest lower_torch.py", 1);
  EXPECT_THAT(each(report["runs"], "title"),
              ElementsAre("@first in lower_torch.py::test_relu", "@second in lower_torch.py::test_silu"));
  EXPECT_EQ(report["run"], 2);
  EXPECT_EQ(report["program"]["exit_status"], 1);
  EXPECT_EQ(jsonOf("run --run 1", "pytest lower_torch.py")["outcome"], "ok");
  EXPECT_EQ(jsonOf("run", "python -m pytest lower_torch.py -k relu")["runs"].size(), 1);
  EXPECT_THAT(sh("lowerscope run --run 3 -- pytest lower_torch.py", 2), HasSubstr("made 2 compilations"));
}

TEST_F(Scripts, KeepTheirOwnSitecustomizePathAndInput) {
  write("own place/sitecustomize.py", "import builtins\nbuiltins.greeting = 'hé'\n");
  write("ü.py", "\xEF\xBB\xBFimport sys, sitecustomize, lower_torch\r\nlower_torch.lower('relu')\r\n"
                "print(greeting, input(), sitecustomize.__file__, sys.path, 'torch' in sys.modules)\r\n");
  std::string start = "echo typed | PYTHONPATH='own place' ";
  EXPECT_EQ(Json::parse(sh(start + "lowerscope run --json -- python ü.py 2>/dev/null"))["program"]["output"],
            sh(start + "python ü.py"));
}

TEST_F(Scripts, ThatFailAfterCompilingAreNotOk) {
  Json report = jsonOf("run", "python -c 'import lower_torch; lower_torch.lower(\"relu\"); exit(7)'", 1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_EQ(report["program"]["exit_status"], 7);
  EXPECT_THAT(each(report["findings"], "kind"), ElementsAre("program-failed"));
}

TEST_F(Scripts, ThatCompileNothingSayWhy) {
  EXPECT_THAT(
      sh("lowerscope run -- python -c 'import no_such_model'", 2),
      testing::AllOf(HasSubstr("Nothing was compiled"), HasSubstr("No module named 'no_such_model'")));
  EXPECT_THAT(sh("lowerscope run -- python -I lower_torch.py", 2), HasSubstr("hook never started"));
  EXPECT_THAT(sh("lowerscope run -- python3.99 lower_torch.py", 2), HasSubstr("no program 'python3.99'"));
}

TEST_F(Scripts, AreFollowedIntoTheirChildrenAndThreads) {
  write("many.py", R"(import multiprocessing, subprocess, sys, threading, lower_torch
for worker in threading.Thread, multiprocessing.Process:
    one = worker(target=lower_torch.lower, args=("relu", worker.__name__))
    one.start()
    one.join()
subprocess.run([sys.executable, "lower_torch.py"])
subprocess.run("mlir-opt-22 a.mlir --cse -o out.mlir".split())
)");
  EXPECT_THAT(each(jsonOf("run", "python many.py")["runs"], "title"),
              ElementsAre(StartsWith("@Thread"), StartsWith("@Process"), StartsWith("@main"),
                          HasSubstr("many.py:7")));
  EXPECT_EQ(passesIn(jsonOf("run --run 4", "python many.py")), "input,cse");
}

TEST_F(Scripts, CompileWithIreeInAChildOrInASession) {
  for (const char *way : {"child", "session"}) {
    Json report = jsonOf("run", concat("python compile_iree.py ", way));
    EXPECT_EQ(report["runs"].size(), 1) << way;
    EXPECT_EQ(report["program"]["output"], "compiled: True\n");
    EXPECT_THAT(changingPasses(report), Contains("iree-flow-outline-dispatch-regions")) << way;
  }
}

TEST_F(Scripts, WithAPassInPythonAreNotPassedOffAsRecorded) {
  write("own_pass.py", R"(from torch_mlir import ir, passmanager
with ir.Context():
    manager = passmanager.PassManager("any")
    manager.add(lambda op, this: None, "mine")
    manager.run(ir.Module.parseFile("a.mlir").operation)
)");
  EXPECT_THAT(sh("lowerscope run -- python own_pass.py", 2), HasSubstr("written in Python"));
  EXPECT_EQ(passesIn(jsonOf("run --pipeline cse", "python own_pass.py")), "input,cse");
}

TEST_F(Scripts, AreNotRunByOpeningTheirTrace) {
  write("counted.py", "import lower_torch\nlower_torch.lower('relu')\nopen('count', 'a').write('x')\n");
  sh("lowerscope run --save run.lscope -- python counted.py");
  sh("lowerscope show run.lscope && lowerscope diff run.lscope --step convert-torch-to-linalg");
  write("test.mlir", "// RUN: python counted.py\n");
  sh("lowerscope run test.mlir --run-line 1", 2);
  EXPECT_EQ(content("count"), "x");
}

} // namespace
} // namespace lowerscope
