#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class TrueSteps : public Terminal {
protected:
  TrueSteps() : Terminal("steps") {}

  /// The last step must be, to the letter, what the tool prints.
  void expectToolsIr(const std::string &file, const std::string &pipeline, bool changes) const {
    std::string source = concat(file, " --tool mlir-opt-22 --pipeline '", pipeline, '\'');
    EXPECT_EQ(json("run " + source)["steps"].back()["changed"], changes) << source;
    EXPECT_EQ(trim(sh("lowerscope show --step last " + source)),
              trim(sh(concat("mlir-opt-22 --mlir-print-local-scope ", file,
                             " --pass-pipeline='builtin.module(", pipeline, ")'"))))
        << source;
  }

  static std::string hexOf(int count, const char *first) {
    std::string digits = concat("0x", first);
    for (int i = 1; i < count; ++i)
      digits += "0200AB00";
    return digits;
  }
  static std::string constantOf(int count, const std::string &data) {
    return concat("func.func @f() -> tensor<", count, "xi32> {\n  %0 = arith.constant ", data, " : tensor<",
                  count, "xi32>\n  return %0 : tensor<", count, "xi32>\n}\n");
  }
};

TEST_F(TrueSteps, KeepDistinctAttributesApart) {
  expectToolsIr("scopes.mlir", "llvm.func(cse)", false);
  expectToolsIr("distinct.mlir", "func.func(cse)", false);
  EXPECT_THAT(sh("lowerscope compare scopes.mlir --pipeline cse --pipeline-b 'llvm.func(cse)'"),
              HasSubstr("agree at every step"));
  for (const char *format : {"reproducer", "lit"})
    sh(concat("lowerscope export scopes.mlir --tool mlir-opt-22 --pipeline cse --step 1 -o r.mlir --format ",
              format));

  // One is shared between the functions, and the first use of another is removed.
  write("shared.mlir", R"(func.func @a(%x: i32) -> i32 {
  %0 = arith.addi %x, %x {id = distinct[7]<>} : i32
  %1 = arith.muli %x, %x {id = distinct[8]<>, note = "distinct[7]<>"} : i32
  return %1 : i32
}
func.func @b(%x: i32) -> i32 {
  %0 = arith.subi %x, %x {id = distinct[9]<>} : i32
  %1 = arith.xori %x, %0 {id = distinct[8]<>} : i32
  %2 = arith.ori %1, %x {id = distinct[7]<>} : i32
  return %2 : i32
}
)");
  expectToolsIr("shared.mlir", "func.func(cse)", true);
  expectToolsIr("shared.mlir", "func.func(cse,canonicalize)", true);
  EXPECT_THAT(sh("lowerscope summary shared.mlir --pipeline 'func.func(cse)'"),
              HasSubstr("1 arith.addi was removed.\n"));
  sh("sed 's/xori %x, %0 {id = distinct.8/xori %x, %0 {id = distinct[9/' shared.mlir > other.mlir");
  EXPECT_THAT(sh("lowerscope diff shared.mlir other.mlir"), HasSubstr("1 arith.xori changed"));
}

TEST_F(TrueSteps, NumberValuesOnFromTheModules) {
  expectToolsIr("topval.mlir", "func.func(cse)", false);
  write("named.mlir", R"(%a = arith.constant 1.0 : f32
%b = arith.constant 2.0 : f32
%c:2 = unrealized_conversion_cast to i1, i1
module @inner {
  %d = unrealized_conversion_cast to i8
  func.func @f(%x: f32) -> f32 {
    %0 = arith.constant 3.0 : f32
    %1 = arith.constant 3.0 : f32
    %2 = arith.constant 4.0 : f32
    %3 = arith.addf %0, %x : f32
    %4 = math.fma %1, %2, %3 : f32
    return %4 : f32
  }
}
)");
  expectToolsIr("named.mlir", "symbol-privatize{exclude=f,inner},builtin.module(func.func(cse))", true);
}

