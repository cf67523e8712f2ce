#pragma once

#include "test/support/Program.h"

namespace lowerscope {

/// A shell in a folder of its own, with the built programs on PATH. `a.mlir` there has two equal
/// `arith.addi`.
class Terminal : public testing::Test {
protected:
  /// With copies of the inputs in that folder of `test/faults`.
  explicit Terminal(const std::string &group = "") {
    write("a.mlir", readFile(testFile("faults/commands/a.mlir")));
    if (!group.empty())
      std::filesystem::copy(testFile("faults/" + group), folder.path(),
                            std::filesystem::copy_options::overwrite_existing |
                                std::filesystem::copy_options::recursive);
  }

  void write(std::string_view name, std::string_view content) const {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    folder.add(name, content);
  }
  void writeScript(std::string_view name, std::string_view body) const {
    std::filesystem::permissions(folder.add(name, concat("#!/bin/bash\n", body, '\n')),
                                 std::filesystem::perms::owner_all);
  }
  std::string content(std::string_view name) const { return readFile(folder.path() / name); }
  bool exists(std::string_view name) const { return std::filesystem::exists(folder.path() / name); }

  /// What the command prints on both streams. It must exit with `status`.
  std::string sh(const std::string &command, int status = 0) const {
    ProcessResult result = start(command, status);
    return result.output + result.errors;
  }
  Json json(const std::string &arguments, int status = 0) const {
    return Json::parse(start("lowerscope " + arguments + " --json", status).output);
  }
  /// The passes of a run's steps, with commas between them.
  static std::string passesIn(const Json &report) {
    Words passes;
    for (const Json &step : report.at("steps"))
      passes.push_back(step.at("pass"));
    return join(passes, ",");
  }

  TempFolder folder;

private:
  ProcessResult start(const std::string &command, int status) const {
    std::string path =
        concat("PATH=", std::filesystem::path(findProgram("lowerscope")).parent_path().string(), ':',
               std::getenv("PATH"));
    ProcessResult result = runToEnd({.program = findProgram("bash"),
                                     .arguments = {"-c", command},
                                     .folder = folder.path(),
                                     .environment = {path, "DISPLAY", "QT_QPA_PLATFORM"}},
                                    {});
    EXPECT_EQ(result.status.text(), concat("exit status ", status)) << command << '\n'
                                                                    << result.output << result.errors;
    return result;
  }
};

} // namespace lowerscope
