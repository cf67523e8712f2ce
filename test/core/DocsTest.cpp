#include "core/diff/Sentence.h"
#include "core/docs/TableGenText.h"
#include "core/source/EditedFile.h"
#include "core/trace/PassList.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::vector<std::string> namesOf(const std::vector<DocField> &fields) {
  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names), &DocField::name);
  return names;
}

TEST(TableGenText, FollowsClassesAcrossFilesThatItCannotInclude) {
  TempFolder root;
  root.add("Base.td", R"(include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; }
class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, "v1." # mnemonic, traits>;
class Toy_Binary<string mnemonic> : Toy_Op<mnemonic, [Pure]> {
  let arguments = (ins Tensor:$lhs, Arg<Tensor, "the right, or <b>">:$rhs, DefaultValuedAttr<I64Attr, "0">:$axis);
}
class Loop : Loop;
def Cycle : Loop;)");
  root.add("Ops.td", "\xEF\xBB\xBF// def Toy_No : Toy_Op<\"no\">;\r\ndef Toy_Add : Toy_Binary<\"add\"> "
                     "{\r\n\tlet summary = \"adds; \" \"twice\";\r\n"
                     "  let description = [{\r\n    A } and a def x : y;\r\n\r\n    More.\r\n  }];\r\n  let "
                     "results = (outs Tensor);\r\n}\r\n"
                     "def P : Pass<\"toy-lower\"> { let summary = \"lowers\";\r\n let options = "
                     "[Option<\"n\", \"most\", \"int\", \"1\", \"How many\">]; }\r\n"
                     "def Broken : Toy_Op<\"cut");
  Reference found = readTableGenFiles({root.path()}, {});
  ASSERT_EQ(found.ops.size(), 1);
  const Doc &add = found.ops.at("toy.v1.add");
  EXPECT_EQ(add.summary, "adds; twice");
  EXPECT_EQ(add.description, "A } and a def x : y;\n\nMore.");
  EXPECT_THAT(namesOf(add.operands), ElementsAre("lhs", "rhs"));
  EXPECT_EQ(add.operands[1].summary, "the right, or <b>");
  EXPECT_THAT(namesOf(add.attributes), ElementsAre("axis"));
  EXPECT_THAT(namesOf(found.passes.at("toy-lower").options), ElementsAre("most"));
}

TEST(Sentence, NamesWhatWasAddedRemovedAndRetyped) {
  auto sentence = [](const char *before, const char *after) {
    auto function = [](const char *body) { return concat("func.func @f(%x: f32) {\n", body, "\nreturn\n}"); };
    return sentenceOf(*diffTexts(function(before), function(after)));
  };
  EXPECT_EQ(sentence("%a = math.exp %x : f32", "%b = math.exp %x : f32"), "No op changed.");
  EXPECT_EQ(sentence("", "%a = math.exp %x : f32"), "1 math.exp was added.");
  EXPECT_EQ(sentence("%a = math.exp %x : f32\n%b = math.sin %x : f32\n%c = math.cos %x : f32", ""),
            "3 math ops were removed.");
  EXPECT_EQ(sentence("%a = arith.fptosi %x : f32 to i32", "%a = arith.fptosi %x : f32 to i64"),
            "1 arith.fptosi changed types.");
}

std::string spell(const PassList &list) {
  std::string text;
  for (const auto &[pass, isOn] : list.entries)
    text += isOn ? pass.name : concat('(', pass.name, ')');
  return text;
}

TEST(PassList, KeepsAPassThatIsOffBesideItsNeighbour) {
  PassList list;
  list.follow(listPasses("a,func.func(b,c),d"));
  list.entries[1].isOn = false;
  EXPECT_EQ(list.text(), "a,func.func(c),d");
  list.follow(listPasses("x,a,c,y"));
  EXPECT_EQ(spell(list), "xa(b)cy");
  list.follow(listPasses("c"));
  EXPECT_EQ(spell(list), "(b)c");
  list.follow(listPasses("p,q"));
  EXPECT_EQ(spell(list), "pq");
}

TEST(PassList, KeepsTheWrapperWhereItMatters) {
  for (std::string text :
       {"builtin.module(builtin.module(cse))", "builtin.module(any(cse))", "cse{a=1 b={2,3}}"}) {
    PassList list;
    list.follow(listPasses(text));
    EXPECT_EQ(list.text(), text);
  }
}

TEST(PipelineWord, TellsAPassFromAnOptionAndAValue) {
  auto word = [](std::string_view text) {
    PipelineWord found = lastWordOf(text);
    return concat(found.pass, '|', found.option, '|', text.substr(found.start));
  };
  EXPECT_EQ(word(""), "||");
  EXPECT_EQ(word("a{x=1},func.func(ca"), "||ca");
  EXPECT_EQ(word("f(a{x={1,2} to"), "a||to");
  EXPECT_EQ(word("a{mode=ag"), "a|mode|ag");
}

TEST(EditedFile, GivesBackItsBytesAndRefusesWhatItCannotHold) {
  std::string bytes = "\xEF\xBB\xBF// größe\r\n\tx\r\n";
  EXPECT_EQ(EditedFile::of(bytes, "a").text, "// größe\n\tx\n");
  EXPECT_EQ(EditedFile::of(bytes, "a").bytes(), bytes);
  EXPECT_EQ(EditedFile::of("a\r\nb\nc\nd", "a").bytes(), "a\r\nb\nc\nd");
  EXPECT_THAT(errorOf([] { EditedFile::of("ML\xEFR", "a"); }), HasSubstr("bytecode"));
  EXPECT_THAT(errorOf([] { EditedFile::of(std::string(300'000, 'x'), "a"); }),
              HasSubstr("a line of over 256 KB"));
  EXPECT_THAT(errorOf([] { EditedFile::read("/dev/zero", "a"); }), HasSubstr("over 16 MB"));
}

} // namespace

} // namespace lowerscope
