#include "core/compilers/Compilers.h"

#include "core/support/BundledFile.h"
#include "core/support/Text.h"

#include <atomic>
#include <deque>

namespace lowerscope {
namespace {

Preset readPreset(const DataNode &node, const CompilerInfo &compiler) {
  Preset preset{.name = node.at("name").text(), .origin = compiler.origin};
  preset.title = preset.name;
  preset.stage.tool = compiler.tools.empty() ? node.at("tool").text() : compiler.tools[0];
  preset.stage.pipeline = join(node.at("passes").texts(), ",");
  for (const DataNode &field : node.members()) {
    const std::string &key = field.key();
    if (key == "title" || key == "tool")
      (key == "title" ? preset.title : preset.stage.tool) = field.text();
    else if (key == "flags" || key == "environment")
      (key == "flags" ? preset.stage.flags : preset.stage.environment) = field.texts();
    else if (key == "dialects" || key == "marks")
      (key == "marks" ? preset.marks : preset.dialects) = field.texts();
    else if (!isOneOf(key, {"name", "passes", "note"}))
      field.failAsUnknownKey("name, title, tool, passes, flags, environment, dialects, marks, note");
  }
  return preset;
}

/// A project may describe one, so it can add no more than a bare flag to the user's command.
Driver readDriver(const DataNode &node) {
  Driver driver;
  for (std::string_view name : splitAtAny(node.key(), " "))
    driver.names.emplace_back(name);
  for (const DataNode &field : node.members()) {
    const std::string &key = field.key();
    if (key == "flagPrefix" || key == "outputFlag") {
      if (!field.text().empty() && (field.text()[0] != '-' || !std::ranges::all_of(field.text(), [](char c) {
                                      return isLetter(c) || c == '-';
                                    })))
        field.fail("needs one flag without a value, such as \"-o\"");
      (key == "flagPrefix" ? driver.flagPrefix : driver.outputFlag) = field.text();
    } else if (key == "sources") {
      driver.sources = field.texts();
    } else if (key == "printsLocations") {
      driver.printsLocations = field.flag();
    } else if (key != "note") {
      field.failAsUnknownKey("flagPrefix, outputFlag, sources, printsLocations, note");
    }
  }
  return driver;
}

CompilerInfo readCompiler(const DataFile &file) {
  DataNode root = DataNode::parse(file);
  CompilerInfo info{.name = root.at("compiler").text(), .origin = file.origin};
  const std::map<std::string_view, std::vector<std::string> *> lists{
      {"tools", &info.tools},
      {"toolNames", &info.toolNames},
      {"consumers", &info.consumers},
      {"dialects", &info.dialects},
      {"observingFlags", &info.observingFlags},
      {"printingFlags", &info.printingFlags},
      {"scriptOps", &info.scriptOps},
      {"scriptPasses", &info.scriptPasses},
      {"fusionPasses", &info.fusionPasses},
      {"vectorizationPasses", &info.vectorizationPasses},
      {"targets", &info.targets},
      {"frameworks", &info.frameworks},
      {"wheels", &info.wheels},
      {"offeredTools", &info.offeredTools},
      {"adaptors", &info.adaptors},
      {"sideCompilations", &info.sideCompilations},
      {"tileAttributes", &info.tileAttributes},
      {"commandFiles", &info.commandFiles},
      {"repackingPasses", &info.repackingPasses},
      {"interpreters", &info.interpreters},
      {"readerFlags", &info.readerFlags}};
  for (const DataNode &field : root.members()) {
    const std::string &key = field.key();
    if (isOneOf(key, {"compiler", "presets", "note"}))
      continue;
    if (key == "order")
      info.order = field.number();
    else if (auto list = lists.find(key); list != lists.end())
      *list->second = field.texts();
    else if (key == "signaturePipeline")
      info.signaturePipeline = field.text();
    else if (key == "reproducerFlags")
      for (const DataNode &option : field.members())
        info.reproducerFlags[option.key()] = option.text();
    else if (key == "nestedPasses")
      for (const DataNode &parent : field.members())
        info.nestedPasses[parent.key()] = join(parent.texts(), ",");
    else if (key == "drivers")
      std::ranges::transform(field.members(), std::back_inserter(info.drivers), readDriver);
    else if (key == "phases")
      for (const DataNode &phase : field.members())
        info.phases.push_back({phase.key(), phase.texts()});
    else if (key == "routes")
      for (const DataNode &route : field.members())
        info.routes[route.key()] = route.texts();
    else
      field.failAsUnknownKey(
          concat("compiler, order, presets, ", join(lists | std::views::keys, ", "),
                 ", signaturePipeline, reproducerFlags, nestedPasses, drivers, phases, routes, note"));
    // The others decide which programs start and which flags they get.
    if (!isUsersOwn(file.origin) &&
        !isOneOf(key, {"order", "targets", "frameworks", "drivers", "nestedPasses", "repackingPasses"}))
      field.fail("is read only from your settings folder, since a project may come from anyone");
  }
  for (Driver &driver : info.drivers)
    driver.tools = info.tools;
  if (const DataNode *presets = root.find("presets"))
    for (const DataNode &node : presets->items())
      info.presets.push_back(readPreset(node, info));
  return info;
}

/// Callers hold references into a list, so none is ever freed.
struct Lists {
  Lists() { replace(DataOrigin::Bundled, readDataFiles(bundledFile("compilers"), DataOrigin::Bundled)); }

