#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class ArrivingLogs : public Terminal {
protected:
  ArrivingLogs() : Terminal("logs") {}
  void compile(const std::string &flags, const std::string &log) const {
    sh(concat("mlir-opt-22 b.mlir "
              "--pass-pipeline='builtin.module(symbol-dce,func.func(loop-invariant-code-motion,cse))' "
              "--mlir-disable-threading --mlir-print-ir-before-all --mlir-print-ir-after-all -o /dev/null ",
              flags, " 2> ", log));
  }
  std::string reading(const std::string &log) const {
    return sh(
        replaceAll("lowerscope run L; lowerscope summary L; lowerscope show L --step last; true", "L", log));
  }
};

TEST_F(ArrivingLogs, TheErrorOfARefusedChunkIsNotLaidOnTheOneBefore) {
  const std::string good = "func.func @good(%a: i8) -> i8 { return %a : i8 }\n// -----\n",
                    bad = "func.func @bad(%a: i8) -> f32 { return %a : i8 }\n";
  for (const std::string &chunks :
       {good + bad, concat(good, bad, "// -----\nfunc.func @last() { return }\n")}) {
    write("chunks.mlir", chunks);
    sh("mlir-opt-22 chunks.mlir --split-input-file --cse --mlir-print-ir-before-all "
       "--mlir-print-ir-after-all 2>chunks.log",
       1);
    Json report = json("run chunks.log", 1);
    EXPECT_EQ(report["outcome"], "incomplete");
    ASSERT_EQ(report["findings"].size(), 1);
    EXPECT_THAT(report["findings"][0]["explanation"].get<std::string>(),
                HasSubstr("no pass gave: chunks.mlir:3"));
  }
}

TEST_F(ArrivingLogs, WhatAModulePassDidOutsideFunctionsIsNotLaidOnTheNext) {
  write("dead.mlir", "func.func private @dead() { return }\nfunc.func @f(%a: i8) -> i8 {\n%b = arith.addi "
                     "%a, %a : i8\nreturn %a : i8\n}");
  sh("mlir-opt-22 dead.mlir --pass-pipeline='builtin.module(symbol-dce,func.func(cse),sccp,canonicalize)' "
     "--mlir-print-ir-before-all 2>dead.log");
  Json steps = json("history dead.log --op 'func.func#1'")["steps"];
  EXPECT_EQ(steps.back()["pass"], "symbol-dce (the rest)");
  EXPECT_THAT(steps.back()["ops"], IsEmpty());
}

TEST_F(ArrivingLogs, TheBodyOfALoopIsFollowedIntoItsNewDialect) {
  write("loops.mlir", R"(func.func @f(%m: memref<4x4xf32>, %x: f32) {
    affine.for %i = 0 to 4 {
      affine.for %j = 0 to 4 {
        %v = affine.load %m[%j, %i] : memref<4x4xf32>
        affine.store %v, %m[%i, %j] : memref<4x4xf32>
      }
    }
    return
  })");
  sh("mlir-opt-22 loops.mlir --lower-affine --mlir-print-ir-before-all --mlir-print-ir-after-all "
     "2>loops.log");
  for (std::string_view op : {"load", "store"})
    EXPECT_EQ(json(concat("history loops.log --op affine.", op))["steps"].back()["principal"]["name"],
              concat("memref.", op));
}

