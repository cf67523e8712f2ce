#include "core/support/Shell.h"
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class UsersCommand : public Terminal {
protected:
  UsersCommand() : Terminal("commands") {}
  Json run(const std::string &command, int status = 0) const {
    return json("run --command " + shellQuote(command), status);
  }
  std::string refusal(const std::string &command) const { return run(command, 2)["error"]["message"]; }
};

TEST_F(UsersCommand, MayBeSpelledInAnyWayThatTheToolTakes) {
  write("inner.rsp", "'--cse'\r\n");
  write("outer.rsp", "a.mlir\n\t@inner.rsp \"--mlir-timing\"");
  write("-odd.mlir", content("a.mlir"));
  for (const char *command :
       {"mlir-opt-22 a.mlir --cse --mlir-timing --mlir-timing-display list", "mlir-opt-22 --cse -- a.mlir",
        "mlir-opt-22 --cse -- -odd.mlir",
        "mlir-opt-22 --mlir-diagnostic-verbosity-level errors --cse < a.mlir",
        "mlir-opt-22 a.mlir @flags.rsp", "mlir-opt-22 @outer.rsp",
        "$ time timeout -s KILL 60 mlir-opt-22 a.mlir -cse", "(mlir-opt-22 a.mlir --cse) | not grep foo",
        "cat a.mlir | mlir-opt-22 --mlir-elide-elementsattrs-if-larger 8 --cse | tee x | wc -l",
        "mlir-opt-22 a.mlir -o t.mlirbc --emit-bytecode && mlir-opt-22 t.mlirbc --cse"}) {
    Json report = run(command);
    EXPECT_EQ(passesIn(report), "input,cse") << command;
    EXPECT_EQ(report["steps"][0]["ops"], 5) << command;
  }
  EXPECT_FALSE(exists("x") || exists("t.mlirbc"));
  EXPECT_EQ(run("mlir-opt-22 plain3.mlir @bad.rsp", 1)["steps"][1]["status"], "failed");
}

TEST_F(UsersCommand, SaysWhatItLeftOut) {
  std::string command =
      "mlir-opt-22 a.mlir --cse --mlir-timing-display tree -o b.mlir 2> log && FileCheck a.mlir < b.mlir";
  EXPECT_THAT(run(command)["left_out"],
              ElementsAre("2> log", "-o b.mlir", "FileCheck a.mlir", "--mlir-timing-display=tree"));
  EXPECT_THAT(sh("lowerscope summary --command " + shellQuote(command)),
              HasSubstr("Left out of the command: 2> log"));
  EXPECT_THAT(
      json("run --command 'mlir-opt-22 a.mlir -p cse --emit-bytecode-version=1'", 1)["left_out"],
      ElementsAre("the pipeline as written, which mlir-opt-22 takes only with builtin.module(...) around it",
                  "--emit-bytecode-version=1"));
}

TEST_F(UsersCommand, IsNotOkWhereWhatWasLeftOutWouldFailIt) {
  write("expects.mlir", "// expected-error@+1 {{never comes}}\nfunc.func private @f()\n");
  for (auto [command, said] : {std::pair("expects.mlir --cse --verify-diagnostics", "was not produced"),
                               {"a.mlir --cse --emit-bytecode-version=1", "bytecode"},
                               {"a.mlir --cse --mlir-print-everything", "mlir-print-everything"},
                               {"a.mlir --pass-pipeline=cse", "exit status 1"}}) {
    sh(concat("mlir-opt-22 ", command), 1);
    Json report = json(concat("run --command 'mlir-opt-22 ", command, '\''), 1);
    EXPECT_EQ(report["outcome"], "incomplete");
    EXPECT_THAT(report["findings"][0]["message"].get<std::string>(), HasSubstr(said));
  }
  EXPECT_EQ(run("mlir-opt-22 a.mlir --cse --verify-diagnostics --emit-bytecode")["outcome"], "ok");
}

