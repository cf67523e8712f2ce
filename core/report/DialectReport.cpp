#include "core/report/DialectReport.h"

#include "core/opinfo/Registry.h"
#include "core/report/JsonParts.h"
#include "core/support/Text.h"

namespace lowerscope {

static std::vector<std::string_view> traitsOf(const OpInfo &info) {
  std::vector<std::string_view> names;
  for (size_t trait = 0; trait < traitNames.size(); ++trait)
    if (info.traits[trait])
      names.push_back(traitNames[trait]);
  return names;
}

/// As a dialect file has them.
static Json positionsJson(const std::vector<int> &positions) {
  return std::ranges::count(positions, allOperands) > 0 ? Json("all") : Json(positions);
}

std::string importText(const ImportedDialects &dialects, const std::map<std::string, std::string> &files) {
  std::string out;
  for (const auto &[name, dialect] : dialects) {
    out += concat("Wrote ", files.at(name), ": ", counted(dialect.entries.size(), "op"), " of ", name, ".\n");
    if (!dialect.unknownEffects.empty())
      out += concat(R"(  Only their C++ says what these read and write. Add "reads" and "writes" to: )",
                    join(dialect.unknownEffects, ", "), '\n');
    if (dialect.buffers.empty())
      out += "  If it has buffer types, list them under \"types\".\n";
  }
  return out;
}

std::string importJson(const ImportedDialects &dialects, const std::map<std::string, std::string> &files) {
  Json list = Json::array();
  for (const auto &[name, dialect] : dialects)
    list.push_back({{"name", name},
                    {"output", files.at(name)},
                    {"ops", dialect.entries.size()},
                    {"unknown_effects", dialect.unknownEffects}});
  return document("dialect", {{"dialects", list}});
}

std::string opInfoText(const std::vector<std::string> &names) {
  std::string out;
  for (const std::string &name : names) {
    const OpInfo &info = opInfo(name);
    out += concat(name, ": ", info.traits.none() ? "no traits" : join(traitsOf(info), ", "));
    for (auto [verb, positions] : {std::pair("; reads ", &info.reads), {"; writes ", &info.writes}})
      out += positions->empty() ? "" : verb + positionsJson(*positions).dump();
    out += info.isGuessed ? " (guessed from its name: no file describes it)\n" : "\n";
  }
  return out;
}

std::string opInfoJson(const std::vector<std::string> &names) {
  Json list = Json::array();
  for (const std::string &name : names) {
    const OpInfo &info = opInfo(name);
    list.push_back({{"name", name},
                    {"guessed", info.isGuessed},
                    {"traits", traitsOf(info)},
                    {"reads", positionsJson(info.reads)},
                    {"writes", positionsJson(info.writes)}});
  }
  return document("dialect", {{"ops", list}});
}

} // namespace lowerscope
