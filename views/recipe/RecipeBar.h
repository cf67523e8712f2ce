// Lets the user say what to run. Nothing is run until they ask for it.
#pragma once

#include "views/session/Session.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace lowerscope {

class PresetMenu;

/// The file, tool and pipeline, with Run and Stop.
class RecipeBar : public QWidget {
  Q_OBJECT
public:
  RecipeBar(Session &session, QMenu *fileMenu, QMenu *exportMenu);

  /// What the user has typed: a pipeline for the open file, or a whole command. Nothing if it cannot or may
  /// not be run, which the user has then been told.
  std::optional<Recipe> recipeToRun();
  /// The same without looking for an input, provided that its tools may be asked about their passes. Throws
  /// UserError.
  Recipe recipeToEdit() const;
  void showEdited(const Recipe &edited);
  /// Whether the fields hold other stages than the session.
  bool differsFromRun() const;
  /// For a recording that was made elsewhere, shows its command and asks whether that may be run.
  bool obtainTrust();
  /// Likewise. For a log, `then` comes once it has been examined with the tool that is named here.
  void whenTrusted(const std::function<void()> &then);
  /// Puts the command that runs the script into the field, and runs nothing.
  void offerScript(const std::string &path);
  void focusPipeline();
  void focusTool();
  QMenu *presetMenu() const;
  /// Both can be checked.
  QAction *watchAction() const { return watch; }
  QAction *passesAction() const { return passes; }

signals:
  void runRequested();
  /// The tool or the pipeline is another, and not by `showEdited`.
  void typed();

private:
  /// Each throws UserError.
  Recipe typedStages() const;
  Recipe typedRecipe() const;
  bool mayAsk(const std::string &name) const;
  void listTools();
  void arrange(QMenu *exportMenu);
  void showStages(const Recipe &recipe);
  void showRecipe();
  bool ask(const QString &why, const std::string &what);
  bool isLogOpen() const;
  Reach reachOfTyped() const;
  void showHints();
  void showRuns();
  void showText(const std::string &text);

  void showRunState();
  void browseForTool();

  Session &session;
  QPushButton *file, *runButton, *runLines;
  QComboBox *tool, *chunks, *runs;
  QLineEdit *pipeline;
  PresetMenu *presets;
  QAction *watch, *passes;
  std::vector<Stage> shownStages;
};

} // namespace lowerscope
