#include "passes/driver/DumpTree.h"

#include "core/source/DumpFolder.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

std::string folderName(OpHeading op) {
  std::ranges::replace(op.name, '.', '_');
  std::ranges::replace_if(op.symbol, [](char c) { return c == '/' || c == '\\'; }, '_');
  return concat(op.name, '_', op.symbol.empty() ? "no-symbol-name" : op.symbol);
}

std::deque<std::string> listFiles(const fs::path &folder) {
  std::deque<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored))
    if (entry.is_regular_file(ignored))
      names.push_back(entry.path().filename());
  std::ranges::sort(names, {}, [](const std::string &name) { return dumpCounters(name); });
  return names;
}

/// A listing may miss a file that is made while it runs, and yet hold a later one. A second listing
/// has no such gaps up to the first one's end.
std::deque<std::string> listWithoutGaps(const fs::path &folder) {
  std::deque<std::string> first = listFiles(folder);
  if (first.empty())
    return first;
  std::deque<std::string> second = listFiles(folder);
  while (!second.empty() && second.back() != first.back())
    second.pop_back();
  return second;
}

} // namespace

void DumpTree::findFolders() {
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(root, ignored)) {
    if (!entry.is_directory(ignored))
      continue;
    Folder &folder = folders.try_emplace(entry.path().filename(), Folder{entry.path()}).first->second;
    folder.isAmbiguous |= folder.path != entry.path();
  }
}

DumpTree::Taken DumpTree::take(const OpHeading &op, const std::string &pass) {
  std::string name = folderName(op);
  auto refill = [&] {
    auto found = folders.find(name);
    if (found != folders.end() && found->second.ready.empty())
      found->second.ready = listWithoutGaps(found->second.path);
    return found != folders.end() && !found->second.ready.empty();
  };
  if (!refill()) {
    findFolders();
    if (!refill())
      return {.isLost = folders.contains(name) && folders[name].isAmbiguous};
  }
  Folder &folder = folders[name];
  fs::path file = folder.path / folder.ready.front();
  std::string content;
  try {
    content = readFile(file);
  } catch (const UserError &) {
    return {.isLost = true}; // The tool takes back a dump that it could not finish.
  }
  if (!content.ends_with("\n\n"))
    return {};
  std::string_view rest = content;
  std::optional<Dump> header = parseDumpHeader(takeLine(rest));
  if (folder.isAmbiguous || !header || header->pass != pass)
    return {.isLost = true};
  content.erase(0, content.size() - rest.size());
  fs::remove(file);
  folder.ready.pop_front();
  return {std::move(content)};
}

bool DumpTree::isExhausted() const {
  std::error_code ignored;
  return std::ranges::none_of(fs::recursive_directory_iterator(root, ignored),
                              [](const fs::directory_entry &entry) { return entry.is_regular_file(); });
}

} // namespace lowerscope
