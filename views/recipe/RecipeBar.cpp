#include "views/recipe/RecipeBar.h"

#include "core/source/CommandLine.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/UserConfig.h"
#include "passes/docs/LoadDocs.h"
#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"
#include "views/pipeline/PipelineCompleter.h"
#include "views/recipe/PresetMenu.h"

#include <QAbstractItemView>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace lowerscope {

RecipeBar::RecipeBar(Session &session, QMenu *fileMenu, QMenu *exportMenu)
    : session(session), file(new QPushButton), runButton(new QPushButton),
      runLines(new QPushButton("RUN lines ▾")), tool(new QComboBox), chunks(new QComboBox),
      runs(new QComboBox), pipeline(new QLineEdit),
      presets(new PresetMenu(this, [this] { return typedStages().stages; })),
      watch(new QAction("&Watch the Input and the Tool", this)),
      passes(new QAction("Edit the Passes as a &List", this)) {
  file->setAccessibleName("File");
  file->setMenu(fileMenu);
  tool->setAccessibleName("Tool");
  tool->setToolTip("The compiler to run: a name on PATH, or a path (Ctrl+T)");
  tool->setEditable(true);
  tool->setCompleter(nullptr);
  tool->setInsertPolicy(QComboBox::NoInsert);
  tool->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  tool->setMinimumContentsLength(10);
  listTools();
  connect(tool, &QComboBox::activated, this, [this](int index) {
    if (index == tool->count() - 1)
      browseForTool();
    emit typed();
    if (isLogOpen())
      whenTrusted([] {});
  });
  connect(tool->lineEdit(), &QLineEdit::editingFinished, this, &RecipeBar::typed);
  connect(presets, &PresetMenu::toolsChanged, this, &RecipeBar::listTools);
  connect(presets, &PresetMenu::problem, &session, &Session::problem);
  connect(presets, &PresetMenu::chosen, this,
          [this](const Stage &stage) { showStages({.stages = {stage}}); });
  new PipelineCompleter(*pipeline, [this] {
    std::string name = tool->currentText().trimmed().toStdString();
    return PipelineCompleter::Context{tool->isVisible() && mayAsk(name) ? name : ""};
  });
  pipeline->setAccessibleName("Pipeline");
  useCodeFont(*pipeline);
  pipeline->setMaxLength(1 << 20);
  pipeline->setPlaceholderText(
      "A pass pipeline such as canonicalize,cse, or a whole command such as python model.py");
  connect(pipeline, &QLineEdit::textChanged, this, [this](const QString &text) {
    tool->setVisible(!looksLikeCommand(text.toStdString())); // A command names its own tools.
    showRunState();
    emit typed();
  });
  runLines->setMenu(new QMenu(runLines));
  chunks->setAccessibleName("Chunk");
  chunks->setFixedWidth(170);
  connect(chunks, &QComboBox::activated, this, [this](int index) {
    Recipe chosen = this->session.run.recipe();
    chosen.chunk = index + 1;
    if (this->session.run.trace()->toolVersions.empty())
      this->session.open(chosen);
    else
      emit runRequested();
  });

  runs->setAccessibleName("Compilation");
  runs->setToolTip("The compilations of this program or log");
  runs->setFixedWidth(250);
  connect(runs, &QComboBox::activated, this, [this](int index) { this->session.chooseRun(index + 1); });
  arrange(exportMenu);
  connect(runButton, &QPushButton::clicked, this,
          [this] { this->session.run.isRunning() ? this->session.stop() : emit runRequested(); });
  connect(pipeline, &QLineEdit::returnPressed, this, &RecipeBar::runRequested);
  connect(tool->lineEdit(), &QLineEdit::returnPressed, this,
          [this] { isLogOpen() ? whenTrusted([] {}) : emit runRequested(); });
  connect(&session.run, &RunModel::hintsChanged, this, &RecipeBar::showHints);
  connect(&session.run, &RunModel::recipeChanged, this, &RecipeBar::showRecipe);
  connect(&session.run, &RunModel::runStateChanged, this, &RecipeBar::showRunState);
  showRecipe();
}

