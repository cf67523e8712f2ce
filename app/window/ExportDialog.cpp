#include "app/window/ExportDialog.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/reduce/Reduce.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"
#include "views/graph/GraphExport.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QUrl>

namespace lowerscope {

/// The editor takes half a second to paint one long constant.
static QString previewOf(std::string_view text) {
  constexpr int mostLines = 3000, longestLine = 1000;
  std::string shown;
  int lines = 0;
  while (!text.empty() && lines++ < mostLines)
    shown += shorten(takeLine(text), longestLine) + '\n';
  return qstr(text.empty() ? shown : shown + "… The rest is copied and saved, but not shown.");
}

ExportDialog::ExportDialog(QWidget &parent, Session &session, bool ofShownStep, AskForFile askForFile)
    : QDialog(&parent), analysis(session.run.analysis()),
      report(
          std::make_shared<const Report>(session.findings.report() ? *session.findings.report() : Report())),
      request{.hangLimit = session.run.passTimeout}, askForFile(std::move(askForFile)), formats(new QTabBar),
      preview(new QPlainTextEdit), verdict(plainLabel()), copy(new QPushButton("&Copy")),
      save(new QPushButton("&Save…")), browse(new QPushButton("Open in a &browser")),
      lane(new JobLane(this)) {
  const Finding *front =
      session.findings.finding() ? &report->findings[session.findings.findingIndex()] : nullptr;
  if (front && !ofShownStep && mayBeExported(analysis->trace(), *front)) {
    request.finding = front;
  } else if (!ofShownStep && !session.opAlone().empty()) {
    request.op = session.opAlone();
  } else {
    request.step = session.navigation.step();
    request.finding = failureIn(*report, request.step);
  }
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(!request.op.empty()    ? "Export the lowering"
                 : request.step == none ? "Export the finding"
                                        : QString("Export step %1").arg(request.step));
  for (const ExportFormat &each : exportFormats)
    formats->addTab(qstr(each.title));
  // An op by itself is there to become a test.
  formats->setCurrentIndex(
      session.opAlone().empty()
          ? 0
          : int(std::ranges::find(exportFormats, "lit", &ExportFormat::name) - exportFormats.begin()));
  formats->setAccessibleName("Format");
  formats->setExpanding(false);
  formats->setDrawBase(false);
  preview->setAccessibleName("Preview");
  preview->setReadOnly(true);
  useCodeFont(*preview);
  verdict->setAccessibleName("Verdict");
  verdict->setWordWrap(true);
  save->setProperty("primary", true);
  save->setDefault(true);
  auto *close = new QPushButton("Close");
  auto *row = new QHBoxLayout;
  row->addWidget(verdict, 1);
  for (QPushButton *button : {browse, copy, save, close})
    row->addWidget(button);
  auto *column = new QVBoxLayout(this);
  column->addWidget(formats);
  column->addWidget(preview, 1);
  column->addLayout(row);
  resize(QSize(1000, 640).boundedTo(parent.size() * 0.9));

  connect(formats, &QTabBar::currentChanged, this, [this] { make({}); });
  connect(close, &QPushButton::clicked, this, &QDialog::close);
  connect(browse, &QPushButton::clicked, this, &ExportDialog::openInBrowser);
  connect(copy, &QPushButton::clicked, this, [this] {
    QApplication::clipboard()->setText(qstr(exported.text));
    verdict->setText(qstr("Copied. " + exported.verdict));
  });
  connect(save, &QPushButton::clicked, this, [this] {
    if (std::string path = this->askForFile(qstr(format().name), qstr(format().suffix)); !path.empty())
      make(path);
  });
  connect(lane, &JobLane::failed, this, [this](const QString &message) {
    verdict->setText(message);
    for (QPushButton *button : {browse, copy, save})
      button->setEnabled(!exported.text.empty());
  });
  make({});
}

const ExportFormat &ExportDialog::format() const {
  return exportFormats.at(formats->currentIndex());
}

/// With a path it is saved too. A reproducer then names that file in its command.
void ExportDialog::make(const std::string &path) {
  request.format = format().name;
  request.fileName = path.empty() ? "input.mlir" : std::filesystem::path(path).filename().string();
  if (path.empty())
    present({.verdict = "Running it, to see that it reproduces…"});
  for (QPushButton *button : {browse, copy, save})
    button->setEnabled(false);
  lane->start(
      [analysis = analysis, report = report, asked = request, ready = exported,
       path](const std::stop_token &stop) {
        ExportRequest wanted = asked;
        wanted.drawGraph = [&](int step) { return graphForPage(*analysis, *report, step, stop); };
        Exported made = path.empty() ? makeExport(*analysis, *report, wanted, stop) : ready;
        if (path.empty())
          return made;
        if (wanted.format == "reproducer" && made.reproducer)
          made.text = reproducerText(*made.reproducer, wanted.fileName);
        writeExport(analysis->trace(), path, made.text);
        return made;
      },
      [this, path](Exported made) {
        present(std::move(made));
        if (!path.empty())
          verdict->setText(qstr(concat("Wrote ", path, ". ", exported.verdict)));
      });
}

void ExportDialog::present(Exported made) {
  exported = std::move(made);
  preview->setPlainText(previewOf(exported.text));
  verdict->setText(qstr(exported.verdict));
  browse->setVisible(format().name == "html");
  for (QPushButton *button : {browse, copy, save})
    button->setEnabled(!exported.text.empty());
}

void ExportDialog::openInBrowser() try {
  // The browser reads the page some time later, so it stays for as long as the program.
  static const TempFolder folder;
  if (!QDesktopServices::openUrl(QUrl::fromLocalFile(qstr(folder.add("lowerscope.html", exported.text)))))
    verdict->setText("No browser could be started. Save the page, and open it yourself.");
} catch (const std::runtime_error &error) {
  verdict->setText(error.what());
}

} // namespace lowerscope
