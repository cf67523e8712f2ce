#include "test/gui/WindowTest.h"

namespace lowerscope {
namespace {

TEST_F(Window, OneClickOpensTheReducedFailureAndAnotherGoesBack) {
  openCase("distilbert-embedding-two-dynamic-dims");
  EXPECT_THAT(labelText("What the step did"), HasSubstr("failed"));
  clickButton("Reduce");
  EXPECT_EQ(session().run.trace()->steps[0].counts.total, 5);
  EXPECT_EQ(session().run.recipe().input, "reduced-input.mlir");
  EXPECT_EQ(selectedName(), "tosa.reshape");
  EXPECT_THAT(named<QLabel>("Reduction").text().toStdString(),
              testing::ContainsRegex("670 ops .* 5 ops and 1 pass.* Verified"));
  clickButton("Back to the whole run");
  EXPECT_EQ(session().run.trace()->steps[0].counts.total, 670);
  EXPECT_EQ(selectedName(), "tosa.reshape");
}

TEST_F(Window, ReducingACrashGivesItACause) {
  openCase("conv-one-element-stride");
  EXPECT_THAT(labelText("What the step did"), StartsWith("The pass did not end."));
  press(Qt::Key_M, Qt::ControlModifier);
  EXPECT_THAT(pageText("Findings"), HasSubstr("chiefly the torch.aten.convolution"));
  clickButton("Back to the whole run");
  EXPECT_THAT(pageText("Findings"), HasSubstr("torch.aten.convolution, input.mlir:17"));
}

TEST_F(Window, PreviewsAndCopiesEachExport) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_E, Qt::ControlModifier);
  auto &formats = named<QTabBar>("Format");
  int tab = 0;
  for (const char *start : {"// Reproducer", "// RUN:", "#!/bin/sh", "# tosa-to-linalg", "<!DOCTYPE"}) {
    click(formats, formats.tabRect(tab++).center());
    clickButton("&Copy");
    EXPECT_THAT(named<QPlainTextEdit>("Preview").toPlainText().toStdString(), StartsWith(start));
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), StartsWith(start));
    EXPECT_THAT(named<QLabel>("Verdict").text().toStdString(), StartsWith("Copied. Verified"));
  }
}

} // namespace

} // namespace lowerscope