void RecipeBar::arrange(QMenu *exportMenu) {
  auto buttonFor = [](QAction *action, const char *text, const char *tip) {
    auto *button = new QPushButton(text);
    button->setToolTip(tip);
    button->setCheckable(true);
    action->setCheckable(true);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::toggled, button, &QPushButton::setChecked);
    return button;
  };
  auto *presetButton = new QPushButton("Presets ▾"), *exportButton = new QPushButton("Export ▾");
  presetButton->setMenu(presets);
  exportButton->setMenu(exportMenu);
  runButton->setAccessibleName("Run");
  runButton->setProperty("primary", true);
  runButton->setMinimumWidth(96);
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(8, 6, 8, 6);
  for (QWidget *widget : std::initializer_list<QWidget *>{
           file, runs, chunks, tool, pipeline, runLines,
           buttonFor(passes, "Passes", "Edit the pipeline as a list of passes (F4)"), presetButton, runButton,
           buttonFor(watch, "Watch", "Run again when the input or the tool changes (Ctrl+F5)"), exportButton})
    row->addWidget(widget, widget == pipeline ? 1 : 0);
}

QMenu *RecipeBar::presetMenu() const {
  return presets;
}

void RecipeBar::listTools() {
  std::vector<std::string> names = installedTools();
  try {
    std::ranges::move(userConfig().tools, std::back_inserter(names));
  } catch (const UserError &error) {
    emit session.problem(error.what());
  }
  QString chosen = tool->count() == 0 ? qstr(embeddedTool) : tool->currentText();
  QStringList items;
  for (const std::string &name : names)
    items << qstr(name);
  items.removeDuplicates();
  tool->clear();
  tool->addItems(items);
  tool->insertSeparator(tool->count());
  tool->addItem("Browse…");
  tool->view()->setMinimumWidth(tool->view()->sizeHintForColumn(0) + 24);
  tool->setCurrentText(chosen);
}

/// To ask a tool is to run it. That needs the user's word, which a command from a file does not have.
bool RecipeBar::mayAsk(const std::string &name) const {
  const Trace *trace = session.run.trace();
  bool isChosen = (!trace || trace->isTrusted) && !tool->isHidden() &&
                  name == tool->currentText().trimmed().toStdString();
  return isChosen || tool->findText(qstr(name)) >= 0 ||
         (trace && std::ranges::count(toolsToAsk(*trace), name) > 0);
}

Recipe RecipeBar::typedStages() const {
  std::string text = pipeline->text().toStdString(), name = tool->currentText().trimmed().toStdString();
  return looksLikeCommand(text) ? parseCommand(text)
                                : Recipe{.stages = {{.tool = name.empty() ? std::string(embeddedTool) : name,
                                                     .pipeline = text}}};
}

Recipe RecipeBar::recipeToEdit() const {
  Recipe typed = typedStages();
  if (const Recipe &open = session.run.recipe(); typed.isProgram) {
    if (!isAsCaught(open) || compilationOf(open)->isDumped)
      throw UserError("A program's passes can be edited once it has run, if its compiler has an opt tool.");
    return {.stages = open.stages};
  }
  for (const Stage &stage : typed.stages)
    if (stage.tool != embeddedTool && !mayAsk(stage.tool))
      throw UserError(
          concat("Run this command once, and then its passes can be edited. To list them is to run '",
                 stage.tool, "'."));
  return typed;
}

bool RecipeBar::differsFromRun() const try {
  const Recipe &open = session.run.recipe();
  return typedStages().stages != (isAsCaught(open) ? programOf(open) : open).stages;
} catch (const UserError &) {
  return true;
}

void RecipeBar::showEdited(const Recipe &edited) {
  QSignalBlocker quiet(this);
  showStages(edited);
}

