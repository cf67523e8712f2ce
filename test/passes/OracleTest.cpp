#include "core/ir/Reader.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

#include <regex>

namespace lowerscope {
namespace {

/// Each op as "name/operand count : types", by its line and column.
using Ops = std::map<std::pair<int, int>, std::string>;

/// From the tool's generic print with locations, by regular expressions and not by our reader: in that
/// form an op's name, operands and types stand in fixed places.
Ops opsByTheTool(const std::string &generic) {
  static const std::regex start(R"re(^ *(?:(%[^ ]+(?:, %[^ ]+)*) = )?"([\w.$]+)"\(([^)]*)\))re"),
      place(R"re(^loc\(".*":(\d+):(\d+)\)$)re");
  Ops ops;
  std::vector<std::string> open;
  for (std::string_view line : splitLines(generic)) {
    std::string head(line.substr(0, 2000));
    std::smatch match;
    if (std::regex_search(head, match, start))
      open.push_back(concat(match[2].str(), '/', std::ranges::count(match[3].str(), '%')));
    size_t location = line.rfind(" loc("), signature = line.rfind(" : (", location);
    if (line.ends_with('{') || trim(line).starts_with('^') || location == npos)
      continue;
    std::string where(line.substr(location + 1)),
        op = concat(open.back(), line.substr(signature, location - signature));
    open.pop_back();
    // An implicit body has the place of the op around it, which ends later and so takes it over.
    if (std::regex_match(where, match, place))
      ops[{std::stoi(match[1]), std::stoi(match[2])}] = op;
  }
  return ops;
}

std::string asTheToolWouldSay(const Snapshot &ir, OpId op) {
  auto results = ir.results(op) | std::views::transform(&Value::type);
  bool bare = results.size() == 1 && !results[0].starts_with('(');
  return concat(ir.ops[op].registeredName(), '/', ir.operands(op).size(), " : (",
                join(ir.operands(op) | std::views::transform(&Operand::type), ", "), ") -> ", bare ? "" : "(",
                join(results, ", "), bare ? "" : ")");
}

void expectAgreement(const Analysis &run) {
  int checked = 0;
  for (const Step &step : run.trace().steps) {
    if ((step.number > 0 && !step.changed) || step.status != StepStatus::Done)
      continue;
    ProcessResult printed = runToEnd(
        probeTool(run.trace().recipe.stages[step.stage].tool, {})
            ->command(fileWith(step.ir->text), {},
                      {"--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"}),
        {});
    ASSERT_TRUE(printed.status.succeeded()) << step.pass;
    Ops expected = opsByTheTool(printed.output);
    SnapshotPtr shown = run.snapshot(step.number, {}), alone = readIr(step.ir);
    for (OpId op = 0; op < shown->ops.size(); ++op, ++checked) {
      auto twin = expected.extract({shown->ops[op].nameLine, shown->ops[op].nameColumn});
      ASSERT_TRUE(twin) << step.pass << ": the tool has no op on line " << shown->ops[op].line;
      ASSERT_EQ(asTheToolWouldSay(*shown, op), twin.mapped()) << step.pass;
      // Without the tool, the reader must find the same op with the same operands, in whatever order.
      auto used = [&](const Snapshot &ir) {
        auto values = ir.operands(op) | std::views::transform(&Operand::value);
        return std::set<ValueId>(values.begin(), values.end());
      };
      ASSERT_EQ(alone->ops[op].name, shown->ops[op].name) << step.pass;
      ASSERT_EQ(used(*alone), used(*shown))
          << step.pass << ": " << shown->text(shown->ops[op].span).substr(0, 200);
    }
    // What is left is implicit, and so has its place on the first line of an op that we show.
    for (const auto &[place, op] : expected)
      ASSERT_TRUE(shown->opAtLine(place.first) != none &&
                  shown->ops[shown->opAtLine(place.first)].line == place.first)
          << step.pass << ": we miss " << op << " on line " << place.first;
  }
  EXPECT_GT(checked, 3);
}

class EveryCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, EveryCase,
                         testing::ValuesIn(casesOfKind({"verifier", "legalize", "crash", "hang", "leftover",
                                                        "ok", "shape", "miscompile", "runtime"})),
                         asTestName);

TEST_P(EveryCase, ShowsTheOpsOperandsAndTypesOfTheToolsGenericForm) {
  Case bug = loadCase(GetParam());
  expectAgreement(recordRecipe(
      bug.recipe(),
      {.passTimeout = bug.answers["kind"] == "hang" ? std::optional(Seconds(1)) : std::nullopt}));
}

TEST(Oracle, AgreesFromTosaDownToLlvm) {
  expectAgreement(recordRecipe(exampleRecipe("attention")));
  expectAgreement(recordRecipe(
      {.input = testFile("inputs/convolution.mlir"), .stages = {presetNamed("tosa-to-llvm").stage}}));
}

} // namespace
} // namespace lowerscope
