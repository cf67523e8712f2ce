#include "views/recipe/PresetMenu.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"
#include "passes/driver/Programs.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QInputDialog>

namespace lowerscope {

/// A tool that is named by its path must be found from any folder.
static std::string lasting(const std::string &tool) {
  return contains(tool, "/") ? std::filesystem::absolute(tool).lexically_normal().string() : tool;
}

PresetMenu::PresetMenu(QWidget *parent, std::function<std::vector<Stage>()> typed)
    : QMenu("&Presets", parent), typed(std::move(typed)) {
  connect(this, &QMenu::aboutToShow, this, &PresetMenu::fill);
  fill();
}

void PresetMenu::addEntry(QMenu &menu, const QString &text, std::function<void()> action) {
  menu.addAction(menuText(text), this, [this, action = std::move(action)] {
    try {
      action();
    } catch (const UserError &error) {
      emit problem(error.what());
    }
  });
}

void PresetMenu::fill() {
  qDeleteAll(findChildren<QMenu *>());
  clear();
  UserConfig config;
  try {
    config = userConfig();
  } catch (const UserError &error) {
    emit problem(error.what());
  }
  for (const std::vector<Preset> &presets : {compilerPresets(), config.presets}) {
    for (const Preset &preset : presets)
      addEntry(*this, qstr(preset.title), [this, preset] { emit chosen(preset.stage); });
    addSeparator();
  }
  addEntry(*this, "Save as a Preset…", [this] { savePresetAs(); });
  addEntry(*this, "Save This Tool", [this] { saveTool(); });
  if (config.presets.empty() && config.tools.empty())
    return;
  QMenu *forget = addMenu("Forget");
  for (const Preset &preset : config.presets)
    addEntry(*forget, qstr(preset.title), [name = preset.name] {
      changeUserConfig([&](UserConfig &own) {
        std::erase_if(own.presets, [&](const Preset &one) { return one.name == name; });
      });
    });
  for (const std::string &tool : config.tools)
    addEntry(*forget, qstr(tool), [this, tool] {
      changeUserConfig([&](UserConfig &own) { std::erase(own.tools, tool); });
      emit toolsChanged();
    });
}

void PresetMenu::savePresetAs() {
  std::vector<Stage> stages = typed();
  if (stages.size() != 1)
    throw UserError(
        "A preset is one tool with its passes. A command with several is kept under File > Run Recent.");
  stages[0].tool = lasting(stages[0].tool);
  bool accepted = false;
  QString name =
      QInputDialog::getText(parentWidget(), "Save as a preset",
                            "Its name, here and for --preset. One of yours with that name is replaced.",
                            QLineEdit::Normal, {}, &accepted);
  if (accepted)
    savePreset(name.trimmed().toStdString(), stages[0]);
}

void PresetMenu::saveTool() {
  std::string tool = lasting(typed()[0].tool);
  if (findProgram(tool).empty())
    throw UserError(concat("There is no program '", tool, "' to save. Choose Browse in the list of tools."));
  changeUserConfig([&](UserConfig &own) {
    std::erase(own.tools, tool);
    own.tools.push_back(tool);
  });
  emit toolsChanged();
}

} // namespace lowerscope