Recipe RecipeBar::typedRecipe() const {
  const Trace *trace = session.run.trace();
  Recipe typed = typedStages();
  if (typed.isProgram) {
    if (const Recipe &open = session.run.recipe(); isAsCaught(open) && programOf(open).stages == typed.stages)
      typed.run = open.run;
    return typed;
  }
  if (isOneOf(typed.input, {"", "-", session.run.recipe().input, asArgument(session.run.recipe().input)})) {
    bool isRecording =
        trace && trace->provenance != Provenance::Live && trace->recipe == session.run.recipe();
    Recipe open = isRecording ? session.run.recordedInput() : session.run.recipe();
    if (open.input.empty())
      throw UserError("There is no input to run this on. Open a file, or name one in the command.");
    typed.input = open.input;
    typed.spool = open.spool;
    typed.hasUnsavedText = open.hasUnsavedText;
    std::tie(typed.compilations, typed.run) = std::tie(open.compilations, open.run);
    typed.chunk = chunks->isHidden() ? open.chunk : chunks->currentIndex() + 1;
  }
  // The chunk picker appears with the run, and there the user can choose another.
  if (!typed.splitMarker.empty() && typed.chunk == 0)
    typed.chunk = 1;
  return typed;
}

bool RecipeBar::ask(const QString &why, const std::string &what) {
  QMessageBox box(QMessageBox::Warning, "Run this command?", {}, QMessageBox::Cancel, this);
  box.setTextFormat(Qt::PlainText);
  box.setText(why + " can do anything that you can, so run it only if you trust where it came from:\n\n" +
              qstr(what));
  QAbstractButton *allow = box.addButton("Run it", QMessageBox::AcceptRole);
  box.setDefaultButton(QMessageBox::Cancel);
  box.exec();
  return box.clickedButton() == allow;
}

bool RecipeBar::isLogOpen() const {
  return session.run.trace() && session.run.trace()->provenance == Provenance::Dumps &&
         !session.run.trace()->isComparison && !session.run.isRunning();
}

/// What is typed and also named by the open file. The rest is the user's own word.
Reach RecipeBar::reachOfTyped() const try {
  Recipe typed = typedStages();
  Reach reach = reachOfRunLine(typed, session.run.trace()->source, "");
  std::erase_if(
      reach, [&](const std::string &one) { return std::ranges::count(session.run.hints().reach, one) == 0; });
  if (hasFlag(typed.stages[0], "run-reproducer"))
    std::ranges::copy(session.run.hints().pipelineReach, std::back_inserter(reach));
  return reach;
} catch (const UserError &) {
  return {};
}

bool RecipeBar::obtainTrust() {
  // The session goes on while a question is open, so the answer is only for what was asked about.
  TracePtr trace = session.run.trace() ? session.run.analysis()->tracePtr() : nullptr;
  if (!trace || trace->recipe.stages[0].tool.empty())
    return true;
  if (!trace->isTrusted) {
    if (!ask("This trace was recorded elsewhere. Its command", spellCommand(trace->recipe)) ||
        session.run.trace() != trace.get())
      return false;
    session.run.trustRecording();
  } else if (Reach reach =
                 session.run.trustsInput() || session.run.hints().reach.empty() ? Reach() : reachOfTyped();
             !reach.empty()) {
    if (!ask("The file names a path, a plugin or a program. That", join(reach, "\n")))
      return false;
    session.run.trustInput(trace->recipe.input);
  }
  return true;
}

void RecipeBar::whenTrusted(const std::function<void()> &then) {
  std::string name = tool->currentText().trimmed().toStdString();
  if (!isLogOpen() || tool->isHidden() || name.empty() || name == session.run.recipe().stages[0].tool) {
    if (obtainTrust())
      then();
    return;
  }
  Trace named = *session.run.trace();
  replaceTool(named.recipe, name);
  if (Reach reach = reachOfRecording(named, name);
      reach.empty() ||
      (ask("The log's passes name a path, a plugin or a program. That", join(reach, "\n")) && isLogOpen()))
    session.nameTool(name, then);
}

std::optional<Recipe> RecipeBar::recipeToRun() try {
  Recipe typed = typedRecipe();
  // Whatever is left in the fields of an untrusted recording is still that file's word.
  return obtainTrust() ? std::optional(typed) : std::nullopt;
} catch (const UserError &error) {
  emit session.problem(error.what());
  return std::nullopt;
}

