#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class Drivers : public AmongPrograms {
protected:
  Drivers() { write("spread.f90", readFile(testFile("inputs/spread.f90"))); }
};

TEST_F(Drivers, FlangIsRecordedAndLeavesItsOutputAlone) {
  write("spread.o", "mine");
  Json report = jsonOf("run --save run.lscope", "flang-22 -O2 -c spread.f90 -o spread.o");
  EXPECT_THAT(report["findings"], IsEmpty());
  EXPECT_THAT(changingPasses(report), testing::IsSupersetOf({"convert-hlfir-to-fir", "fir-to-llvm-ir"}));
  EXPECT_THAT(changingPasses(report), Not(Contains("llvm-add-comdats")));
  EXPECT_EQ(content("spread.o"), "mine");
  EXPECT_EQ(modelLineOf(json("history run.lscope --step last --op llvm.fmul")["origins"][0]),
            lineWith("spread.f90", "t * carry"));
}

TEST_F(Drivers, BbcAndTcoAreRecorded) {
  EXPECT_THAT(changingPasses(jsonOf("run", "bbc-22 spread.f90")), Contains("cfg-conversion"));
  sh("flang-22 -fc1 -emit-hlfir spread.f90 -o spread.mlir");
  EXPECT_THAT(changingPasses(json("run --command 'tco-22 spread.mlir'")), Contains("fir-to-llvm-ir"));
}

TEST_F(Drivers, EachSourceIsARun) {
  write("other.f90", "subroutine other(x)\n  x = 2 * x\nend subroutine\n");
  EXPECT_THAT(each(jsonOf("run", "flang-22 -c spread.f90 other.f90")["runs"], "title"),
              ElementsAre(HasSubstr("spread_heat"), HasSubstr("other")));
}

TEST_F(Drivers, ASyntaxErrorIsShownAsTheDriverPutsIt) {
  write("bad.f90", "subroutine bad(x)\n  x = = 1\nend subroutine\n");
  EXPECT_THAT(sh("lowerscope run -- flang-22 -c bad.f90", 2),
              testing::AllOf(HasSubstr("Nothing was compiled"), HasSubstr("bad.f90:2:")));
}

