#include "passes/driver/Libraries.h"

#include "core/source/ToolFlags.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

std::vector<std::string> namedFilesOf(const Stage &stage) {
  // A tool that is being linked is not there for a moment.
  std::vector<std::string> files{contains(stage.tool, "/") ? stage.tool : findTool(stage)};
  for (size_t i = 0; i < stage.flags.size(); ++i)
    if (const std::string &flag = stage.flags[i];
        flagName(flag).ends_with("-plugin") && (contains(flag, "=") || i + 1 < stage.flags.size()))
      files.emplace_back(contains(flag, "=") ? flagValue(flag) : stage.flags[i + 1]);
  std::erase(files, "");
  return files;
}

std::vector<std::string> programFilesOf(const Stage &stage, const std::stop_token &stop) {
  std::vector<std::string> files = namedFilesOf(stage), arguments;
  std::erase_if(files, [](const std::string &file) { return !std::filesystem::is_regular_file(file); });
  std::ranges::transform(files, std::back_inserter(arguments),
                         [](const std::string &file) { return std::filesystem::absolute(file).string(); });
  constexpr Seconds patience{10};
  std::string loader = findProgram("ldd"), listed = loader.empty()
                                                        ? ""
                                                        : runToEnd({.program = loader,
                                                                    .arguments = arguments,
                                                                    .environment = stage.environment},
                                                                   stop, patience)
                                                              .output;
  for (std::string_view line : splitLines(listed))
    if (size_t arrow = line.find("=> "), address = line.rfind(" (0x");
        arrow != npos && address != npos && arrow + 3 < address)
      if (std::string library(line.substr(arrow + 3, address - arrow - 3));
          std::ranges::count(files, library) == 0)
        files.push_back(std::move(library));
  return files;
}

} // namespace lowerscope
