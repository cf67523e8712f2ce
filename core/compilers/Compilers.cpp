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
    else if (key == "dialects")
      preset.dialects = field.texts();
    else if (!isOneOf(key, {"name", "passes", "note"}))
      field.failAsUnknownKey("name, title, tool, passes, flags, environment, dialects, note");
  }
  return preset;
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
      {"targets", &info.targets},
      {"frameworks", &info.frameworks},
      {"wheels", &info.wheels},
      {"offeredTools", &info.offeredTools},
      {"adaptors", &info.adaptors},
      {"sideCompilations", &info.sideCompilations},
      {"tileAttributes", &info.tileAttributes},
      {"commandFiles", &info.commandFiles},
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
    else if (key == "phases")
      for (const DataNode &phase : field.members())
        info.phases.push_back({phase.key(), phase.texts()});
    else if (key == "routes")
      for (const DataNode &route : field.members())
        info.routes[route.key()] = route.texts();
    else
      field.failAsUnknownKey(concat("compiler, order, presets, ", join(lists | std::views::keys, ", "),
                                    ", signaturePipeline, reproducerFlags, phases, routes, note"));
    // The others decide which programs start and which flags they get.
    if (!isUsersOwn(file.origin) && !isOneOf(key, {"order", "targets", "frameworks"}))
      field.fail("is read only from your settings folder, since a project may come from anyone");
  }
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

std::vector<std::string> routeNamed(const std::string &name) {
  const CompilerInfo *best = nullptr;
  for (const CompilerInfo &compiler : compilers())
    if (compiler.routes.contains(name) && (!best || compiler.origin > best->origin))
      best = &compiler;
  return best ? best->routes.at(name) : std::vector<std::string>();
}

} // namespace lowerscope
