#include "views/recipe/RecipeBar.h"

#include "core/source/CommandLine.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace lowerscope {

RecipeBar::RecipeBar(Session &session, QMenu *fileMenu, QMenu *exportMenu)
    : session(session), file(new QPushButton), runButton(new QPushButton),
      runLines(new QPushButton("RUN lines ▾")), tool(new QComboBox), chunks(new QComboBox),
      pipeline(new QLineEdit), presets(new QMenu("&Presets", this)) {
  file->setAccessibleName("File");
  file->setMenu(fileMenu);
  tool->setAccessibleName("Tool");
  tool->setToolTip("The compiler to run: a name on PATH, or a path (Ctrl+T)");
  tool->setEditable(true);
  tool->setCompleter(nullptr);
  tool->setInsertPolicy(QComboBox::NoInsert);
  tool->setFixedWidth(156);
  for (const std::string &name : installedTools())
    tool->addItem(qstr(name));
  tool->insertSeparator(tool->count());
  tool->addItem("Browse…");
  connect(tool, &QComboBox::activated, this, [this](int index) {
    if (index == tool->count() - 1)
      browseForTool();
  });
  pipeline->setAccessibleName("Pipeline");
  pipeline->setFont(codeFont());
  pipeline->setMaxLength(1 << 20);
  pipeline->setPlaceholderText(
      "A pass pipeline such as func.func(canonicalize,cse), or a whole command as pasted");
  connect(pipeline, &QLineEdit::textChanged, this, [this](const QString &text) {
    tool->setVisible(!looksLikeCommand(text.toStdString())); // A command names its own tools.
    showRunState();
  });
  runLines->setMenu(new QMenu(runLines));
  chunks->setAccessibleName("Chunk");
  chunks->setFixedWidth(170);
  connect(chunks, &QComboBox::activated, this, [this](int index) {
    Recipe chosen = this->session.recipe();
    chosen.chunk = index + 1;
    if (this->session.trace()->toolVersions.empty())
      this->session.open(chosen);
    else
      run();
  });

  for (const Preset &preset : bundledPresets())
    presets->addAction(qstr(preset.title), this, [this, &preset] { showStage(preset.stage); });
  auto *presetButton = new QPushButton("Presets ▾"), *exportButton = new QPushButton("Export ▾");
  presetButton->setMenu(presets);
  exportButton->setMenu(exportMenu);
  runButton->setAccessibleName("Run");
  runButton->setProperty("primary", true);
  runButton->setFixedWidth(96);

  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(8, 6, 8, 6);
  for (QWidget *widget : std::initializer_list<QWidget *>{file, chunks, tool, pipeline, runLines,
                                                          presetButton, runButton, exportButton})
    row->addWidget(widget, widget == pipeline ? 1 : 0);

  connect(runButton, &QPushButton::clicked, this,
          [this] { this->session.isRunning() ? this->session.stop() : run(); });
  connect(pipeline, &QLineEdit::returnPressed, this, &RecipeBar::run);
  connect(tool->lineEdit(), &QLineEdit::returnPressed, this, &RecipeBar::run);
  connect(&session, &Session::recipeChanged, this, &RecipeBar::showRecipe);
  connect(&session, &Session::runStateChanged, this, &RecipeBar::showRunState);
  showRecipe();
}

Recipe RecipeBar::typedRecipe() const {
  const Trace *trace = session.trace();
  std::string text = pipeline->text().toStdString(), name = tool->currentText().trimmed().toStdString();
  Recipe typed = looksLikeCommand(text)
                     ? parseCommand(text)
                     : Recipe{.stages = {{name.empty() ? std::string(embeddedTool) : name, text}}};
  if (typed.input.empty() || typed.input == "-" || typed.input == session.recipe().input) {
    bool isRecording = trace && trace->provenance != Provenance::Live && trace->recipe == session.recipe();
    Recipe open = isRecording ? recipeToRerun(*trace) : session.recipe();
    if (open.input.empty())
      throw UserError("There is no input to run this on. Open a file, or name one in the command.");
    typed.input = open.input;
    typed.spool = open.spool;
    typed.chunk = chunks->isHidden() ? open.chunk : chunks->currentIndex() + 1;
  }
  // The chunk picker appears with the run, and there the user can choose another.
  if (!typed.splitMarker.empty() && typed.chunk == 0)
    typed.chunk = 1;
  return typed;
}

