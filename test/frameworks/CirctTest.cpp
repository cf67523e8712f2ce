#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class Circt : public AmongPrograms {
protected:
  Circt() : AmongPrograms("circt") {}
};

TEST_F(Circt, ItsBindingsAreTheTool) {
  Json report = jsonOf("run --save run.lscope",
                       "python lower_circuit.py toggle.mlir hw-flatten-modules,lower-seq-to-sv");
  EXPECT_THAT(changingPasses(report), ElementsAre("hw-flatten-modules", "lower-seq-to-sv"));
  Json history = json("history run.lscope --op seq.compreg");
  EXPECT_THAT(each(history["steps"].back()["ops"], "name"), Contains("sv.reg"));
  EXPECT_EQ(history["steps"].back()["evidence"], "exact");

  sh("lowerscope export run.lscope --format svg --step 0 --function Toggle -o toggle.svg");
  EXPECT_THAT(content("toggle.svg"),
              testing::AllOf(HasSubstr("inverter"), HasSubstr("@Invert"), HasSubstr("state")));
}

TEST_F(Circt, APipelineMayRunOnAnOpWithinTheModule) {
  write("inner.py", replaceAll(replaceAll(content("lower_circuit.py"), "builtin.module", "hw.module"),
                               "run(module.operation)", "run(module.body.operations[0].operation)"));
  EXPECT_EQ(passesIn(jsonOf("run", "python inner.py feedback.mlir cse")), "input,cse");
}

TEST_F(Circt, AFailureReducesAndItsCommandRuns) {
  Json reduced = jsonOf("reduce -o small.mlir", "python lower_circuit.py feedback.mlir cse,convert-to-arcs");
  EXPECT_EQ(reduced["verified"], true);
  EXPECT_THAT(content("small.mlir"), Not(HasSubstr("comb.mul")));
  EXPECT_THAT(sh("sed -n 's,^//   env,env,p' small.mlir | bash", 1), HasSubstr("combinational loop"));
}

} // namespace
} // namespace lowerscope
