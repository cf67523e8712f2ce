#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class SafeFiles : public Terminal {
protected:
  SafeFiles() : Terminal("files") { write("victim.txt", "precious"); }
  void expectRefused(const std::string &arguments, const std::string &named) const {
    EXPECT_THAT(sh("lowerscope " + arguments, 2), testing::AllOf(HasSubstr("--trust"), HasSubstr(named)));
    EXPECT_EQ(content("victim.txt"), "precious") << arguments;
  }
};

TEST_F(SafeFiles, APipelineFromAFileNeedsTrustToNameAPath) {
  for (const char *arguments :
       {"show repro.mlir --step 0", "summary repro.mlir", "compare repro.mlir repro.mlir",
        "run repro.mlir --tool mlir-opt-22", "run -- mlir-opt-22 repro.mlir --run-reproducer",
        "run -- mlir-opt-16 repro.mlir"})
    expectRefused(arguments, "filename=victim.txt");
  for (const char *pipeline :
       {"inline{default-pipeline=snapshot-op-locations{filename=victim.txt}}",
        "snapshot-op-locations{ tag=a  filename='victim.txt' }", "snapshot-op-locations{filename=7}"}) {
    write("r.mlir",
          replaceAll(content("repro.mlir"), "snapshot-op-locations{filename=victim.txt}", pipeline));
    expectRefused("run r.mlir", "filename=");
  }
  write(
      "tour.json",
      R"({"title": "t", "stops": [{"title": "s", "text": "", "source": "a.mlir", "pipeline": "snapshot-op-locations{filename=victim.txt}"}]})");
  expectRefused("tour tour.json", "filename=victim.txt");
  sh("lowerscope run repro.mlir --trust");
  EXPECT_THAT(content("victim.txt"), HasSubstr("func.func"));
}

TEST_F(SafeFiles, ARunLineNeedsTrustForAPluginOrAProgram) {
  writeScript("my-opt", "touch ran; exec mlir-opt-22 \"$@\"");
  write("t.mlir", "// RUN: ./my-opt %s --cse\n// RUN: mlir-opt-22 %s --load-pass-plugin x.so\n// RUN: "
                  "LD_PRELOAD=x.so mlir-opt-22 %s\n// RUN: python3 %s\n// RUN: mlir-opt-22 %s "
                  "--snapshot-op-locations=filename=victim.txt\n" +
                      content("a.mlir"));
  int line = 0;
  for (const char *named : {"./my-opt", "x.so", "LD_PRELOAD", "python3", "victim.txt"})
    expectRefused(concat("run t.mlir --run-line ", ++line), named);
  sh("lowerscope run t.mlir --run-line 1 --tool mlir-opt-22");
  EXPECT_FALSE(exists("ran"));
}

TEST_F(SafeFiles, AToolVouchesForItselfAlone) {
  writeScript("second.sh", "touch ran; exec mlir-opt-22 \"$@\"");
  sh("lowerscope run --command 'mlir-opt-22 a.mlir --cse | ./second.sh --canonicalize' --save two.lscope; rm "
     "ran");
  sh("lowerscope run --command 'mlir-opt-22 a.mlir --cse --load-pass-plugin=./none.so' --save plugin.lscope; "
     "true");
  sh("lowerscope run repro.mlir --trust --save writes.lscope; printf precious > victim.txt");
  expectRefused("run two.lscope --tool lowerscope-opt", "./second.sh");
  expectRefused("run plugin.lscope --tool mlir-opt-22", "none.so");
  expectRefused("export writes.lscope --tool mlir-opt-22 --step 1 --format lit -o t.mlir", "victim.txt");
  write("x.log",
        "// -----// IR Dump Before S: snapshot-op-locations{filename=victim.txt} //----- //\nmodule {\n}\n// "
        "-----// IR Dump After S: snapshot-op-locations{filename=victim.txt} //----- //\nmodule @m {\n}\n");
  expectRefused("diff x.log --step 1 --tool mlir-opt-22", "victim.txt");
  EXPECT_FALSE(exists("ran"));
  sh("lowerscope run two.lscope --tool lowerscope-opt --trust");
  EXPECT_TRUE(exists("ran"));
}

TEST_F(SafeFiles, NoFlagWritesOverAFile) {
  for (const char *command :
       {"mlir-opt-22 a.mlir --cse --profile-actions-to=victim.txt",
        "mlir-opt-22 a.mlir --cse --remarks-filter=x --remark-format=yaml --remarks-output-file victim.txt",
        "mlir-opt-22 a.mlir --cse --info-output-file=victim.txt --stats",
        "iree-compile a.mlir --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx "
        "--compile-to=stream --iree-scheduling-dump-statistics-format=csv "
        "--iree-scheduling-dump-statistics-file=victim.txt --dump-compilation-phases-to phases"}) {
    EXPECT_THAT(json(concat("run --command '", command, '\''))["left_out"].dump(), HasSubstr("victim.txt"));
    EXPECT_EQ(content("victim.txt"), "precious") << command;
  }
  EXPECT_FALSE(exists("phases"));
}

TEST_F(SafeFiles, AnOutputMayBeAStream) {
  std::string exporting = "lowerscope export slice.mlir --pipeline canonicalize --format issue -o ";
  sh("echo notes > notes.md; " + exporting + "/dev/stdout >> notes.md; " + exporting + "- > piped.md; " +
     exporting + "/dev/fd/3 3>> victim.txt");
  EXPECT_THAT(content("piped.md"), testing::AllOf(StartsWith("# "), Not(HasSubstr("Wrote"))));
  EXPECT_EQ(content("notes.md"), "notes\n" + content("piped.md"));
  EXPECT_EQ(content("victim.txt"), "precious" + content("piped.md"));
  EXPECT_FALSE(exists("-"));
  sh("lowerscope run a.mlir --pipeline cse --save - | lowerscope summary -");
}

TEST_F(SafeFiles, AnOutputIsNoFileThatTheCommandUses) {
  writeScript("keep.sh", "true");
  writeScript("my-opt", "exec mlir-opt-22 \"$@\"");
  write("flags.rsp", "--canonicalize");
  sh("cp a.mlir locked.mlir; chmod 444 locked.mlir; ln slice.mlir twin.mlir; touch log; md5sum * > .sums");
  for (const char *arguments : {"export - --pipeline canonicalize --format issue -o slice.mlir < slice.mlir",
                                "reduce slice.mlir --pipeline canonicalize -o o.mlir --save ./o.mlir",
                                "reduce slice.mlir --pipeline canonicalize --test ./keep.sh -o keep.sh",
                                "reduce slice.mlir --pipeline canonicalize -o locked.mlir",
                                "reduce slice.mlir --pipeline canonicalize -o twin.mlir",
                                "reduce -o my-opt -- ./my-opt slice.mlir @flags.rsp",
                                "run --save flags.rsp -- mlir-opt-22 slice.mlir @flags.rsp",
                                "reduce slice.mlir --pipeline canonicalize -o log >> log"})
    EXPECT_THAT(sh(concat("lowerscope ", arguments), 2), HasSubstr("Choose another name")) << arguments;
  sh("md5sum --check .sums");
  sh("mkdir lib; cp a.mlir lib; lowerscope run slice.mlir --pipeline "
     "'transform-preload-library{transform-library-paths=lib}' --save lib/a.mlir",
     2);
  EXPECT_EQ(content("lib/a.mlir"), content("a.mlir"));
  EXPECT_FALSE(exists("o.mlir"));
}

} // namespace
} // namespace lowerscope
