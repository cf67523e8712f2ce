#include "views/editor/EditorView.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/editor/EditedInput.h"
#include "passes/replay/Rerunnable.h"
#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"
#include "views/editor/CodeEditor.h"

#include <QFileInfo>
#include <QPushButton>
#include <QShortcut>

namespace lowerscope {

EditorView::EditorView(Session &session)
    : session(session), code(new CodeEditor), name(new ElidedLabel), verdict(new QLabel),
      runButton(new QPushButton), saveButton(new QPushButton), lane(new JobLane(this)) {
  name->setAccessibleName("Edited file");
  verdict->setAccessibleName("Errors");
  verdict->setTextFormat(Qt::RichText);
  verdict->setWordWrap(true);
  verdict->setContentsMargins(12, 2, 8, 0);
  auto *row = new QHBoxLayout;
  row->setContentsMargins(12, 3, 8, 4);
  row->setSpacing(6);
  row->addWidget(name, 1);
  row->addWidget(saveButton);
  row->addWidget(runButton);
  auto *column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(code, 1);
  column->addWidget(verdict);
  column->addLayout(row);
  setFocusProxy(code);

  pause.setSingleShot(true);
  pause.setInterval(400);
  connect(&pause, &QTimer::timeout, this, &EditorView::check);
  connect(code, &QPlainTextEdit::textChanged, this, [this] {
    lane->cancel();
    pause.start();
  });
  connect(code, &QPlainTextEdit::modificationChanged, this, &EditorView::refresh);
  connect(code, &CodeEditor::wordHovered, this, [this](const QString &word, QPoint point) {
    showOpTip(this->session.docIndex(), word.toStdString(), point, *code);
  });
  connect(verdict, &QLabel::linkActivated, code, &CodeEditor::goToNextError);
  new QShortcut(Qt::Key_F8, code, [this] { code->goToNextError(); }, Qt::WidgetShortcut);
  connect(runButton, &QPushButton::clicked, this, &EditorView::runRequested);
  connect(saveButton, &QPushButton::clicked, this, [this] { saveAndFollow(false); });
  connect(lane, &JobLane::failed, this,
          [this](const QString &why) { showErrors({{.message = why.toStdString()}}); });
  connect(&session.run, &RunModel::recipeChanged, this, &EditorView::followSession);
  connect(&session.findings, &FindingsModel::reportChanged, this, [this] { pause.start(); });
  refuse({});
}

bool EditorView::isModified() const {
  return subject && code->document()->isModified();
}

bool EditorView::holdsInputOf(const Recipe &recipe) const {
  return subject && !recipe.input.empty() && subject->recipe.input == recipe.input &&
         (subject->recipe.spool == recipe.spool ||
          (!subject->path.empty() && (!recipe.spool || recipe.hasUnsavedText)));
}

void EditorView::load(Subject fresh) {
  requireUtf8(fresh.saved.text, fresh.recipe.input);
  QString text = qstr(fresh.saved.text);
  subject = std::move(fresh);
  revisionRun = none;
  showErrors({});
  code->setReadOnly(false);
  code->setPlaceholderText({});
  code->setPlainText(text);
  refresh();
}

void EditorView::refuse(const QString &why) {
  subject.reset();
  showErrors({});
  code->clear();
  code->setReadOnly(true);
  code->setPlaceholderText(why);
  refresh();
}

void EditorView::loadInput() try {
  const Trace *trace = session.run.trace();
  if (!trace || (!trace->source && trace->recipe == session.run.recipe()))
    return refuse("Dumps do not hold their input. To change a step and go on from it, choose Edit This Step "
                  "(Shift+F2).");
  Recipe recipe = session.run.recipe();
  // The file of that name may be another.
  if (trace->provenance != Provenance::Live && trace->recipe == recipe)
    return load({.recipe = recipe, .path = "", .saved = EditedFile::of(trace->source->text, recipe.input)});
  bool isFile = !recipe.spool || recipe.hasUnsavedText;
  bool isOwn = isFile && !recipe.input.starts_with(bundledFile("").string());
  load({.recipe = recipe,
        .path = isOwn ? recipe.input : "",
        .saved = EditedFile::read(isFile ? recipe.input : recipe.inputPath(), recipe.input)});
} catch (const UserError &error) {
  refuse(error.what());
}

bool EditorView::editInput() {
  if (!holdsInputOf(session.run.recipe())) {
    if (!settleChanges())
      return false;
    loadInput();
  }
  if (const OpHistory *history = session.navigation.history();
      subject && history && !history->ancestry.origins.empty() && !isModified())
    code->goToPoint(history->ancestry.origins[0].input.where);
  return true;
}

bool EditorView::editStep() {
  if (!session.navigation.shown() || session.run.isRunning()) {
    emit session.problem("There is no step to edit. Run a pipeline first, and let it end.");
    return false;
  }
  const StepDiff &diff = *session.navigation.shown()->diff;
  if (subject && subject->trace.get() == session.run.trace() && subject->step == diff.to)
    return true;
  if (!settleChanges())
    return false;
  try {
    requireRerunnable(*session.run.trace(), 0, "To go on from a step is to run the compiler");
    load({.recipe = {},
          .path = "",
          .saved = EditedFile::of(diff.after->ir->text, concat("step ", diff.to)),
          .trace = session.run.analysis()->tracePtr(),
          .step = diff.to});
  } catch (const UserError &error) {
    emit session.problem(error.what());
    return false;
  }
  if (OpRef op = session.navigation.selection(); op.step == diff.to)
    code->goToPoint({"", diff.after->ops[op.op].nameLine, diff.after->ops[op.op].nameColumn});
  return true;
}

void EditorView::followSession() {
  bool isStepOfIt = subject && subject->trace && subject->trace->recipe.input == session.run.recipe().input;
  if (holdsInputOf(session.run.recipe()))
    followFile();
  else if (!isModified() && !isStepOfIt)
    isVisible() ? loadInput() : refuse({});
  refresh();
}

void EditorView::changeEvent(QEvent *event) {
  if (event->type() == QEvent::PaletteChange)
    pause.start();
}

void EditorView::showEvent(QShowEvent *) {
  subject ? followFile() : loadInput();
  emit stateChanged();
}

void EditorView::hideEvent(QHideEvent *) {
  emit stateChanged();
}

Recipe EditorView::withEdits(Recipe recipe) {
  bool isHeld = holdsInputOf(recipe) ||
                (holdsInputOf(session.run.recipe()) && recipe.input == session.run.recipe().input);
  if (recipe.hasUnsavedText || (subject && isHeld && !subject->path.empty()))
    std::tie(recipe.spool, recipe.hasUnsavedText) = std::pair(nullptr, false);
  if (!subject || !isHeld)
    return recipe;
  bool isFile = !subject->path.empty() || !recipe.spool;
  recipe.input = subject->path.empty() ? recipe.input : subject->path;
  if (isModified() || !isFile) {
    recipe = withText(std::move(recipe), code->text());
    recipe.hasUnsavedText = isFile;
  }
  subject->recipe = recipe;
  revisionRun = code->document()->revision();
  return recipe;
}

bool EditorView::continueFromStep() {
  bool isWanted = isVisible() || (isModified() && revisionRun != code->document()->revision());
  if (!subject || !subject->trace || !isWanted || holdsInputOf(session.run.recipe()))
    return false;
  subject->recipe = recipeOfText(code->text(), {}, concat("step", subject->step, ".mlir"));
  revisionRun = code->document()->revision();
  session.continueFrom(subject->trace, subject->step, subject->recipe);
  return true;
}

/// Asks the tool about the text as it stands. If that is valid, the errors are those of its last run.
void EditorView::check() {
  const Trace *trace = session.run.trace();
  if (!subject || !trace || !trace->isTrusted || !isVisible())
    return;
  Recipe recipe = session.run.recipe();
  if (!holdsInputOf(recipe) && subject->trace)
    recipe = {.input = "step",
              .stages = {subject->trace->recipe.stages[subject->trace->steps[subject->step].stage]}};
  else if (!holdsInputOf(recipe))
    return showErrors({});
  std::vector<Diagnostic> found;
  bool isAsRun = revisionRun == code->document()->revision() ||
                 (trace->source && contains(code->text(), trim(trace->source->text)));
  if (const Report *report = session.findings.report(); report && isAsRun && holdsInputOf(trace->recipe))
    for (const Finding &finding : report->findings)
      if (finding.origin && finding.severity == Severity::Error)
        found.push_back(
            {.where = finding.origin->input.where,
             .message = concat(trace->steps[finding.step].pass, ": ", finding.explanation.headline)});
  lane->start([text = code->text(),
               recipe](const std::stop_token &stop) { return checkEditedText(text, recipe, stop); },
              [this, found](std::vector<Diagnostic> said) {
                std::erase_if(said, [](const Diagnostic &one) { return one.severity != Severity::Error; });
                showErrors(said.empty() ? found : said);
              });
}

void EditorView::showErrors(std::vector<Diagnostic> errors) {
  constexpr size_t mostErrors = 100;
  errors.resize(std::min(errors.size(), mostErrors));
  code->setErrors(errors);
  verdict->setVisible(!errors.empty());
  if (errors.empty())
    return verdict->clear();
  int line = errors[0].where.line;
  verdict->setText(
      (line == 0 ? "" : html::link("next", html::text(concat("Line ", line, " (F8)"))) + "&nbsp; ") +
      html::coloured(html::text(shorten(errors[0].message, 240)), theme().removed.ink) +
      (errors.size() > 1 ? html::muted(concat(" And ", errors.size() - 1, " more.")) : ""));
}

void EditorView::refresh() {
  bool continues = subject && subject->trace && !holdsInputOf(session.run.recipe());
  bool isStray = subject && !continues && !holdsInputOf(session.run.recipe());
  int chunk = subject && !continues && !isStray ? session.run.recipe().chunk : 0;
  std::string title =
      !subject ? ""
      : continues
          ? concat("The IR after step ", subject->step, ", ", subject->trace->steps[subject->step].pass)
          : std::filesystem::path(subject->path.empty() ? subject->recipe.input : subject->path)
                .filename()
                .string();
  name->setText(qstr(concat(title, chunk > 0 ? concat(" · only chunk ", chunk, " is checked and run") : "",
                            isStray ? " · not the open input" : "",
                            !isModified()          ? ""
                            : continues || isStray ? " · not saved"
                                                   : " · not saved; Run takes it as it stands here")));
  runButton->setText(continues ? "Continue from here  F5" : "Run  F5");
  runButton->setEnabled(subject && !isStray);
  saveButton->setText(subject && subject->path.empty() ? "Save as…" : "Save");
  saveButton->setEnabled(isModified() || (subject && !QFileInfo::exists(qstr(subject->path))));
  emit stateChanged();
}

FindBar::Result EditorView::find(const QString &text, int direction) {
  QString all = code->document()->toRawText();
  QTextCursor cursor = code->textCursor();
  qsizetype at = direction < 0 ? all.lastIndexOf(text, cursor.selectionStart() - 1, Qt::CaseInsensitive)
                               : all.indexOf(text, cursor.selectionStart() + direction, Qt::CaseInsensitive);
  if (at < 0)
    at = direction < 0 ? all.lastIndexOf(text, -1, Qt::CaseInsensitive)
                       : all.indexOf(text, 0, Qt::CaseInsensitive);
  if (text.isEmpty() || at < 0)
    return {};
  cursor.setPosition(at);
  cursor.setPosition(at + text.size(), QTextCursor::KeepAnchor);
  code->setTextCursor(cursor);
  return {int(all.left(at + text.size()).count(text, Qt::CaseInsensitive)),
          int(all.count(text, Qt::CaseInsensitive))};
}

} // namespace lowerscope
