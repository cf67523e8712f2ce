#pragma once

#include "test/support/Terminal.h"

namespace lowerscope {

/// The `bin` of a Python environment that `./dev` has installed.
inline std::string environmentFolder(std::string_view name) {
  return std::filesystem::weakly_canonical(testFile(concat("../build/compilers/", name, "/bin")));
}

/// A terminal among copies of `test/programs`, with a Python environment active.
class AmongPrograms : public Terminal {
protected:
  explicit AmongPrograms(std::string_view environment = "bindings")
      : Terminal("../programs"),
        path("PATH", concat(environmentFolder(environment), ':', std::getenv("PATH"))) {}

  /// `--json` goes before `--`, since all after that is the program's.
  Json jsonOf(const std::string &arguments, const std::string &program, int status = 0) const {
    return Json::parse(sh(concat("lowerscope ", arguments, " --json -- ", program, " 2>stderr.txt"), status));
  }
  /// As `model.py:3`, for the line that has these words.
  std::string lineWith(std::string_view file, std::string_view words) const {
    std::string text = content(file);
    EXPECT_THAT(text, HasSubstr(words));
    return concat(file, ':', 1 + std::ranges::count(text.substr(0, text.find(words)), '\n'));
  }
  static std::string modelLineOf(const Json &origin) {
    const Json &frame = origin.at("model");
    return concat(std::filesystem::path(frame.at("file").get<std::string>()).filename().string(), ':',
                  frame.at("line").get<int>());
  }
  static Words each(const Json &list, const char *key) {
    Words values;
    for (const Json &entry : list)
      values.push_back(entry.at(key));
    return values;
  }
  static Words changingPasses(const Json &report) {
    Words passes;
    for (const Json &step : report.at("steps"))
      if (step.at("changed"))
        passes.push_back(step.at("pass"));
    return passes;
  }

private:
  ScopedVariable path;
};

} // namespace lowerscope
