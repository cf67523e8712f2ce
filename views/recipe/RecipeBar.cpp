#include "views/recipe/RecipeBar.h"

#include "passes/driver/Bundle.h"
#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QFileDialog>
#include <QMenu>

namespace lowerscope {

RecipeBar::RecipeBar(Session &session, QMenu *fileMenu, QMenu *exportMenu)
    : session(session), file(new QPushButton), runButton(new QPushButton), tool(new QComboBox),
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
  pipeline->setPlaceholderText("A pass pipeline, such as func.func(canonicalize,cse)");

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
  for (QWidget *widget :
       std::initializer_list<QWidget *>{file, tool, pipeline, presetButton, runButton, exportButton})
    row->addWidget(widget, widget == pipeline ? 1 : 0);

  connect(runButton, &QPushButton::clicked, this,
          [this] { this->session.isRunning() ? this->session.stop() : run(); });
  connect(pipeline, &QLineEdit::returnPressed, this, &RecipeBar::run);
  connect(tool->lineEdit(), &QLineEdit::returnPressed, this, &RecipeBar::run);
  connect(&session, &Session::recipeChanged, this, &RecipeBar::showRecipe);
  connect(&session, &Session::runStateChanged, this, &RecipeBar::showRunState);
  showRecipe();
}

Recipe RecipeBar::recipe() const {
  Recipe typed = session.recipe();
  typed.stages.resize(std::max<size_t>(1, typed.stages.size()));
  QString name = tool->currentText().trimmed();
  typed.stages[0].tool = name.isEmpty() ? std::string(embeddedTool) : name.toStdString();
  typed.stages[0].pipeline = pipeline->text().toStdString();
  return typed;
}

void RecipeBar::run() {
  if (!session.recipe().input.empty())
    session.run(recipe());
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
  QString path = qstr(session.recipe().input);
  QString name = path.isEmpty() ? "Open a file"
                                : fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 190);
  file->setText(name.replace('&', "&&") + " ▾");
  file->setToolTip(path.isEmpty() ? path : plainTip(path));
  if (!session.recipe().stages.empty())
    showStage(session.recipe().stages[0]);
  showRunState();
}

void RecipeBar::showStage(const Stage &stage) {
  tool->setCurrentText(qstr(stage.tool));
  if (pipeline->text() == qstr(stage.pipeline))
    return;
  pipeline->setText(qstr(stage.pipeline));
  pipeline->setCursorPosition(0);
}

void RecipeBar::showRunState() {
  runButton->setText(session.isRunning() ? "Stop" : "Run  F5");
  runButton->setEnabled(!session.recipe().input.empty());
}

void RecipeBar::browseForTool() {
  QString path = QFileDialog::getOpenFileName(this, "Choose an opt tool");
  bool keeps = path.isEmpty() && !session.recipe().stages.empty();
  tool->setCurrentIndex(0);
  if (!path.isEmpty() || keeps)
    tool->setCurrentText(keeps ? qstr(session.recipe().stages[0].tool) : path);
}

} // namespace lowerscope
