#include "core/compilers/Presets.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace lowerscope {

template <typename Item, typename Read>
static std::vector<Item> parseList(std::string_view json, const char *key, Read read) try {
  nlohmann::json document = nlohmann::json::parse(json);
  std::vector<Item> items;
  for (const nlohmann::json &entry : document.value(key, nlohmann::json::array()))
    items.push_back(read(entry));
  return items;
} catch (const nlohmann::json::exception &error) {
  throw UserError(concat("The list of ", key, " cannot be read: ", error.what()));
}

std::vector<Example> parseExamples(std::string_view json) {
  return parseList<Example>(json, "examples", [](const nlohmann::json &entry) {
    return Example{.name = entry.at("name"),
                   .title = entry.at("title"),
                   .summary = entry.at("summary"),
                   .pipeline = entry.at("pipeline")};
  });
}

static std::vector<Preset> parsePresets(std::string_view json) {
  return parseList<Preset>(json, "presets", [](const nlohmann::json &entry) {
    Stage stage{.tool = entry.at("tool"),
                .pipeline = join(entry.at("passes").get<std::vector<std::string>>(), ",")};
    stage.flags = entry.value("flags", stage.flags);
    stage.environment = entry.value("environment", stage.environment);
    return Preset{.name = entry.at("name"),
                  .title = entry.value("title", entry.at("name").get<std::string>()),
                  .stage = std::move(stage),
                  .dialects = entry.value("dialects", std::vector<std::string>())};
  });
}

UserConfig parseUserConfig(std::string_view json) {
  return {parsePresets(json), parseList<std::string>(json, "tools", [](const nlohmann::json &entry) {
            return entry.get<std::string>();
          })};
}

std::string printUserConfig(const UserConfig &config) {
  nlohmann::ordered_json presets = nlohmann::ordered_json::array();
  for (const Preset &preset : config.presets)
    presets.push_back({{"name", preset.name},
                       {"title", preset.title},
                       {"tool", preset.stage.tool},
                       {"flags", preset.stage.flags},
                       {"environment", preset.stage.environment},
                       {"dialects", preset.dialects},
                       {"passes", std::vector{preset.stage.pipeline}}});
  return nlohmann::ordered_json{{"presets", presets}, {"tools", config.tools}}.dump(2) + '\n';
}

} // namespace lowerscope