bool RecipeBar::obtainTrust() {
  const Trace *trace = session.trace();
  if (!trace || trace->isTrusted)
    return true;
  if (trace->recipe.stages[0].tool.empty()) { // Dumps name no command, so the tool is the user's own choice.
    if (QString name = tool->currentText().trimmed(); !name.isEmpty())
      session.trust(name.toStdString());
    return true;
  }
  QMessageBox box(QMessageBox::Warning, "Run this command?", {}, QMessageBox::Cancel, this);
  box.setTextFormat(Qt::PlainText);
  box.setText("This trace was recorded elsewhere. Its command can do anything that you can, so run it only "
              "if you trust where it came from:\n\n" +
              qstr(spellCommand(trace->recipe)));
  QAbstractButton *allow = box.addButton("Run it", QMessageBox::AcceptRole);
  box.setDefaultButton(QMessageBox::Cancel);
  box.exec();
  if (box.clickedButton() == allow)
    session.trust({});
  return box.clickedButton() == allow;
}

void RecipeBar::run() {
  try {
    Recipe typed = typedRecipe();
    // Whatever is left in the fields of an untrusted recording is still that file's word.
    if (obtainTrust())
      session.run(typed);
  } catch (const UserError &error) {
    emit session.problem(error.what());
  }
}

void RecipeBar::focusPipeline() {
  pipeline->setFocus();
  pipeline->selectAll();
}

void RecipeBar::focusTool() {
  tool->setFocus();
  tool->lineEdit()->selectAll();
}

void RecipeBar::showRecipe() {
  const Recipe &recipe = session.recipe();
  bool isRecording =
      session.trace() && session.trace()->provenance != Provenance::Live && session.trace()->recipe == recipe;
  QString path = qstr(isRecording ? session.trace()->openedFrom : recipe.input);
  QString name = path.isEmpty() ? "Open a file"
                                : fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 190);
  file->setText(name.replace('&', "&&") + " ▾");
  file->setToolTip(path.isEmpty() ? path : plainTip(path));
  if (recipe.stages.size() == 1 && recipe.stages[0].flags.empty() && recipe.splitMarker.empty())
    showStage(recipe.stages[0]);
  else if (!recipe.stages.empty())
    showText(spellCommand(recipe));
  showOffers();
  showRunState();
}

void RecipeBar::showOffers() {
  const Offers &offers = session.offers();
  runLines->menu()->clear();
  for (const RunLine &line : offers.runLines)
    runLines->menu()->addAction(qstr(shorten(line.command, 160)).replace('&', "&&"), this, [this, line] {
      showText(line.command);
      pipeline->setFocus();
    });
  runLines->setVisible(!offers.runLines.empty());
  chunks->clear();
  for (const std::string &title : offers.chunkTitles)
    chunks->addItem(qstr(concat("Chunk ", chunks->count() + 1, ' ', shorten(title, 40))));
  chunks->setCurrentIndex(session.recipe().chunk - 1);
  chunks->setVisible(session.recipe().chunk > 0 && chunks->count() > 0);
}

void RecipeBar::showStage(const Stage &stage) {
  tool->setCurrentText(qstr(stage.tool));
  showText(stage.pipeline);
}

void RecipeBar::showText(const std::string &text) {
  if (pipeline->text() == qstr(text))
    return;
  pipeline->setText(qstr(text));
  pipeline->setCursorPosition(0);
}

void RecipeBar::showRunState() {
  runButton->setText(session.isRunning() ? "Stop" : "Run  F5");
  runButton->setEnabled(session.isRunning() || !session.recipe().input.empty() ||
                        !pipeline->text().isEmpty());
}

void RecipeBar::browseForTool() {
  QString path = QFileDialog::getOpenFileName(this, "Choose an opt tool");
  bool keeps = path.isEmpty() && !session.recipe().stages.empty();
  tool->setCurrentIndex(0);
  if (!path.isEmpty() || keeps)
    tool->setCurrentText(keeps ? qstr(session.recipe().stages[0].tool) : path);
}

} // namespace lowerscope
