#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class Jax : public AmongPrograms {
protected:
  Jax() : AmongPrograms("frameworks") {}
};

TEST_F(Jax, EachFunctionIsARunThatAPresetLowers) {
  EXPECT_THAT(each(jsonOf("run", "python jitted.py")["runs"], "title"),
              ElementsAre(StartsWith("@jit_project"), StartsWith("@jit_total")));
  Json history = jsonOf("history --run 1 --preset auto --step last --op linalg.matmul", "python jitted.py");
  EXPECT_EQ(history["origins"][0]["name"], "stablehlo.dot_general");
  EXPECT_EQ(modelLineOf(history["origins"][0]), lineWith("jitted.py", "The product"));
}

} // namespace
} // namespace lowerscope
