#include "passes/driver/UserShelf.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Bundle.h"

#include <QStandardPaths>

namespace lowerscope {

static std::filesystem::path shelfFile() {
  return userFolder() / "presets.json";
}

std::filesystem::path userFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
         "/lowerscope";
}

Shelf userShelf() try {
  std::error_code unreadable;
  return std::filesystem::exists(shelfFile(), unreadable) ? parseShelf(readFile(shelfFile())) : Shelf();
} catch (const UserError &error) {
  throw UserError(concat("Mend or remove '", shelfFile().string(), "'. ", error.what()));
}

void changeUserShelf(const std::function<void(Shelf &)> &change) {
  Shelf shelf = userShelf();
  change(shelf);
  std::error_code saidByTheWrite;
  std::filesystem::create_directories(userFolder(), saidByTheWrite);
  writeFile(shelfFile(), printShelf(shelf));
}

void savePreset(const std::string &name, const Stage &stage) {
  if (name.empty() || name == "auto" || std::ranges::count(bundledPresets(), name, &Preset::name) > 0)
    throw UserError(concat("A preset of your own cannot be called '", name, "'. Choose another name."));
  changeUserShelf([&](Shelf &shelf) {
    if (auto same = std::ranges::find(shelf.presets, name, &Preset::name); same != shelf.presets.end())
      same->stage = stage;
    else
      shelf.presets.push_back({name, name, stage});
  });
}

} // namespace lowerscope
