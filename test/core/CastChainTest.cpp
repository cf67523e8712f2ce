#include "core/diff/CastChain.h"
#include "core/source/ModelSource.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

CastChain chainOf(const std::vector<std::string> &types, std::string_view name = "tensor.cast") {
  std::string text = concat("func.func @f(%0: ", types[0], ") {\n");
  for (size_t i = 1; i < types.size(); ++i)
    text += concat('%', i, " = \"", name, "\"(%", i - 1, ") : (", types[i - 1], ") -> ", types[i], '\n');
  return castChainsAt(*read(text + "}\n"), 1).at(0);
}

TEST(CastChain, ReadsAsOneLineWithWhatEachCastForgets) {
  CastChain chain = chainOf({"tensor<1x1x2xf32>", "tensor<?x1x2xf32>", "tensor<?x?x?xf32>"});
  EXPECT_EQ(chain.text, "1x1x2 -> ?x1x2 -> ?x?x?");
  EXPECT_EQ(chain.casts[0].note, "forgets dimension 0");
  EXPECT_EQ(chain.casts[1].note, "forgets dimensions 1, 2");
}

TEST(CastChain, TellsASizeThatIsRestoredFromOneThatIsAssumedOrContradicted) {
  Cast last =
      chainOf({"tensor<6x?x10xf32>", "tensor<*xf32>", "tensor<?x?x?xf32>", "tensor<6x4x7xf32>"}).casts.back();
  EXPECT_THAT(last.assumes, ElementsAre(1));
  EXPECT_THAT(last.contradicts, ElementsAre(2));
  EXPECT_EQ(
      last.note,
      "claims that dimension 2 is 7, but it is 10; assumes that dimension 1 is 4; restores dimension 0");
  EXPECT_TRUE(chainOf({"tensor<6xf32>", "tensor<*xf32>", "tensor<?x?xf32>"}).casts.back().isImpossible);
}

TEST(CastChain, NamesTheContainersWhereTheyDiffer) {
  EXPECT_EQ(
      chainOf({"!torch.vtensor<[1,?],f32>", "tensor<1x?xf32>", "i64"}, "builtin.unrealized_conversion_cast")
          .text,
      "!torch.vtensor 1x? -> tensor 1x? -> i64");
}

TEST(ModelSource, TheModelsOwnFrameIsTheInnermostOutsideAFramework) {
  std::vector<SourcePoint> stack{{"/env/lib/python3.12/site-packages/torch/nn/modules/linear.py", 125},
                                 {"torch/_ops.py", 7},
                                 {"/usr/lib/python3.12/contextlib.py", 81},
                                 {"<eval_with_key>.3", 5},
                                 {"/home/torch/net.py", 12},
                                 {"export.py", 3}};
  EXPECT_EQ(modelFrame(stack)->line, 12);
  stack.resize(2);
  EXPECT_EQ(modelFrame(stack)->line, 125);
}

TEST(ModelSource, FindsAFileByTheEndOfItsPathAndNeverOutsideTheRoots) {
  TempFolder folder;
  std::filesystem::create_directories(folder.path() / "root/nets");
  std::string wanted = folder.add("root/nets/linear.py", ""), outside = folder.add("secret.py", "");
  folder.add("root/linear.py", "");
  SourceRoots roots{folder.path() / "root"};
  EXPECT_EQ(findUnderRoots(R"(C:\work\nets\linear.py)", roots), wanted);
  for (const std::string &file :
       {outside, std::string("../secret.py"), std::string("torch/nn/modules/linear.py")})
    EXPECT_EQ(findUnderRoots(file, roots), std::nullopt) << file;
}

} // namespace
} // namespace lowerscope
