#include "core/diff/Sentence.h"

#include "core/editor/EditedFile.h"
#include "core/pipeline/PassList.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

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
