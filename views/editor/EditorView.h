// Lets the user edit the input or a step, and run it. Unsaved changes are never dropped unasked.
#pragma once

#include "core/editor/EditedFile.h"
#include "views/common/FindBar.h"
#include "views/session/Session.h"

#include <QTimer>

class QLabel;
class QPushButton;

namespace lowerscope {

class CodeEditor;
class ElidedLabel;

/// Edits the input, or a step's IR. It writes a file only when told to, and never drops changes unasked.
class EditorView : public QWidget, public Searchable {
  Q_OBJECT
public:
  explicit EditorView(Session &session);

  /// Each goes to the selected op. False if the user would rather keep what is in the editor.
  bool editInput();
  bool editStep();

  /// The recipe with what has been typed in place of its input, if that is what is edited.
  Recipe withEdits(Recipe recipe);
  /// Goes on from the edited step, if that is in sight, or has changes that were not yet run.
  bool continueFromStep();

  bool isModified() const;
  /// Since the file was read.
  bool isChangedElsewhere() const;
  /// Under a new name, the new file becomes the input.
  void saveAndFollow(bool asksForName);
  /// Asks what is to become of unsaved changes. False if the user declined, or they could not be saved.
  bool settleChanges();

  FindBar::Result find(const QString &text, int direction) override;

signals:
  void runRequested();
  /// It was shown or hidden, or has or no longer has changes.
  void stateChanged();

protected:
  void changeEvent(QEvent *event) override;
  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  /// What is in the editor.
  struct Subject {
    Recipe recipe;    ///< Whose input it is. For a step, none until it has been continued from.
    std::string path; ///< Empty while it is in no file.
    EditedFile saved;
    TracePtr trace; ///< For a step.
    int step = none;
  };

  bool holdsInputOf(const Recipe &recipe) const;
  void loadInput();
  void load(Subject fresh);
  void refuse(const QString &why);
  void followSession();

  void check();
  void showErrors(std::vector<Diagnostic> errors);
  void refresh();

  // In EditorFiles.cpp.
  static void requireUtf8(const std::string &text, const std::string &name);
  void followFile();
  bool write(const std::string &path);
  bool save();
  bool saveAs();

  Session &session;
  CodeEditor *code;
  ElidedLabel *name;
  QLabel *verdict;
  QPushButton *runButton, *saveButton;
  JobLane *lane;
  QTimer pause;
  std::optional<Subject> subject;
  int revisionRun = none; ///< Of the text when it was last run.
};

} // namespace lowerscope
