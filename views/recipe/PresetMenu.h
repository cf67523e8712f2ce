// Offers the presets, and lets the user save their own.
#pragma once

#include "core/compilers/Presets.h"

#include <QMenu>

namespace lowerscope {

/// The bundled presets and the user's own, with what it takes to save and forget presets and tools.
class PresetMenu : public QMenu {
  Q_OBJECT
public:
  /// `typed` gives the stages that would be run now, or throws UserError.
  PresetMenu(QWidget *parent, std::function<std::vector<Stage>()> typed);

signals:
  void chosen(const lowerscope::Stage &stage);
  void toolsChanged();
  void problem(const QString &message);

private:
  void fill();
  /// Adds an entry whose action may throw UserError.
  void addEntry(QMenu &menu, const QString &text, std::function<void()> action);
  void savePresetAs();
  void saveTool();

  std::function<std::vector<Stage>()> typed;
};

} // namespace lowerscope