TEST_F(TrueSteps, TellFunctionsOfOneNameApartWithoutLocations) {
  std::string function = replaceAll(content("a.mlir"), "-> i32", "-> i32 attributes {id = distinct[0]<>}");
  write("n.mlir", concat("%top = unrealized_conversion_cast to i1 loc(\"top\")\nmodule {\n", function,
                         "}\nmodule {\n", function, "module @k {\n", function, "}\n}\n"));
  expectToolsIr("n.mlir", "symbol-dce,builtin.module(func.func(cse))", true);
  expectToolsIr("n.mlir", "symbol-dce,builtin.module(builtin.module(func.func(cse)))", true);
}

TEST_F(TrueSteps, KeepTheOptionsOfEachAnchor) {
  std::string source = "two.mlir --pipeline "
                       "'func.func(canonicalize{max-iterations=3}),llvm.func(canonicalize{enable-patterns="
                       "Nothing region-simplify=disabled})'";
  sh("lowerscope run --save t.lscope " + source);
  for (const std::string &from : {source, std::string("t.lscope --trust")})
    EXPECT_THAT(json("export --step 1 --format reproducer -o r.mlir " + from)["pipeline"].get<std::string>(),
                HasSubstr("llvm.func(canonicalize{enable-patterns=Nothing"));
}

TEST_F(TrueSteps, FindOpsWhoseLocationsAreNames) {
  for (const char *location : {"\"Reshape_7\"", R"x(fused["a", "b"])x", R"x(callsite("a" at "b"))x",
                               "\"/enc/x: error: y\"", R"x("outer"("inner"))x"}) {
    write("n.mlir", replaceAll(content("named.mlir"), "\"Reshape_7\"", location));
    EXPECT_EQ(json("run n.mlir --pipeline cse", 1)["findings"][0]["kind"], "cast") << location;
  }
  EXPECT_EQ(sh("lowerscope run nl2.mlir --pipeline 'func.func(tosa-to-linalg)' | sed s/nl2/x/"),
            sh("lowerscope run nl2-noloc.mlir --pipeline 'func.func(tosa-to-linalg)' | sed s/nl2-noloc/x/"));
}

TEST_F(TrueSteps, ReadMetadataAnywhere) {
  EXPECT_THAT(sh("lowerscope diff meta.mlir metaend.mlir"), HasSubstr("Nothing changed"));
  EXPECT_EQ(passesIn(json("run meta.mlir --preset auto")), passesIn(json("run metaend.mlir --preset auto")));
  EXPECT_THAT(sh("lowerscope run meta.mlir --pipeline one-shot-bufferize", 1), HasSubstr("comes from"));
  sh("lowerscope execute meta.mlir --pipeline cse --expect '2xf32=1 2'");
  write("middle.mlir", "// {-# is no metadata here\nfunc.func private @g() attributes {s = \"{-#\"}\n  " +
                           content("meta.mlir"));
  EXPECT_THAT(sh("lowerscope diff metaend.mlir middle.mlir"), HasSubstr("+1 -0 ops"));
}

TEST_F(TrueSteps, TakeHeavyInputsOnEveryVersion) {
  constexpr int count = 600'000;
  std::string data = concat("dense<\"", hexOf(count, "01000000"), "\">");
  write("heavy.mlir", constantOf(count, data));
  write("splat.mlir", constantOf(count, concat("dense<\"", hexOf(count, "0200AB00"), "\">")));
  write("spirv.mlir", concat("func.func @f() {\n  %0 = spirv.Constant ", data, " : tensor<", count,
                             "xi32> : !spirv.array<", count, " x i32>\n  return\n}\n"));
  write("sparse.mlir", constantOf(2 * count, concat("sparse<[[", join(std::views::iota(0, count), "],["),
                                                    "]], ", data.substr(6))));
  for (const char *source : {"heavy.mlir --tool mlir-opt-15", "heavy.mlir --tool mlir-opt-16", "splat.mlir",
                             "spirv.mlir", "sparse.mlir"})
    EXPECT_EQ(json(concat("run --pipeline symbol-dce ", source))["steps"][1]["changed"], false) << source;
}