TEST_F(Drivers, ATeamDescribesItsOwnInAFile) {
  writeScript("toyc", R"(flags=()
while (($#)); do case $1 in -Xir) flags+=("$2"); shift;; --out) out=$2; shift;; *) source=$1;; esac; shift; done
exec mlir-opt-22 "$source" --cse --convert-to-llvm "${flags[@]}" -o "$out")");
  write(".lowerscope/compilers/toy.json",
        R"({"compiler": "toy", "drivers": {"toyc": {"flagPrefix": "-Xir", "outputFlag": "--out"}}})");
  EXPECT_EQ(passesIn(jsonOf("run", "./toyc a.mlir --out a.bin")), "input,cse,convert-to-llvm");
  EXPECT_FALSE(exists("a.bin"));
}

TEST_F(Drivers, AHealthyLogHasNoWarningAndCreditsTheParent) {
  for (const char *dumps : {"after", "before"}) {
    sh(concat("flang-22 -O2 -c spread.f90 -mmlir --mlir-print-ir-", dumps,
              "-all -mmlir --mlir-disable-threading -mmlir --mlir-print-debuginfo 2>flang.log"));
    Json report = json("show flang.log");
    EXPECT_THAT(report["findings"], IsEmpty()) << dumps;
    EXPECT_THAT(changingPasses(report), testing::IsSupersetOf({"convert-hlfir-to-fir", "fir-to-llvm-ir"}))
        << dumps;
    EXPECT_THAT(changingPasses(report), Not(Contains("llvm-add-comdats"))) << dumps;
    EXPECT_NE(json("search flang.log --for " + lineWith("spread.f90", "t * carry"))["first"], nullptr);
  }
}

TEST_F(Drivers, TwoCompilationsInALogAreTwoRuns) {
  for (const char *dumps : {"after", "before"}) {
    sh(concat(
        "for passes in '--cse --convert-to-llvm --cse' '--canonicalize --cse'; do mlir-opt-22 a.mlir $passes "
        "--mlir-print-ir-",
        dumps, "-all; done >/dev/null 2>two.log"));
    EXPECT_EQ(json("show two.log")["runs"].size(), 2) << dumps;
    EXPECT_THAT(passesIn(json("show two.log --run 1")), StartsWith("input,cse,convert-to-llvm")) << dumps;
    EXPECT_THAT(passesIn(json("show two.log --run 2")), StartsWith("input,canonicalize")) << dumps;
  }
}

TEST_F(Drivers, TwoCompilationsOfOneNameAreToldApart) {
  auto function = [](std::string_view first, std::string_view second) {
    return concat("func.func @main(%a: i8, %b: i8) -> i8 {\n  %0 = arith.", first,
                  " %a, %b : i8\n  %1 = arith.", second, " %0, %b : i8\n  return %1 : i8\n}\n");
  };
  write("one.mlir", function("addi", "muli"));
  write("unlike.mlir", function("xori", "shli"));
  write("like.mlir", function("addi", "subi"));
  for (auto [other, flags] : {std::pair("unlike", "--mlir-print-ir-after-all"),
                              {"unlike", "--mlir-print-ir-before-all"},
                              {"like", "--mlir-print-ir-before-all --mlir-print-ir-after-all"},
                              {"like", "--mlir-print-ir-before-all --mlir-print-debuginfo"}}) {
    sh(concat("for f in one ", other, "; do mlir-opt-22 $f.mlir --cse --canonicalize ", flags,
              "; done >/dev/null 2>two.log"));
    EXPECT_EQ(json("show two.log")["runs"].size(), 2) << other << flags;
  }
  sh("{ mlir-opt-22 one.mlir --cse --sccp --mlir-print-ir-before-all; echo 'LLVM ERROR: out of luck' >&2;"
     "  mlir-opt-22 one.mlir --cse --canonicalize --mlir-print-ir-before-all; } >/dev/null 2>crash.log");
  EXPECT_EQ(json("show crash.log")["findings"][0]["pass"], "sccp");
}

TEST_F(Drivers, ALinkerErrorIsNoFaultOfAPass) {
  write("main.f90", "program main\n  call absent()\nend program\n");
  Json report = jsonOf("run", "flang-22 main.f90 -o main", 1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_THAT(each(report["findings"], "kind"), ElementsAre("program-failed"));
}

TEST_F(Drivers, AnErrorThatThePipelineOutlivesIsNoFailure) {
  sh("heir-opt secret.mlir --mlir-to-bgv --scheme-to-openfhe --mlir-print-ir-before-all "
     "--mlir-disable-threading "
     ">/dev/null 2>heir.log");
  EXPECT_THAT(content("heir.log"), HasSubstr("error: "));
  EXPECT_EQ(json("show heir.log")["outcome"], "ok");
}

TEST_F(Drivers, WithDumpsBeforePassesACrashBelongsToThePassThatWasRunning) {
  sh("mlir-opt-22 a.mlir --cse --convert-to-llvm --mlir-print-ir-before-all >/dev/null 2>whole.log");
  for (const char *words :
       {"LLVM ERROR: no such width", "toyc: Lower.cpp:7: int f(): Assertion `width < 9' failed."}) {
    write("crash.log", concat(content("whole.log"), words, '\n'));
    Json report = json("show crash.log");
    EXPECT_EQ(report["outcome"], "crash");
    EXPECT_THAT(changingPasses(report), ElementsAre("cse"));
    EXPECT_EQ(report["findings"][0]["pass"], "convert-to-llvm");
    EXPECT_THAT(report["findings"][0]["message"].get<std::string>(), HasSubstr("width"));
  }
}

} // namespace
} // namespace lowerscope