void RecipeBar::offerScript(const std::string &path) {
  showText(spellCommand({.stages = {{.tool = "python3", .flags = {asArgument(path)}}}, .isProgram = true}));
  pipeline->setFocus();
  pipeline->end(false);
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
  const Recipe &recipe = session.run.recipe();
  const Trace *trace = session.run.trace();
  bool isRecording = trace && trace->provenance != Provenance::Live && trace->recipe == recipe;
  QString path = qstr(isRecording ? trace->openedFrom : recipe.input);
  QString name = path.isEmpty() ? "Open a file"
                                : fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 190);
  file->setText(menuText(name) + " ▾");
  file->setToolTip(path.isEmpty() ? path : plainTip(path));
  // A run that starts by itself leaves alone what is being typed.
  if (std::exchange(shownStages, recipe.stages) != recipe.stages || !session.run.isRunning() ||
      !watch->isChecked())
    showStages(isAsCaught(recipe) ? programOf(recipe) : recipe);
  showHints();
  showRuns();
  showRunState();
}

void RecipeBar::showStages(const Recipe &recipe) {
  if (!recipe.isProgram && recipe.stages.size() == 1 && recipe.stages[0].flags.empty() &&
      recipe.stages[0].environment.empty() && recipe.splitMarker.empty() &&
      (recipe.input.empty() || recipe.input == session.run.recipe().input)) {
    tool->setCurrentText(qstr(recipe.stages[0].tool));
    showText(recipe.stages[0].pipeline);
    emit typed();
  } else if (!recipe.stages.empty()) {
    showText(spellCommand(recipe));
  }
}

void RecipeBar::showHints() {
  const InputHints &hints = session.run.hints();
  runLines->menu()->clear();
  for (const RunLine &line : hints.runLines)
    runLines->menu()->addAction(menuText(qstr(shorten(line.command, 160))), this, [this, line] {
      emit session.problem(qstr(line.refusal));
      if (!line.refusal.empty())
        return;
      showText(line.command);
      pipeline->setFocus();
    });
  runLines->setVisible(!hints.runLines.empty());
  chunks->clear();
  for (const std::string &title : hints.chunkTitles)
    chunks->addItem(qstr(concat("Chunk ", chunks->count() + 1, ' ', shorten(title, 40))));
  chunks->setCurrentIndex(session.run.recipe().chunk - 1);
  chunks->setVisible(session.run.recipe().chunk > 0 && chunks->count() > 0);
}

void RecipeBar::showRuns() {
  const Recipe &recipe = session.run.recipe();
  runs->clear();
  if (const Compilations *all = recipe.compilations.get()) {
    for (const Compilation &one : all->all)
      runs->addItem(qstr(concat(one.ending == Ending::Finished ? "" : "✕ ", "Run ", runs->count() + 1, " of ",
                                all->all.size(), ": ", shorten(one.title, 90))));
    runs->setCurrentIndex(all->choose(recipe.run));
    runs->view()->setMinimumWidth(runs->view()->sizeHintForColumn(0) + 24);
  }
  runs->setVisible(runs->count() > 1);
}

void RecipeBar::showText(const std::string &text) {
  if (pipeline->text() == qstr(text))
    return;
  pipeline->setText(qstr(text));
  pipeline->setCursorPosition(0);
}

void RecipeBar::showRunState() {
  runButton->setText(session.run.isRunning() ? "Stop" : "Run  F5");
  runButton->setEnabled(session.run.isRunning() || !session.run.recipe().input.empty() ||
                        !pipeline->text().isEmpty());
}

void RecipeBar::browseForTool() {
  QString path = QFileDialog::getOpenFileName(this, "Choose an opt tool");
  bool keeps = path.isEmpty() && !session.run.recipe().stages.empty();
  tool->setCurrentIndex(0);
  if (!path.isEmpty() || keeps)
    tool->setCurrentText(keeps ? qstr(session.run.recipe().stages[0].tool) : path);
}

} // namespace lowerscope
