#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/common/Theme.h"
#include "views/editor/CodeEditor.h"
#include "views/editor/EditorView.h"

#include <QFileDialog>
#include <QMessageBox>

namespace lowerscope {

// The part of the editor that keeps its text and the file on disk from losing each other's changes.

void EditorView::requireUtf8(const std::string &text, const std::string &name) {
  // A lone carriage return and Unicode's own line breaks would be saved as something else.
  if (QString decoded = qstr(text);
      decoded.toStdString() != text || decoded.contains('\r') || decoded.contains(QChar::ParagraphSeparator))
    throw UserError(concat(
        "'", name,
        "' has bytes that are not UTF-8 text, or unusual line breaks, which this editor would not keep."));
}

/// Takes up what another program has written, as one more edit that can be undone.
void EditorView::followFile() try {
  if (!subject || subject->path.empty() || isModified())
    return;
  // The editor may hold the last copy, or the file may be on its way back.
  if (!QFileInfo::exists(qstr(subject->path)))
    return;
  EditedFile now = EditedFile::read(subject->path, subject->path);
  requireUtf8(now.text, subject->path);
  if (std::exchange(subject->saved, now).text == now.text)
    return;
  int line = code->textCursor().blockNumber() + 1;
  code->selectAll();
  code->insertPlainText(qstr(now.text));
  code->document()->setModified(false);
  code->goToPoint({"", line});
} catch (const UserError &error) {
  refuse(error.what());
}

bool EditorView::write(const std::string &path) try {
  if (!subject) // Another input may have been opened while a dialog was up.
    return false;
  if (QFileInfo info(qstr(path)); info.exists() && !info.isWritable())
    throw UserError(concat("'", path, "' is read-only. Choose File > Save Edits As."));
  EditedFile edited = subject->saved;
  edited.text = code->text();
  writeFile(path, edited.bytes());
  std::tie(subject->path, subject->saved) = std::tie(path, edited);
  code->document()->setModified(false);
  refresh();
  return true;
} catch (const UserError &error) {
  emit session.problem(error.what());
  return false;
}

/// The user's text is shown as it is, and Escape declines.
static QMessageBox::StandardButton ask(QWidget *parent, const QString &title, const std::string &question,
                                       QMessageBox::StandardButtons answers) {
  QMessageBox box(QMessageBox::Warning, title, qstr(question), answers | QMessageBox::Cancel, parent);
  box.setTextFormat(Qt::PlainText);
  if (QAbstractButton *discard = box.button(QMessageBox::Discard))
    discard->setText("&Discard");
  return QMessageBox::StandardButton(box.exec());
}

bool EditorView::isChangedElsewhere() const try {
  return subject && QFileInfo::exists(qstr(subject->path)) &&
         EditedFile::read(subject->path, subject->path).text != subject->saved.text;
} catch (const UserError &) {
  return true;
}

void EditorView::saveAndFollow(bool asksForName) {
  std::string former = subject ? subject->path : "";
  if ((asksForName ? saveAs() : save()) && subject && subject->path != former &&
      holdsInputOf(session.run.recipe()) && session.run.recipeWasRun())
    emit runRequested();
}

bool EditorView::save() {
  if (!subject || subject->path.empty())
    return saveAs();
  std::string path = subject->path;
  if (isChangedElsewhere() &&
      ask(this, "The file has changed",
          concat("Another program has changed '", path, "' since it was read. Save over that?"),
          QMessageBox::Save) != QMessageBox::Save)
    return false;
  return write(path);
}

bool EditorView::saveAs() {
  if (!subject)
    return false;
  std::string suggested = subject->trace ? concat("step", subject->step, ".mlir")
                          : subject->path.empty()
                              ? std::filesystem::path(subject->recipe.input).filename().string()
                              : subject->path;
  QString path =
      QFileDialog::getSaveFileName(this, "Save the edits", qstr(suggested), "IR (*.mlir);;All files (*)");
  return !path.isEmpty() && write(path.toStdString());
}

bool EditorView::settleChanges() {
  if (!subject || !isModified())
    return true;
  QMessageBox::StandardButton answer = ask(
      this, "Unsaved changes",
      concat("Save the changes to ",
             subject->trace ? concat("step ", subject->step) : concat("'", subject->recipe.input, "'"), '?'),
      QMessageBox::Save | QMessageBox::Discard);
  if (answer == QMessageBox::Discard)
    refuse({});
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace lowerscope