TEST_F(ArrivingLogs, ReadAlikeWhateverStandsAroundTheirLines) {
  write("bad.mlir", readFile(testFile("faults/files/slice.mlir")));
  sh("mlir-opt-22 bad.mlir --cse --canonicalize --dump-pass-pipeline --sccp --mlir-print-ir-before-all "
     "--mlir-print-ir-after-all 2> fails.log",
     1);
  compile("", "good.log");
  for (const char *log : {"good.log", "fails.log"}) {
    std::string wanted = reading(log);
    for (const char *filter :
         {"sed 's/^/E   /'", "sed 's/^/12: /'", "sed 's/^/# | /; s/ *$//'", "sed 's/^/> /'",
          "sed 's/^/    /'", "sed 's/$/   /'", "sed 's/$/\\r/'",
          R"(awk '{printf "#8 %.2f %s\n", 9.5 + NR / 10, $0}')",
          R"(awk '{printf "build\tRun tests\t2025-01-31T12:00:%02d.1234567Z %s\n", NR % 60, $0}')",
          R"(awk '{printf "[%8.3f] %s\n", NR * NR, $0}')",
          R"(awk '{printf "\033[36m(%s pid=%d)\033[0m %s\n", NR % 2 ? "Worker" : "Driver", NR, $0}')",
          R"(awk '{printf "I0131 12:00:01.%06d 7 run.cc:41] %s\n", NR, $0}')", "cat -n",
          "unexpand --first-only -t 2", "sed 's/^ *//'", "sed -E 's/^( +)/\\1\\1/'", "gzip", "zstd -q",
          "sed 's/^/E   /' | gzip"}) {
      sh(concat("mkdir -p other; cat ", log, " | ", filter, " > other/", log));
      std::string got = sh(replaceAll(
          "cd other; lowerscope run L; lowerscope summary L; lowerscope show L --step last; true", "L", log));
      EXPECT_EQ(got, wanted) << filter << " on " << log;
    }
  }
}

TEST_F(ArrivingLogs, NameAPackingThatCannotBeRead) {
  compile("", "good.log");
  EXPECT_THAT(sh("gzip -k a.mlir; lowerscope run a.mlir.gz --pipeline cse", 2),
              HasSubstr("packed with gzip"));
  EXPECT_THAT(sh("printf '\\xfd7zXZ\\0\\0' > l.xz; lowerscope run l.xz", 2), HasSubstr("packed with xz"));
  EXPECT_THAT(sh("(zstd -qc good.log | head -c 12; yes | head -c 999) > l.zst; lowerscope run l.zst", 2),
              HasSubstr("cannot be unpacked"));
}

TEST_F(ArrivingLogs, ShowNoChangeForAPrintFlag) {
  compile("", "plain.log");
  std::string wanted = sh("lowerscope summary plain.log");
  for (const char *flags :
       {"--mlir-print-debuginfo --mlir-pretty-debuginfo", "--mlir-print-op-generic",
        "--mlir-print-value-users", "--mlir-print-unique-ssa-ids",
        "--mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope --mlir-print-value-users",
        "--mlir-use-nameloc-as-prefix",
        "-mlir-print-op-generic -mlir-print-debuginfo -mlir-pretty-debuginfo -mlir-print-ir-module-scope"}) {
    compile(flags, "l.log");
    EXPECT_EQ(sh("lowerscope summary l.log"), wanted) << flags;
  }
}

TEST_F(ArrivingLogs, BlameNoPassForWhatTheMissingInputMayHaveHad) {
  write("t.mlir", "func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {\n  %0 = tosa.abs %a : (tensor<4xf32>) "
                  "-> tensor<4xf32>\n  return %0 : tensor<4xf32>\n}\n");
  EXPECT_THAT(sh("mlir-opt-22 t.mlir --symbol-dce --one-shot-bufferize --mlir-print-ir-after-all 2> l.log; "
                 "lowerscope show l.log"),
              testing::AllOf(HasSubstr("tosa.abs"), Not(HasSubstr("introduced by"))));
}

TEST_F(ArrivingLogs, TakeNoLabelForAPass) {
  for (const char *label : {"Before lowering", "After Inliner (inline)", "hello"}) {
    std::string pipeline = concat("'builtin.module(print-ir{label=\"", label, "\"},cse)'");
    EXPECT_EQ(passesIn(json("run a.mlir --pipeline " + pipeline)), "input,print-ir,cse") << label;
    sh("mlir-opt-22 a.mlir --mlir-print-ir-before-all --mlir-print-ir-after-all 2> l.log --pass-pipeline=" +
       pipeline);
    EXPECT_EQ(passesIn(json("run l.log")), "input,print-ir,cse") << label;
  }
  sh("mlir-opt-22 a.mlir --print-ir='label=\"After this\"' --cse --mlir-print-ir-after-all 2> l.log");
  EXPECT_EQ(passesIn(json("run l.log")), "input,print-ir,cse");
}

TEST_F(ArrivingLogs, NameACarriageReturnAsTheOnlyLineEnd) {
  sh(R"(mlir-opt-22 a.mlir --cse --mlir-print-ir-after-all 2>&1 >/dev/null | tr '\n' '\r' > cr.log)");
  EXPECT_THAT(sh("lowerscope run cr.log", 2), HasSubstr("carriage return"));
}

} // namespace
} // namespace lowerscope
