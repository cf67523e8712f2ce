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

  /// The session's recipe with what the user has typed.
  Recipe recipe() const;
  void run();
  void focusPipeline();
  void focusTool();
  QMenu *presetMenu() const { return presets; }

private:
  void showRecipe();
  void showStage(const Stage &stage);
  void showRunState();
  void browseForTool();

  Session &session;
  QPushButton *file, *runButton;
  QComboBox *tool;
  QLineEdit *pipeline;
  QMenu *presets;
};

} // namespace lowerscope
