#include "core/store/Archive.h"
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class Secrets : public Terminal {
protected:
  Secrets() : Terminal("files") {}

  /// Every format must be verified, and hold nothing of `secret`.
  void expectKeptOut(const std::string &source, const std::string &secret) const {
    for (const char *format : {"reproducer", "lit", "shell", "issue", "html"}) {
      EXPECT_THAT(json(concat("export ", source, " -o out --format ", format))["kept"], IsEmpty()) << format;
      EXPECT_THAT(content("out"), Not(HasSubstr(secret))) << source << ' ' << format;
    }
  }

  static std::string repeated(const std::string &first, const std::string &item, int count,
                              const char *separator) {
    return concat(first, separator, join(Words(count - 1, item), separator));
  }
};

TEST_F(Secrets, OnlyVariablesThatAreNeededAreExported) {
  expectKeptOut("--command 'TOKEN=hunter2 mlir-opt-22 slice.mlir --canonicalize'", "hunter2");
  writeScript("picky-opt", "[[ -n $MODE && -n $LEVEL ]] || exit 3\nexec mlir-opt-22 \"$@\"");
  for (const char *verb : {"export --format shell", "reduce"}) {
    EXPECT_THAT(
        json(concat(verb,
                    " -o out --command 'LEVEL=1 TOKEN=hunter2 MODE=x ./picky-opt slice.mlir --canonicalize'"))
            ["kept"],
        ElementsAre("environment"))
        << verb;
    EXPECT_THAT(content("out"), testing::AllOf(HasSubstr("MODE=x"), Not(HasSubstr("hunter2")))) << verb;
  }
}

TEST_F(Secrets, NoSpellingOfWeightsIsExported) {
  std::string hex = concat("\"0x", repeated("0000803F", "DB0F4940", 128, ""), '"'),
              floats = repeated("1.0", "3.140625", 20, ", ");
  const std::vector<std::pair<std::string, std::string>> spellings{
      {concat("memref.global constant @w : memref<128xf32> = dense<", hex, ">"), "DB0F4940"},
      {concat("func.func @w() -> tensor<20xf32> {\n  %0 = arith.constant dense<[", floats,
              "]> : tensor<20xf32>\n  return %0 : tensor<20xf32>\n}"),
       "3.140625"},
      {concat("func.func private @w() attributes {a = array<f32: ", floats, ">, b = [", floats, "]}"),
       "3.140625"},
      {concat("func.func private @w() attributes {a = dense<[", repeated("1", "-117", 32, ", "),
              "]> : tensor<32xi8>}"),
       "-117"},
      {concat("func.func private @w() attributes {a = sparse<[[", join(std::views::iota(0, 20), "], ["),
              "]], [", floats, "]> : tensor<99xf32>}"),
       "3.140625"},
      {concat("func.func private @w(tensor<20x!quant.uniform<i8:f32:0, {", floats, "}>>)"), "3.140625"},
      {concat("func.func private @w() attributes {a = \"[", floats, "]\"}"), "3.140625"},
      {concat("llvm.mlir.global constant @w(\"", repeated("\\01", "\\DB\\0F", 40, ""), "\")"), "\\DB\\0F"},
      {concat("func.func private @w() attributes {a = dense_resource<w> : tensor<128xf32>}\n{-# "
              "dialect_resources: { builtin: { w: \"0x04000000",
              hex.substr(3), " } } #-}"),
       "DB0F4940"}};
  for (const auto &[definition, secret] : spellings) {
    write("in.mlir", concat(content("slice.mlir"), definition, '\n'));
    expectKeptOut("in.mlir --pipeline canonicalize", secret);
    sh("lowerscope export in.mlir --pipeline cse --step 1 --format issue -o out");
    EXPECT_THAT(content("out"), Not(HasSubstr(secret)));
  }
}

TEST_F(Secrets, AWarningsOwnLineHoldsNoWeights) {
  write("in.mlir",
        concat(R"(memref.global "private" constant @w : memref<128xf32> = dense<"0x)",
               repeated("0000803F", "DB0F4940", 128, ""),
               "\">\nfunc.func @f() -> f32 {\n  %c = arith.constant 2000 : index\n  %0 = memref.get_global "
               "@w : memref<128xf32>\n  %1 = memref.load %0[%c] : memref<128xf32>\n  return %1 : f32\n}\n"));
  expectKeptOut("in.mlir --pipeline cse,canonicalize", "DB0F4940");
}

