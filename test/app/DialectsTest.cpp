#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class OwnDialect : public Terminal {
protected:
  OwnDialect() { sh("mkdir -p .lowerscope/dialects config/lowerscope/compilers deep/down"); }

  void describeOdd() const {
    write(".lowerscope/dialects/odd.json", readFile(testFile("inputs/misleading/odd.json")));
  }
};

TEST_F(OwnDialect, IsImportedFromTableGenAndNeverWrittenOver) {
  write("Ops.td", R"(include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Toy : Dialect { let name = "toy"; }
def Cell : TypeDef<Toy, "Cell"> { let mnemonic = "cell"; }
def Finish : Op<Toy, "finish", [Terminator]>;
def Pad : Op<Toy, "constant_pad", [Pure]>;
def Put : Op<Toy, "put"> { let arguments = (ins I32:$v, I32Attr:$a, Arg<Cell, "", [MemWrite]>:$to); }
def Poke : Op<Toy, "poke", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]>;
)");
  EXPECT_THAT(sh("lowerscope dialect show toy.constant_pad"), HasSubstr("constant (guessed"));
  EXPECT_THAT(json("dialect import Ops.td")["dialects"][0]["unknown_effects"], ElementsAre("poke"));
  EXPECT_THAT(content(".lowerscope/dialects/toy.json"), HasSubstr(R"("!toy.cell": {"memory": "buffer"})"));
  EXPECT_EQ(sh("cd deep/down && lowerscope dialect show toy.finish toy.constant_pad toy.put"),
            "toy.finish: terminator, side-effect\ntoy.constant_pad: pure\ntoy.put: no traits; writes [1]\n");
  EXPECT_THAT(sh("lowerscope dialect import Ops.td", 2), HasSubstr("toy.json"));
  write("Bad.td", "\n\ndef A : Missing;\n");
  EXPECT_THAT(sh("lowerscope dialect import Bad.td", 2), HasSubstr("Bad.td:3:"));
}

TEST_F(OwnDialect, ABadFileStopsACommandWithItsLine) {
  write(".lowerscope/dialects/toy.json", "{\"dialect\": \"toy\",\n\"op\": {}}");
  EXPECT_THAT(sh("lowerscope run a.mlir --pipeline cse", 2),
              HasSubstr("dialects/toy.json:2: \"op\" is not a key"));
}

TEST_F(OwnDialect, WhoseNamesMisleadIsReducedByWhatItsFileSays) {
  write("deep/kernel.mlir", readFile(testFile("inputs/misleading/kernel.mlir")));
  // Like a verifier, this wants every block to end in `finish`.
  writeScript(
      "explodes",
      R"sh(grep -q odd.explode "$1" && [ "$(grep -B1 '^ *})' "$1" | grep -c odd.finish)" = "$(grep -c '"odd.*({' "$1")" ])sh");
  describeOdd();
  sh("lowerscope reduce --command 'mlir-opt-22 deep/kernel.mlir --allow-unregistered-dialect --cse' --test "
     "./explodes -o small.mlir");
  EXPECT_THAT(opNames(*read(content("small.mlir"))),
              ElementsAre("builtin.module", "odd.kernel", "odd.explode", "odd.finish"));
}

TEST_F(OwnDialect, ASavedTraceKeepsTheFilesThatItUsed) {
  write("kernel.mlir", readFile(testFile("inputs/misleading/kernel.mlir")));
  describeOdd();
  sh("lowerscope run --command 'mlir-opt-22 kernel.mlir --allow-unregistered-dialect --cse' --save k.lscope");
  std::string picture = sh("lowerscope export k.lscope --format svg --step 0 -o - 2>/dev/null");
  sh("rm -r .lowerscope");
  EXPECT_EQ(sh("lowerscope export k.lscope --format svg --step 0 -o - 2>/dev/null"), picture);
  EXPECT_NE(sh("lowerscope export --command 'mlir-opt-22 kernel.mlir --allow-unregistered-dialect --cse' "
               "--format svg --step 0 -o - 2>/dev/null"),
            picture);
}

TEST_F(OwnDialect, AProjectsPresetsStartNothingUnasked) {
  writeScript("own-opt", "touch started; exec mlir-opt-22 \"$@\"");
  write(".lowerscope/own.json", R"({"compiler": "own", "order": -1, "presets": [
    {"name": "tidy", "tool": "mlir-opt-22", "passes": ["cse"]},
    {"name": "clean-up", "tool": "mlir-opt-22", "passes": ["sccp"]},
    {"name": "local", "tool": "./own-opt", "dialects": ["arith"], "passes": ["cse"]}]})");
  EXPECT_EQ(passesIn(json("run a.mlir --preset tidy")), "input,cse");
  EXPECT_THAT(passesIn(json("run a.mlir --preset clean-up")), HasSubstr("canonicalize"));
  sh("lowerscope run a.mlir --preset auto");
  EXPECT_THAT(sh("lowerscope run a.mlir --preset local", 2), HasSubstr("--trust"));
  EXPECT_FALSE(exists("started"));
  sh("lowerscope run a.mlir --preset local --trust");
  EXPECT_TRUE(exists("started"));

  std::string tools =
      R"({"compiler": "own", "tools": ["mlir-opt-22"], "presets": [{"name": "mine", "passes": ["cse"]}]})";
  write(".lowerscope/own.json", tools);
  EXPECT_THAT(sh("lowerscope run a.mlir --preset mine", 2), HasSubstr("only from your settings"));
  sh("mv .lowerscope/own.json config/lowerscope/compilers/ && XDG_CONFIG_HOME=$PWD/config lowerscope run "
     "a.mlir --preset mine");
}

} // namespace
} // namespace lowerscope
