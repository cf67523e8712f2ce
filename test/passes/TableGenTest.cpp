#include "core/opinfo/Registry.h"
#include "passes/docs/LoadDocs.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::vector<std::string> namesOf(const std::vector<DocField> &fields) {
  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names), &DocField::name);
  return names;
}

TEST(TableGen, ReadsTheOpsAndPassesOfASourceTreeAndNamesTheFileThatItCannot) {
  TempFolder root;
  std::filesystem::create_directories(root.path() / "include/toy");
  root.add("include/toy/Base.td", R"(include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; }
class Toy_Binary<string mnemonic> : Op<Toy_Dialect, "v1." # mnemonic> {
  let arguments = (ins AnyTensor:$lhs, Arg<AnyTensor, "the right, or <b>">:$rhs, I64Attr:$axis);
})");
  root.add(
      "include/toy/Ops.td",
      "\xEF\xBB\xBFinclude \"toy/Base.td\"\r\n// Each is an Op<>.\r\nforeach n = [\"add\", \"sub\"] in\r\n"
      "def Toy_#n : Toy_Binary<n> {\r\n\tlet summary = n # \"s\";\r\n}\r\n");
  root.add("include/toy/Passes.td", R"(include "mlir/Pass/PassBase.td"
def P : Pass<"toy-lower"> { let options = [Option<"n", "most", "int", "1", "How many">]; })");
  root.add("include/toy/Broken.td", "\ndef Broken : Missing_Op<\"cut\">;");
  DocIndex book = loadDocIndex({}, {root.path()}, {});
  const Docs &ops = book.sources->ops;
  ASSERT_EQ(ops.size(), 2);
  EXPECT_EQ(ops.at("toy.v1.sub").summary, "subs");
  EXPECT_THAT(namesOf(ops.at("toy.v1.add").operands), ElementsAre("lhs", "rhs"));
  EXPECT_EQ(ops.at("toy.v1.add").operands[1].summary, "the right, or <b>");
  EXPECT_THAT(namesOf(ops.at("toy.v1.add").attributes), ElementsAre("axis"));
  EXPECT_THAT(namesOf(book.sources->passes.at("toy-lower").options), ElementsAre("most"));
  EXPECT_THAT(book.problems, ElementsAre(HasSubstr("Broken.td:2:")));
}

} // namespace
} // namespace lowerscope
