#include "core/diff/Linking.h"
#include "core/ir/Reader.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

/// Each later op with the earlier ones that it comes from, as "name@line < name@line".
std::vector<std::string> linksOf(std::string_view earlier, std::string_view later) {
  LocationPool pool;
  auto print = [&](std::string_view text) {
    return readIr(std::make_shared<const IrText>(normalizePrinted(text, pool)));
  };
  SnapshotPtr before = print(earlier), after = print(later);
  std::vector<std::string> links;
  for (Lineage lineage = linkLocatedSteps(*before, *after, nullptr, {}); const Link &link : lineage.links())
    links.push_back(concat(after->ops[link.after].name, '@', after->ops[link.after].line, " < ",
                           before->ops[link.before].name, '@', before->ops[link.before].line));
  return links;
}

constexpr std::string_view twoOps = R"(module {
  func.func @f(%a: f32) -> f32 {
    %0 = toy.sin %a : f32 loc("m.py":1:1)
    %1 = toy.sin %0 : f32 loc(callsite("lib.py":9:1 at "m.py":2:1))
    return %1 : f32 loc("m.py":3:1)
  } loc("m.py":7:1)
})";

TEST(LocatedLinks, FollowABodyIntoAnotherFunctionAndNeverIntoItsWrapper) {
  std::vector<std::string> links = linksOf(twoOps, R"(module {
  func.func @f(%a: f32) -> f32 {
    %0 = toy.fence %a : f32 loc("m.py":7:1)
    %1 = call @g(%0) : (f32) -> f32 loc("m.py":7:1)
    return %1 : f32 loc("m.py":7:1)
  } loc("m.py":7:1)
  func.func @g(%a: f32) -> f32 {
    %0 = toy.sin %a : f32 loc("m.py":1:1)
    %1 = toy.sin %0 : f32 loc(callsite("lib.py":9:1 at "m.py":2:1))
    return %1 : f32 loc("m.py":3:1)
  } loc("m.py":7:1)
})");
  EXPECT_THAT(links, testing::IsSupersetOf({"toy.sin@8 < toy.sin@3", "toy.sin@9 < toy.sin@4",
                                            "func.return@10 < func.return@5"}));
  EXPECT_THAT(links, Not(Contains(testing::ContainsRegex("(fence|call)@. < toy"))));
}

TEST(LocatedLinks, OverruleThePlaceAndTakeAFusedLocationApart) {
  EXPECT_THAT(linksOf(twoOps, R"(module {
  func.func @f(%a: f32) -> f32 {
    %0 = low.sin %a : f32 loc(callsite("lib.py":9:1 at "m.py":2:1))
    %1 = low.both %0 : f32 loc(fused<"x">["m.py":1:1, "name"(callsite("lib.py":9:1 at "m.py":2:1))])
    return %1 : f32 loc("m.py":3:1)
  } loc("m.py":7:1)
})"),
              testing::AllOf(testing::IsSupersetOf({"low.sin@3 < toy.sin@4", "low.both@4 < toy.sin@3",
                                                    "low.both@4 < toy.sin@4"}),
                             Not(Contains("low.sin@3 < toy.sin@3"))));
}

} // namespace
} // namespace lowerscope
