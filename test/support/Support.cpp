#include "test/support/Support.h"

#include "core/ir/Reader.h"

#include <fstream>
#include <list>

namespace fs = std::filesystem;

namespace lowerscope {

std::string testFile(std::string_view relative) {
  return concat(LOWERSCOPE_TEST_DATA, '/', relative);
}

SnapshotPtr read(std::string text) {
  return readIr(verbatim(std::move(text)));
}

std::vector<std::string> opNames(const Snapshot &snapshot) {
  std::vector<std::string> names;
  names.reserve(snapshot.ops.size());
  for (const Op &op : snapshot.ops)
    names.emplace_back(op.name);
  return names;
}

OpId opNamed(const Snapshot &snapshot, std::string_view name, int nth) {
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (snapshot.ops[op].name == name && nth-- == 0)
      return op;
  throw std::out_of_range(concat("no op ", name));
}

StepDiffPtr diffTexts(std::string before, std::string after) {
  Trace trace{.steps = {Step{.ir = verbatim(std::move(before))},
                        Step{.number = 1, .before = 0, .changed = true, .ir = verbatim(std::move(after))}}};
  return Analysis(std::make_shared<const Trace>(std::move(trace)), nullptr).diff(1, {});
}

std::vector<std::string> describeChanges(const StepDiff &diff) {
  std::vector<std::string> lines;
  for (const OpChange &change : diff.changes) {
    std::string line = concat(statusName(change.status), ':');
    for (OpId op : change.before)
      line += concat(' ', diff.before->ops[op].name);
    line += " ->";
    for (OpId op : change.after)
      line += concat(' ', diff.after->ops[op].name);
    lines.push_back(line);
  }
  return lines;
}

std::string fileWith(std::string_view content, std::string_view name) {
  static std::list<TempFolder> folders;
  return folders.emplace_back().add(name, content);
}

std::string tosaMatmul() {
  return fileWith(R"(func.func @f(%a: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %m = tosa.matmul %a, %a, %z, %z : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  return %m : tensor<1x2x2xf32>
})");
}

std::string locatedInput() {
  std::string input = fileWith(readFile(testFile("inputs/located.mlir")));
  writeFile(fs::path(input).replace_filename("net.py"),
            "\xEF\xBB\xBF"
            "import torch\r\n\r\n\r\nclass Net(torch.nn.Module):\r\n\r\n\r\n\tdef forward(self, x):\r\n\t\ty "
            "= x.abs().exp()\r\n\t\treturn y + x\r\n");
  return input;
}

std::vector<std::string> passNames(const Trace &trace) {
  std::vector<std::string> names;
  for (const Step &step : trace.steps | std::views::drop(1))
    names.push_back(step.pass);
  return names;
}

Recipe Case::recipe() const {
  Recipe recipe{.input = input};
  for (const Json &stage : answers.contains("stages") ? answers["stages"] : Json::array({answers}))
    recipe.stages.push_back({.tool = stage["tool"], .pipeline = stage["pipeline"]});
  return recipe;
}

Case loadCase(const std::string &name) {
  return {name, testFile("cases/" + name + "/input.mlir"),
          Json::parse(readFile(testFile("cases/" + name + "/case.json")))};
}

std::vector<std::string> casesOfKind(std::initializer_list<std::string_view> kinds) {
  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(testFile("cases")))
    if (entry.is_directory() &&
        std::ranges::count(kinds, loadCase(entry.path().filename()).answers["kind"].get<std::string>()) > 0)
      names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string asTestName(const testing::TestParamInfo<std::string> &info) {
  return replaceAll(info.param, "-", "_");
}

ScopedVariable::ScopedVariable(const char *name, const std::string &value) : name(name) {
  if (const char *current = std::getenv(name))
    old = current;
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (old)
    setenv(name, old->c_str(), 1);
  else
    unsetenv(name);
}

bool isRunning(std::string_view commandPart) {
  return std::ranges::any_of(fs::directory_iterator("/proc"), [&](const fs::directory_entry &entry) {
    std::string command;
    std::getline(std::ifstream(entry.path() / "cmdline"), command);
    return isDigit(entry.path().filename().string()[0]) && contains(command, commandPart);
  });
}

} // namespace lowerscope