  void replace(DataOrigin origin, const std::vector<DataFile> &files) {
    std::scoped_lock lock(changing);
    if (current && sources[origin] == files)
      return;
    std::vector<CompilerInfo> next = current ? *current : std::vector<CompilerInfo>();
    std::erase_if(next, [&](const CompilerInfo &info) { return info.origin == origin; });
    std::ranges::transform(files, std::back_inserter(next), readCompiler);
    std::ranges::stable_sort(next, {}, &CompilerInfo::order);
    sources[origin] = files;
    current = &all.emplace_back(std::move(next));
  }

  std::mutex changing;
  std::map<DataOrigin, std::vector<DataFile>> sources;
  std::deque<std::vector<CompilerInfo>> all;
  std::atomic<const std::vector<CompilerInfo> *> current = nullptr;
};

Lists &lists() {
  static auto &made = *new Lists;
  return made;
}

} // namespace

const std::vector<CompilerInfo> &compilers() {
  return *lists().current;
}

void useCompilerFiles(DataOrigin origin, const std::vector<DataFile> &files) {
  lists().replace(origin, files);
}

std::vector<std::string> allOf(std::vector<std::string> CompilerInfo::*list) {
  std::vector<std::string> all;
  for (const CompilerInfo &compiler : compilers())
    std::ranges::copy(compiler.*list, std::back_inserter(all));
  return all;
}

bool isListed(std::string_view name, std::vector<std::string> CompilerInfo::*list) {
  return std::ranges::any_of(compilers(),
                             [&](const CompilerInfo &compiler) { return matchesAny(name, compiler.*list); });
}

const CompilerInfo *compilerOfDriver(const std::string &tool) {
  std::string name = std::filesystem::path(tool).filename();
  auto found = std::ranges::find_if(compilers(), [&](const CompilerInfo &compiler) {
    return std::ranges::count(compiler.toolNames, name) > 0 && !compiler.tools.empty();
  });
  return found == compilers().end() ? nullptr : &*found;
}

const Driver *driverNamed(const std::string &program) {
  const Driver *found = nullptr;
  for (const CompilerInfo &compiler : compilers())
    for (const Driver &driver : compiler.drivers)
      if (matchesAny(std::filesystem::path(program).filename().string(), driver.names) &&
          (!found || compiler.origin == DataOrigin::Settings))
        found = &driver;
  return found;
}

bool runsNested(std::string_view parent, std::string_view pass, bool onInnerOps) {
  for (const CompilerInfo &compiler : compilers())
    for (const auto &[name, pipeline] : compiler.nestedPasses)
      if (matchesPattern(name, std::string(parent)) && contains(pipeline, pass))
        for (const PlannedPass &child : listPrintedPasses(pipeline))
          if (child.name == pass && child.anchor.empty() != onInnerOps)
            return true;
  return false;
}

std::vector<std::string> listedChildrenOf(std::string_view parent) {
  std::vector<std::string> names;
  for (const CompilerInfo &compiler : compilers())
    if (auto listed = compiler.nestedPasses.find(std::string(parent)); listed != compiler.nestedPasses.end())
      std::ranges::transform(listPrintedPasses(listed->second), std::back_inserter(names),
                             &PlannedPass::name);
  return names;
}

std::vector<std::string> routeNamed(const std::string &name) {
  const CompilerInfo *best = nullptr;
  for (const CompilerInfo &compiler : compilers())
    if (compiler.routes.contains(name) && (!best || compiler.origin > best->origin))
      best = &compiler;
  return best ? best->routes.at(name) : std::vector<std::string>();
}

} // namespace lowerscope
