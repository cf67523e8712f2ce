#include "core/reproducer/Redaction.h"
#include "core/edit/Weights.h"
#include "core/support/Paths.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

TEST(Paths, AreCutWhateverFoldersThisMachineHas) {
  for (auto [text, cut] : std::vector<std::pair<const char *, const char *>>{
           {"--plugin=/nowhere/me/x.so (/usr/lib/../lib/libA.so+0x1) \"/Users/A B/m.py\":3",
            "--plugin=x.so (libA.so+0x1) \"m.py\":3"},
           {R"(a = "file:///data/me/m.py", b = "C:\\Users\\me\\m.py", c = "/home/me")",
            R"(a = "m.py", b = "m.py", c = "home")"},
           {R"("D:/code/me/m.py" "\\\\server\\me\\m.py" "C:\5Cme\5Cm.py")", R"("m.py" "m.py" "m.py")"},
           {"-I/opt/me/include ~/me/m.py @/srv/me/flags.rsp", "-Iinclude m.py @flags.rsp"},
           {"/mnt/My Drive/me/m.py:3:1: error: x / y", "m.py:3:1: error: x / y"},
           {R"(loc("/gpfs/me/model":3:1) {paths=/a/me/x.bc,/b/me/y.bc})",
            R"(loc("model":3:1) {paths=x.bc,y.bc})"}})
    EXPECT_EQ(withoutPaths(text), cut);
}

TEST(Paths, AreNotSeenInWhatOnlyLooksLikeOne) {
  std::string innocent =
      R"(// a / b loc("/encoder/layer.0/Add") src/usr/x.py </pre> <br/> https://host/usr/x -o /dev/null "a\\b" /* c */)";
  EXPECT_EQ(withoutPaths(innocent), innocent);
}

TEST(Weights, AreToldFromShapesAndIndices) {
  std::string twenty = join(std::views::iota(0, 20), ", ");
  for (const std::string &plain :
       {concat("array<i64: ", twenty, '>'), concat("dense<[", twenty, "]> : tensor<20xindex>"),
        concat("vector.shuffle %0, %1 [", twenty, ']'), std::string("dense<2.5> : tensor<999xf32>"),
        std::string("dense_resource<w> : tensor<999xf32>")})
    EXPECT_FALSE(holdsWeights(plain)) << plain;
  EXPECT_EQ(elideWeights(concat("x = dense<[", twenty, "]> : tensor<20xi8>, y = array<i8: ", twenty,
                                ">\n3 | dense<\"0x12345…\nend")),
            "x = dense<…> : tensor<20xi8>, y = array<i8: …>\n3 | dense<…>\nend");
}

TEST(Redaction, KeepsOnlyWhatIsNeeded) {
  std::string ir;
  for (int i = 0; i < 8; ++i)
    ir += concat("dense<[", join(std::vector<std::string>(20, concat(i, ".125")), ", "),
                 "]> : tensor<20xf32>\n");
  ir += "\"/a/b/c\"\n";
  Redacted found = leastRevealing(ir, [](const std::string &form) { return contains(form, "5.125"); });
  EXPECT_TRUE(found.holds && found.kept.weights && !found.kept.paths);
  for (int i = 0; i < 8; ++i)
    EXPECT_EQ(contains(found.ir, concat(i, ".125")), i == 5);
  found = leastRevealing(ir, [](const std::string &form) { return contains(form, "/a/b"); });
  EXPECT_TRUE(found.holds && !found.kept.weights && found.kept.paths);
  found = leastRevealing(ir, [](const std::string &) { return false; });
  EXPECT_FALSE(found.holds || containsAny(found.ir, {".125", "/a/"}));
}

} // namespace
} // namespace lowerscope