TEST_F(UsersCommand, IsNotOkWhereTheToolWritesNoResult) {
  writeScript("mute-opt", R"(mlir-opt-22 "$@" || exit
[[ $* != *ir-after-all* ]] || for word; do [[ $word != */result ]] || rm "$word"; done)");
  EXPECT_EQ(json("run a.mlir --tool ./mute-opt --pipeline cse", 1)["findings"][0]["kind"],
            "recording-differs");
}

TEST_F(UsersCommand, RefusesByNameWhatItCannotFollow) {
  EXPECT_THAT(refusal("mlir-opt-22 a.mlir --cse | sed s/addi/addf/ | mlir-opt-22 --canonicalize"),
              HasSubstr("'sed'"));
  EXPECT_THAT(refusal("grep -v muli a.mlir | mlir-opt-22 --cse"), HasSubstr("'grep'"));
  EXPECT_THAT(refusal("mlir-opt-22 a.mlir | mlir-translate --serialize-spirv | mlir-opt-19"),
              HasSubstr("'mlir-translate'"));
  EXPECT_THAT(refusal("mlir-opt-22 a.mlir -o b.mlir | mlir-opt-22 --cse"), HasSubstr("'b.mlir'"));
  EXPECT_THAT(refusal("mlir-opt-22 a.mlir --cse && mlir-opt-22 a.mlir --sccp"), HasSubstr("'&&'"));
  EXPECT_THAT(refusal("env -i mlir-opt-22 a.mlir"), HasSubstr("'env -i'"));
  EXPECT_THAT(refusal("mlir-opt-16 r.mlir --cse"), HasSubstr("the file's pipeline"));
  for (const char *edit : {"sed -i s/muli/addi/ %t", "mv other.mlir %t"}) {
    write("t.mlir", concat("// RUN: mlir-opt-22 %s -o %t\n// RUN: ", edit, "\n// RUN: mlir-opt-22 %t --cse\n",
                           content("a.mlir")));
    EXPECT_THAT(sh("lowerscope run t.mlir --run-line 3", 2), HasSubstr(std::string(edit, 2)));
  }
  write("loop.rsp", "@loop.rsp");
  EXPECT_THAT(refusal("mlir-opt-22 a.mlir @loop.rsp"), HasSubstr("includes itself"));
}

TEST_F(UsersCommand, KeepsItsEnvironmentInRunsTracesAndExports) {
  writeScript("needy-opt", "[[ $MODE == 'a b' && ! -v HOME ]] && exec mlir-opt-22 \"$@\"");
  std::string command = shellQuote("MODE='a b' env -u HOME ./needy-opt a.mlir --cse");
  sh("lowerscope run --save t.lscope --command " + command);
  Json exported = json("export t.lscope --trust --step 1 --format reproducer -o r.mlir");
  EXPECT_THAT(sh(exported["run"]), HasSubstr("arith.muli %0, %0"));
}

TEST_F(UsersCommand, RunsAFilesPipelineWhenTheToolWould) {
  for (const char *command :
       {"mlir-opt-22 r.mlir --run-reproducer", "mlir-opt-16 r.mlir", "mlir-opt-19 -run-reproducer < r.mlir"})
    EXPECT_EQ(passesIn(run(command, 1)), "input,one-shot-bufferize") << command;
  EXPECT_EQ(passesIn(run("mlir-opt-22 r.mlir")), "input");
  EXPECT_THAT(refusal("mlir-opt-22 r.mlir --run-reproducer --cse"), HasSubstr("--run-reproducer"));
}

TEST_F(UsersCommand, KeepsItsTopOpWithoutTheImplicitModule) {
  std::string source = "--step 1 --command \"mlir-opt-22 a.mlir --no-implicit-module "
                       "'--pass-pipeline=func.func(convert-arith-to-llvm,canonicalize)'\"";
  EXPECT_EQ(json("export --format reproducer -o r.mlir " + source)["pipeline"],
            "func.func(convert-arith-to-llvm)");
  EXPECT_THAT(sh("lowerscope diff " + source), HasSubstr("exact"));
  EXPECT_THAT(sh("lowerscope patterns " + replaceAll(source, "1", "2")), Not(HasSubstr("unknown")));
  sh("lowerscope export --format lit -o t.mlir --step 1 -- mlir-opt-22 a.mlir --no-implicit-module --cse");
}

