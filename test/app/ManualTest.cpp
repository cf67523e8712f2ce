#include "test/support/Program.h"

#include <QRegularExpression>

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

fs::path top() {
  return fs::path(testFile("cases")).parent_path().parent_path();
}

std::vector<std::string> pages() {
  std::vector<std::string> found{"README.md", "CONTRIBUTING.md"};
  for (const fs::directory_entry &entry : fs::directory_iterator(top() / "docs"))
    if (entry.path().extension() == ".md")
      found.push_back("docs/" + entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> matches(const std::string &text, const char *pattern) {
  std::vector<std::string> found;
  for (const QRegularExpressionMatch &match : QRegularExpression(pattern, QRegularExpression::MultilineOption)
                                                  .globalMatch(QString::fromStdString(text)))
    found.push_back(match.captured(1).toStdString());
  return found;
}

/// As a reader's shell would, at the top of a checkout.
ProcessResult shell(const std::string &line, const TempFolder &folder) {
  return runToEnd(
      {.program = findProgram("bash"),
       .arguments = {"-c", "PATH=$0:$PATH; " + line, fs::path(findProgram("lowerscope")).parent_path()},
       .folder = folder.path()},
      {});
}

void checkCommand(std::string line, const TempFolder &folder) {
  SCOPED_TRACE(line);
  if (line.starts_with("./dev run"))
    line.replace(0, 9, "lowerscope");
  if (line.starts_with("./dev")) { // CI runs these itself.
    EXPECT_THAT(shell(concat(top().string(), "/dev help"), folder).output,
                HasSubstr("\n  " + matches(line, R"(dev (\S+))")[0] + ' '));
    return;
  }
  bool opensWindow = line.starts_with("lowerscope") && matches(line, R"(^lowerscope ([a-z]+)( |$))").empty();
  ProcessResult result = shell(opensWindow ? "timeout 2 " + line : line, folder);
  EXPECT_EQ(result.status.code, opensWindow ? 124 : contains(line, "# exit 1") ? 1 : 0) << result.errors;
  if (line.starts_with("lowerscope") && !opensWindow)
    EXPECT_NE(result.output, "");
  // The window stays open whatever it is given, so the same is given to a command too.
  if (std::string source = replaceAll(line.substr(10), " --watch", "");
      opensWindow && !trim(source).starts_with('#'))
    EXPECT_EQ(
        shell(source.starts_with(" --tour") ? "lowerscope " + source.substr(3) : "lowerscope show" + source,
              folder)
            .status.code,
        0);
}

class Manual : public testing::TestWithParam<std::string> {
protected:
  std::string text = readFile(top() / GetParam());
};

TEST_P(Manual, ItsCommandsRunAndItsFlagsAndLinksExist) {
  TempFolder folder;
  fs::create_directory_symlink(top() / "resources", folder.path() / "resources");
  for (const std::string &json : matches(text, R"(^```json\n([^\x01]*?)^```)"))
    folder.add(matches(text, R"(Saved as `(\w+\.json)`)").at(0), json);
  for (const std::string &block : matches(text, R"(^```sh\n([^\x01]*?)^```)"))
    for (std::string_view line : splitLines(block))
      checkCommand(std::string(line), folder);

  for (const std::string &synopsis : matches(text, R"(^    lowerscope (.*))")) {
    std::string help = program(matches(synopsis, "^([a-z]+)") + Words{"--help"}).output;
    for (const std::string &flag : matches(synopsis, R"((--[a-z-]+))"))
      EXPECT_THAT(help, HasSubstr(flag)) << synopsis;
  }

  for (const std::string &link : matches(text, R"(\]\(([\w/.#-]+)\))")) {
    std::string file = link.substr(0, link.find('#'));
    fs::path target = file.empty() ? top() / GetParam() : (top() / GetParam()).parent_path() / file;
    ASSERT_TRUE(fs::exists(target)) << link;
    if (contains(link, "#"))
      EXPECT_THAT(QString::fromStdString(readFile(target)).toLower().replace(' ', '-').toStdString(),
                  HasSubstr(concat("#-", link.substr(link.find('#') + 1), '\n')))
          << link;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(pages()), [](const auto &info) {
  return replaceAll(fs::path(info.param).stem().string(), "-", "_");
});

TEST(Tours, ShipWhatTheCompilersPrintToday) {
  TempFolder folder;
  fs::copy(top() / "resources/tours", folder.path(), fs::copy_options::recursive);
  std::vector<std::string> made{"indexing-map/mask.log",  "indexing-map/reduced.log",
                                "indexing-map/test.mlir", "one-shape-view/regroup.log",
                                "wrong-result/pages.log", "lowering/test.mlir",
                                "dispatch/layer.log.zst"};
  for (const std::string &file : made)
    fs::remove(folder.path() / file);
  ASSERT_EQ(shell(concat(top().string(), "/scripts/record-tours ."), folder).status.code, 0);
  for (const std::string &file : made)
    EXPECT_EQ(readFile(folder.path() / file), readFile(top() / "resources/tours" / file)) << file;
}

TEST(Shell, CompletesCommandsFlagsChoicesAndTours) {
  TempFolder folder;
  auto complete = [&](const std::string &words) {
    return shell(concat("source <(lowerscope --print bash); COMP_WORDS=(lowerscope ", words,
                        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _lowerscope; echo \"${COMPREPLY[*]}\""),
                 folder)
        .output;
  };
  EXPECT_EQ(complete("red"), "reduce\n");
  EXPECT_EQ(complete("export in.mlir --form"), "--format\n");
  EXPECT_EQ(complete("export --format s"), "shell svg\n");
  EXPECT_EQ(complete("--tour ind"), "indexing-map\n");
  EXPECT_EQ(complete("docs --pipe"), "\n");
}

} // namespace

} // namespace lowerscope
