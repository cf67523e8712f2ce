#include "core/support/BundledFile.h"
#include "passes/driver/Programs.h"
#include "test/gui/WindowTest.h"

#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTreeWidget>

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

TEST_F(Window, WhyDrawsAConflictForAsLongAsItIsInSight) {
  open({.sources = {fileWith(R"(func.func @f(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, f32) {
  %x = linalg.exp ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  %y = tensor.insert %v into %x[%i] : tensor<8xf32>
  %z = tensor.extract %x[%i] : tensor<8xf32>
  return %y, %z : tensor<8xf32>, f32
})")},
        .pipeline = "one-shot-bufferize{bufferize-function-boundaries}"});
  settle();
  click(canvas(), canvas().nodeRect(nodeTitled("memref.copy")).center().toPoint());
  press(Qt::Key_Y);
  EXPECT_THAT(pageText("Why"), HasSubstr("the tensor.extract from line 4 reads that later"));
  auto labelled = [&] {
    return std::ranges::count(canvas().slice()->edges, "read later", &GraphEdge::fault);
  };
  EXPECT_EQ(labelled(), 1);
  press(Qt::Key_3, Qt::ControlModifier);
  EXPECT_EQ(labelled(), 0);
}

class Contributor : public Window {
protected:
  void openRow() {
    open({.commandWords = {{"lowerscope-opt", bundledFile("examples/plugin/clamp.mlir"),
                            "--load-pass-plugin=" + plugin,
                            "--pass-pipeline=builtin.module(example-to-linalg)"}}});
    settle();
    press(Qt::Key_U, Qt::ControlModifier);
    auto &list = named<QTreeWidget>("Unsupported ops");
    click(*list.viewport(), list.visualItemRect(list.topLevelItem(0)).center());
  }

  std::string plugin = bundledFile("../../lib/lowerscope/example-plugin.so").lexically_normal();
};

TEST_F(Contributor, ARowIsReducedOrMadeATest) {
  openRow();
  clickLink("Unsupported op", "Reduce");
  waitFor([&] { return contains(labelText("Reduction"), "Verified"); });
  settle();
  EXPECT_THAT(session().run.trace()->steps[0].ir->text, Not(HasSubstr("tosa.minimum")));
  press(Qt::Key_B, Qt::ControlModifier);
  EXPECT_THAT(session().run.trace()->steps[0].ir->text, HasSubstr("tosa.minimum"));

  openRow();
  clickLink("Unsupported op", "Make a test");
  waitFor([] { return QApplication::activeModalWidget() != nullptr; });
  settle();
  EXPECT_THAT(named<QPlainTextEdit>("Preview").toPlainText().toStdString(),
              HasSubstr("CHECK-NOT: tosa.maximum"));
}

TEST_F(Contributor, WatchSaysAfterEachRebuildHowFarTheOpGets) {
  // A script that picks one of the plugin's attempts stands for a compiler that is built again.
  TempFolder folder;
  std::string tool = folder.path() / "my-opt";
  auto build = [&](int attempt) {
    writeFile(tool,
              concat("#!/bin/bash\nexec ", findProgram("lowerscope-opt"), " --load-pass-plugin=", plugin,
                     " \"${@/'(example-to-linalg)'/'(example-to-linalg{attempt=", attempt, "})'}\"\n"));
    fs::permissions(tool, fs::perms::owner_all);
  };
  build(0);
  open(
      {.sources = {bundledFile("examples/plugin/clamp.mlir")}, .tool = tool, .pipeline = "example-to-linalg"},
      {.watch = true});
  settle();
  for (auto [attempt, verdict] : {std::pair(0, "does not lower yet"),
                                  {1, "lowers, but to IR that does not verify"},
                                  {2, "lowers and verifies, but gives wrong values"},
                                  {3, "lowers, verifies and gives the right values"}}) {
    QSignalSpy replaced(&session().run, &RunModel::traceReplaced);
    build(attempt);
    waitFor([&] { return !replaced.empty(); });
    settle();
    EXPECT_THAT(labelText("Since the last run"), HasSubstr(concat("tosa.maximum ", verdict)));
  }
}

TEST_F(Contributor, WatchFollowsASharedLibraryOfTheTool) {
  TempFolder folder;
  std::string listed =
      runToEnd({.program = findProgram("ldd"), .arguments = {findProgram("mlir-opt-22")}}, {}).output;
  size_t start = listed.find("=> ", listed.find("libz.so")) + 3;
  fs::path original = listed.substr(start, listed.find(" (", start) - start),
           copy = folder.path() / original.filename();
  fs::copy_file(original, copy);
  open({.commandWords = {{"LD_LIBRARY_PATH=" + folder.path().string(), "mlir-opt-22",
                          bundledFile("examples/blur.mlir"), "--cse"}}},
       {.watch = true});
  settle();
  QSignalSpy replaced(&session().run, &RunModel::traceReplaced);
  writeFile(copy, readFile(original));
  waitFor([&] { return !replaced.empty(); });
  settle();
  EXPECT_THAT(labelText("Since the last run"), HasSubstr("Every step is the same"));
}

} // namespace
} // namespace lowerscope
