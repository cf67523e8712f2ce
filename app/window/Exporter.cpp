#include "app/window/Exporter.h"

#include "app/window/ExportDialog.h"
#include "core/source/CommandLine.h"
#include "core/store/SavedTrace.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"
#include "passes/export/OutputGuard.h"
#include "passes/reproducer/Reproduce.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QPushButton>
#include <QStatusBar>

namespace lowerscope {

constexpr int messageMilliseconds = 8000;

Exporter::Exporter(QMainWindow &window, Session &session, const GraphPanel &graph)
    : QObject(&window), window(window), session(session), graph(graph), lane(new JobLane(this)),
      saving(new JobLane(this)) {
  for (JobLane *each : {lane, saving})
    connect(each, &JobLane::failed, this, [this](const QString &message) {
      this->window.statusBar()->clearMessage();
      emit this->session.problem(message);
    });
}

std::string Exporter::askForFile(const QString &title, const QString &stem, const QString &suffix) {
  QWidget *front = QApplication::activeModalWidget();
  QFileDialog dialog(front ? front : &window, title, {},
                     QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(qstr(stemOfInput(session.run.trace()->recipe)) + '-' + stem + '.' + suffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst().toStdString() : "";
}

void Exporter::preview(bool ofShownStep) {
  if (session.run.trace() && !session.run.isRunning())
    (new ExportDialog(window, session, ofShownStep, [this](const QString &stem, const QString &suffix) {
      return askForFile("Export", stem, suffix);
    }))->open();
}

void Exporter::exportGraph(PictureFormat format) {
  if (!session.navigation.shown())
    return;
  StepDiffPtr diff = session.navigation.shown()->diff;
  TracePtr trace = session.run.analysis()->tracePtr();
  PictureRequest request{.format = format,
                         .options = graph.options(),
                         .part = {},
                         .around = session.navigation.selection(),
                         .colours = &theme(),
                         .layout = graph.layoutChoice()};
  std::string path =
      askForFile("Export graph", QString("step%1").arg(diff->to), qstr(pictureFormatNames[size_t(format)]));
  if (path.empty())
    return;
  window.statusBar()->showMessage("Drawing the graph…");
  lane->start(
      [diff, trace, request, path](const std::stop_token &stop) {
        requireFreeToWrite(*trace, path);
        ExportedPicture picture = exportPicture(*diff, request, stop);
        writeFile(path, picture.bytes);
        return concat("Wrote ", path,
                      picture.part > 0 && picture.parts > 1
                          ? concat(": part ", picture.part, " only. An SVG holds all ", picture.parts, '.')
                          : "");
      },
      [this](const std::string &message) {
        window.statusBar()->showMessage(qstr(message), messageMilliseconds);
      });
}

void Exporter::saveTrace() {
  if (session.run.trace() && session.run.trace()->isComparison)
    return emit session.problem("A comparison cannot be saved. Go back, and save each run by itself.");
  if (!session.run.trace() || session.run.isRunning())
    return emit session.problem(
        "There is no finished recording to save. Run a pipeline, or stop the one that is running.");
  std::shared_ptr<const Analysis> analysis = session.run.analysis();
  std::string path = askForFile("Save trace", "trace", "lscope");
  if (path.empty())
    return;
  window.statusBar()->showMessage("Saving the trace, with its types and links…");
  saving->start(
      [analysis, path, results = session.findings.report() ? session.findings.report()->execution : nullptr](
          const std::stop_token &stop) {
        requireFreeToWrite(analysis->trace(), path);
        return concat("Saved ", path,
                      lowerscope::saveTrace(*analysis, path, stop, results.get()).holdsWeights
                          ? ". It holds weights; an export leaves them out."
                          : "");
      },
      [this](const std::string &message) {
        window.statusBar()->showMessage(qstr(message), messageMilliseconds);
      });
}

void Exporter::copyCommand() {
  if (session.run.recipe().input.empty() || session.run.recipe().stages[0].tool.empty())
    return emit session.problem("There is no command to copy: dumps do not say how they were made.");
  lane->start(
      [recipe = session.run.recipe(),
       isTrusted = !session.run.trace() || session.run.trace()->isTrusted](const std::stop_token &stop) {
        Recipe spelled = recipe;
        for (Stage &stage : spelled.stages) // To ask a tool for its version is to run it.
          if (isTrusted && !stage.pipeline.empty() && !hasFlag(stage, "no-implicit-module"))
            stage.pipeline = probeTool(stage, stop)->spell(stage.pipeline);
        return spellCommand(spelled);
      },
      [this, lacksEdits = session.run.recipe().hasUnsavedText](const std::string &command) {
        QApplication::clipboard()->setText(qstr(command));
        window.statusBar()->showMessage(
            lacksEdits ? "Copied the command. It reads the file, so save your edits first."
                       : "Copied the command that runs the whole pipeline.",
            messageMilliseconds);
      });
}

} // namespace lowerscope
