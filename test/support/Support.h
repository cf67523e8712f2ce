#pragma once

#include "core/analysis/Analysis.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

/// What the tests of every layer share. Nothing here starts a process or needs Qt.
namespace lowerscope {

using Json = nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

std::string testFile(std::string_view relative);

SnapshotPtr read(std::string text);
std::vector<std::string> opNames(const Snapshot &snapshot);
/// The op with this name; `nth` counts from 0. Throws if there is none.
OpId opNamed(const Snapshot &snapshot, std::string_view name, int nth = 0);

/// Two texts as steps 0 and 1, compared without a tool.
StepDiffPtr diffTexts(std::string before, std::string after);
/// Each change as "status: names before -> names after".
std::vector<std::string> describeChanges(const StepDiff &diff);

/// The file lives as long as the test program.
std::string fileWith(std::string_view content, std::string_view name = "input.mlir");
/// Three TOSA ops with Python locations, beside the `net.py` that those name.
std::string locatedInput();
/// One tosa.matmul and its constant.
std::string tosaMatmul();
std::vector<std::string> passNames(const Trace &trace);
struct Case {
  std::string name, input;
  Json answers;
  Recipe recipe() const;
  /// The pass that made the fault, or "input".
  std::string blamedPass() const {
    std::string guilty = answers["guilty_pass"].is_null() ? "input" : answers["guilty_pass"];
    return answers["kind"] == "legalize" && answers.contains("says") ? guilty
                                                                     : answers.value("origin_pass", guilty);
  }
};
Case loadCase(const std::string &name);
std::vector<std::string> casesOfKind(std::initializer_list<std::string_view> kinds);
/// For INSTANTIATE_TEST_SUITE_P.
std::string asTestName(const testing::TestParamInfo<std::string> &info);

/// The text of the UserError that `action` throws, or "no error".
template <typename Action> std::string errorOf(Action action) try {
  action();
  return "no error";
} catch (const UserError &error) {
  return error.what();
}

/// Sets an environment variable until it goes.
class ScopedVariable {
public:
  ScopedVariable(const char *name, const std::string &value);
  ~ScopedVariable();

private:
  const char *name;
  std::optional<std::string> old;
};

/// Whether some process has this text in its command line.
bool isRunning(std::string_view commandPart);

} // namespace lowerscope