TEST_F(UsersCommand, TakesFilesOfAnyName) {
  for (const char *name : {"$'caf\\xe9.mlir'", "@a.mlir", "%a.mlir", "'\"q\" é.mlir'"})
    EXPECT_EQ(passesIn(Json::parse(
                  sh(concat("cp a.mlir ", name, "; lowerscope run ", name, " --pipeline cse --json")))),
              "input,cse")
        << name;
  write("%e.mlir", "func.func @f(%a: tensor<4xf32>) {\n  %0 = tensor.cast %a : tensor<4xf32> to "
                   "tensor<5xf32>\n  return\n}\n");
  EXPECT_EQ(json("run %e.mlir --pipeline cse", 1)["findings"][0]["kind"], "cast");
}

TEST_F(UsersCommand, FollowsLit) {
  const Words passes{"cse",
                     "cse",
                     "cse",
                     "cse",
                     "",
                     "cse",
                     "cse",
                     "cse",
                     "cse",
                     "cse,canonicalize",
                     "cse",
                     "cse",
                     "cse,canonicalize",
                     "cse",
                     "canonicalize",
                     "symbol-dce",
                     "sccp"};
  for (size_t i = 0; i < passes.size(); ++i)
    if (!passes[i].empty())
      EXPECT_EQ(passesIn(json(concat("run def.mlir --run-line ", i + 1))), "input," + passes[i]) << i + 1;
  EXPECT_THAT(sh("lowerscope run def.mlir --run-line 5", 2), HasSubstr("%if"));
  EXPECT_THAT(sh("lowerscope run def.mlir --run-line 18", 2), HasSubstr("has 17 RUN lines"));
}

TEST_F(UsersCommand, FillsInDefinitionsAsTheyStandAtEachLine) {
  write("100% t.mlir",
        "// DEFINE: %{pass} = cse\n// DEFINE: %{run} = mlir-opt-22 %s \\\n// DEFINE:   --%{pass}\n// RUN: "
        "%{run} | mlir-runner --shared-libs=%utils\n// REDEFINE: %{pass} = sccp\n// RUN: %{run} "
        "--log-actions-to %t.log\n// RUN: %{run} --irdl-file=%root/x\n// RUN: mlir-opt-22 %t.missing\n" +
            content("a.mlir"));
  EXPECT_EQ(passesIn(json("run '100% t.mlir' --run-line 1")), "input,cse");
  EXPECT_EQ(passesIn(json("run '100% t.mlir' --run-line 2")), "input,sccp");
  EXPECT_THAT(sh("lowerscope run '100% t.mlir' --run-line 3", 2), HasSubstr("%root"));
  EXPECT_THAT(sh("lowerscope run '100% t.mlir' --run-line 4", 2), HasSubstr("%t.missing"));
}

TEST_F(UsersCommand, SplitsWhereTheToolSplits) {
  EXPECT_THAT(sh("lowerscope run split.mlir --run-line 1", 2), HasSubstr("2 chunks"));
  for (const char *marker : {"// -----\n", "  // -----  \r\n", "// ----- // a title\n", "// -----0\n",
                             "// ----\n", "/// -----\n"}) {
    write("s.mlir", concat("func.func private @f()\n", marker, "func.func private @g()\n"));
    std::string printed = sh("mlir-opt-22 s.mlir --split-input-file 2>/dev/null; true");
    bool splits = contains(printed, "// -----");
    EXPECT_EQ(
        contains(sh("lowerscope show --step 0 --chunk 1 -- mlir-opt-22 s.mlir --split-input-file; true"),
                 "@g"),
        !splits)
        << marker;
  }
}

} // namespace
} // namespace lowerscope