TEST_F(Secrets, OnlyTheWeightsThatAFailureNeedsAreKeptAndThatIsSaid) {
  // The size that breaks the slice is read from the first table.
  std::string ir = replaceAll(content("slice.mlir"), "%h = arith.constant 3 : index",
                              concat("%t = arith.constant dense<[", repeated("93", "77", 70, ", "),
                                     "]> : tensor<70xindex>\n  %z = arith.constant 0 : index\n  %h = "
                                     "tensor.extract %t[%z] : tensor<70xindex>"));
  write("in.mlir", concat(ir, "memref.global constant @w : memref<20xf32> = dense<[",
                          repeated("1.0", "3.140625", 20, ", "), "]>\n"));
  writeScript("needs.sh", R"(grep -q '93, 77\|0x5D000000' "$1" && grep -q memref.global "$1")");
  EXPECT_THAT(json("reduce in.mlir --pipeline cse --test ./needs.sh -o small.mlir")["kept"],
              ElementsAre("weights"));
  EXPECT_THAT(content("small.mlir"),
              testing::AllOf(HasSubstr("It holds real weights"), Not(HasSubstr("3.140625"))));

  write("fold.mlir",
        concat("func.func @f() -> (f32, tensor<20xf32>) {\n  %t = arith.constant dense<[",
               repeated("9.25", "7.75", 20, ", "), "]> : tensor<20xf32>\n  %u = arith.constant dense<[",
               repeated("1.0", "3.140625", 20, ", "),
               "]> : tensor<20xf32>\n  %z = arith.constant 0 : index\n  %x = tensor.extract %t[%z] : "
               "tensor<20xf32>\n  return %x, %u : f32, tensor<20xf32>\n}\n"));
  EXPECT_THAT(
      sh("lowerscope export fold.mlir --pipeline canonicalize --step 1 --format reproducer -o r.mlir"),
      HasSubstr("It holds real weights"));
  EXPECT_THAT(content("r.mlir"), testing::AllOf(HasSubstr("7.75"), Not(HasSubstr("3.140625"))));
}

TEST_F(Secrets, NoFolderIsExported) {
  for (const char *secret : {"user", "proj"})
    expectKeptOut("paths.mlir --pipeline cse,canonicalize", concat(secret, '/'));
  sh("lowerscope export paths.mlir --pipeline cse,canonicalize --format issue -o out");
  EXPECT_THAT(content("out"), Not(HasSubstr("user")));
  write("in.mlir", replaceAll(content("a.mlir"), "%1 : i32", "%1 {p = \"/srv/app (old)/user/x.py\"} : i32"));
  sh("lowerscope export in.mlir --format svg -o out");
  EXPECT_THAT(content("out"), testing::AllOf(HasSubstr("x.py"), Not(HasSubstr("user"))));
}

TEST_F(Secrets, ASavedTraceSaysIfItHoldsWeightsAndNamesNoTemporaryFile) {
  write("in.mlir",
        concat("\xEF\xBB\xBF", content("slice.mlir"), "memref.global constant @w : memref<20xf32> = dense<[",
               repeated("1.0", "3.140625", 20, ", "), "]>\n"));
  EXPECT_THAT(sh("lowerscope run in.mlir --pipeline cse,canonicalize --save w.lscope", 1),
              HasSubstr("holds weights"));
  EXPECT_THAT(sh("lowerscope run a.mlir --pipeline cse --save a.lscope"), Not(HasSubstr("weights")));
  Archive saved = Archive::read(folder.path() / "w.lscope", "w.lscope");
  EXPECT_EQ(Json::parse(saved.get("trace").value_or(""))["holds_weights"], true);
  for (const char *part :
       {"trace", "output", "steps/0/ir.locations", "steps/0/generic.locations", "steps/2/replay.locations"})
    EXPECT_THAT(saved.get(part).value_or("/lowerscope- is missing"), Not(HasSubstr("/lowerscope-"))) << part;
}

} // namespace
} // namespace lowerscope