TEST_F(TrueSteps, DifferWhereOnlyTheWeightsDo) {
  for (auto [name, first] : {std::pair("a", "01000000"), {"b", "07000000"}}) {
    write(concat("hex-", name, ".mlir"), constantOf(4096, concat("dense<\"", hexOf(4096, first), "\">")));
    write(concat("res-", name, ".mlir"),
          concat(constantOf(2, "dense_resource<w>"), "{-#\n  dialect_resources: { builtin: { w: \"0x04000000",
                 first, "02000000\" } }\n#-}\n"));
    sh(replaceAll("mlir-opt-22 res-N.mlir --emit-bytecode -o res-N.mlirbc && lowerscope run res-N.mlirbc "
                  "--pipeline cse --save res-N.lscope",
                  "N", name));
  }
  for (const char *pair : {"hex-a.mlir hex-b.mlir", "res-a.mlir res-b.mlir"})
    EXPECT_THAT(sh(concat("lowerscope diff ", pair)), HasSubstr("1 arith.constant got other weights"))
        << pair;
  EXPECT_THAT(sh("(echo '// Moved along.'; sed s/AB/ab/g hex-a.mlir) > same.mlir; lowerscope diff hex-a.mlir "
                 "same.mlir"),
              HasSubstr("Nothing changed"));
  for (const char *pair : {"res-a.mlirbc res-b.mlirbc --pipeline cse", "res-a.lscope res-b.lscope",
                           "res-a.mlir res-b.lscope --pipeline cse"})
    EXPECT_EQ(json(concat("compare ", pair))["weights"], "differ") << pair;
  EXPECT_EQ(json("compare res-a.mlir res-a.lscope --pipeline cse")["weights"], "same");
  sh("mlir-opt-22 res-a.mlir --cse --mlir-print-ir-before-all --mlir-print-ir-after-all 2> a.log");
  EXPECT_THAT(sh("lowerscope compare a.log res-b.lscope"), HasSubstr("not compared"));
}

TEST_F(TrueSteps, OfTransformScriptsAreReproduced) {
  std::string preloaded =
      "pre.mlir --step transform-interpreter --pipeline "
      "'transform-preload-library{transform-library-paths=lib.mlir},transform-interpreter'";
  for (const std::string &source :
       {preloaded, std::string("tr.mlir --step transform-interpreter --pipeline transform-interpreter")}) {
    EXPECT_EQ(json("export --format reproducer -o r.mlir " + source)["verified"], true);
    EXPECT_THAT(sh("lowerscope diff " + source), HasSubstr("exact"));
  }
}

TEST_F(TrueSteps, AreHeldAgainstTheToolsOwnResultAndStatus) {
  writeScript("edits-opt", R"(mlir-opt-22 "$@" || exit
while [[ $# -gt 0 ]]; do [[ $1 == --pass-pipeline* ]] && ran=1; [[ $1 == -o && -f $2 && -v ran ]] && sed -i s/muli/subi/ "$2"; shift; done; true)");
  Json report = json("run a.mlir --tool ./edits-opt --pipeline cse --save t.lscope", 1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_EQ(report["findings"][0]["kind"], "recording-differs");
  EXPECT_THAT(sh("lowerscope run t.lscope", 1), HasSubstr("the tool's result has '%1 = arith.subi"));

  writeScript("calm-opt", "mlir-opt-22 \"$@\"; true");
  EXPECT_EQ(
      json("run nl2.mlir --tool ./calm-opt --pipeline 'func.func(tosa-to-linalg)'", 1)["findings"][0]["kind"],
      "recording-differs");
  writeScript("late-opt", "mlir-opt-22 \"$@\" && [[ $* != *pass-pipeline* ]]");
  EXPECT_EQ(json("run a.mlir --tool ./late-opt --pipeline cse", 1)["outcome"], "error");
  writeScript("eager-opt", "[[ $1 == --* ]] || set -- \"$@\" --cse\nexec mlir-opt-22 \"$@\"");
  EXPECT_EQ(json("run a.mlir --tool ./eager-opt", 1)["findings"][0]["kind"], "recording-differs");
}

} // namespace
} // namespace lowerscope
