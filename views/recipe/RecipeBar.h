#pragma once

#include "views/session/Session.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace lowerscope {

/// The file, tool and pipeline, with Run and Stop.
class RecipeBar : public QWidget {
public:
  RecipeBar(Session &session, QMenu *fileMenu, QMenu *exportMenu);

  /// Runs what the user has typed: a pipeline for the open file, or a whole command.
  void run();
  /// For a recording that was made elsewhere, shows its command and asks whether that may be run.
  bool obtainTrust();
  void focusPipeline();
  void focusTool();
  QMenu *presetMenu() const { return presets; }

private:
  /// Throws UserError.
  Recipe typedRecipe() const;
  void showRecipe();
  void showOffers();
  void showText(const std::string &text);
  void showStage(const Stage &stage);
  void showRunState();
  void browseForTool();

  Session &session;
  QPushButton *file, *runButton, *runLines;
  QComboBox *tool, *chunks;
  QLineEdit *pipeline;
  QMenu *presets;
};

} // namespace lowerscope
