#pragma once

#include "test/support/Compilers.h"

namespace lowerscope {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Runs the real program, with no display of any kind.
inline ProcessResult program(const Words &arguments) {
  return runToEnd(
      {.program = findProgram("env"),
       .arguments = Words{"-u", "DISPLAY", "-u", "QT_QPA_PLATFORM", findProgram("lowerscope")} + arguments},
      {});
}

inline Json programJson(const Words &arguments, int expectedStatus) {
  ProcessResult result = program(arguments + Words{"--json"});
  EXPECT_EQ(result.status.text(), concat("exit status ", expectedStatus)) << result.errors;
  return Json::parse(result.output);
}

/// The flags that run a case with one stage.
inline Words sourceOf(const std::string &caseName) {
  Recipe recipe = loadCase(caseName).recipe();
  return {recipe.input, "--tool", recipe.stages[0].tool, "--pipeline", recipe.stages[0].pipeline};
}

} // namespace lowerscope
