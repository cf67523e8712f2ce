#include "core/source/DumpFolder.h"

#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"

#include <algorithm>
#include <map>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

/// An op's counter and then its place among its siblings, for each level. Shorter sorts first.
using Order = std::vector<int64_t>;

struct Listing {
  std::vector<fs::path> files, folders;

  explicit Listing(const fs::path &folder) {
    std::error_code error;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, error)) {
      if (entry.is_directory() && !entry.is_symlink())
        folders.push_back(entry.path());
      else if (entry.is_regular_file() && entry.path().extension() == ".mlir" &&
               !dumpCounters(entry.path().filename().string()).empty())
        files.push_back(entry.path());
    }
    if (error)
      throw UserError(concat("Cannot read the folder '", folder.string(), "': ", error.message(), '.'));
    std::ranges::sort(files, {}, [](const fs::path &file) { return dumpCounters(file.filename().string()); });
  }

  /// Names do not order siblings. A dump of the op around them does, and failing that their age.
  void sortFolders() {
    std::string around = files.empty() || folders.size() < 2 ? "" : readFile(files[0]);
    std::map<std::string, size_t> places;
    for (std::string_view line : splitLines(around)) {
      line = trim(line);
      std::string name = replaceAll(line.substr(0, skipIdentifier(line, 0)), ".", "_");
      if (size_t at = line.find('@'); at != npos)
        places.try_emplace(concat(name, '_', line.substr(at + 1, skipValueName(line, at) - at - 1)),
                           places.size());
    }
    std::vector<std::tuple<size_t, fs::file_time_type, fs::path>> keyed;
    for (const fs::path &folder : folders) {
      auto place = places.find(folder.filename());
      keyed.emplace_back(place == places.end() ? npos : place->second, fs::last_write_time(folder), folder);
    }
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, folders.begin(),
                           [](const auto &entry) { return std::get<fs::path>(entry); });
  }
};

void collect(const fs::path &folder, std::vector<int64_t> &ranks,
             std::vector<std::pair<Order, fs::path>> &found) {
  Listing listing(folder);
  for (const fs::path &file : listing.files) {
    std::vector<int64_t> counters = dumpCounters(file.filename().string());
    Order order;
    // The folder may be given above the top module's, so levels are counted from the file.
    for (size_t level = 0; level < counters.size(); ++level) {
      size_t above = counters.size() - level;
      order.push_back(level > 0 && above <= ranks.size() ? ranks[ranks.size() - above] : 0);
      order.push_back(counters[level]);
    }
    found.emplace_back(std::move(order), file);
  }
  listing.sortFolders();
  for (size_t rank = 0; rank < listing.folders.size() && ranks.size() < limits::nesting; ++rank) {
    ranks.push_back(rank);
    collect(listing.folders[rank], ranks, found);
    ranks.pop_back();
  }
}

} // namespace

std::vector<int64_t> dumpCounters(std::string_view name) {
  std::vector<int64_t> numbers;
  for (size_t end; (end = name.find('_')) != npos; name.remove_prefix(end + 1)) {
    std::optional<int64_t> number = parseInteger(name.substr(0, end));
    if (!number)
      break;
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<fs::path> listDumpFolder(const fs::path &folder) {
  std::vector<std::pair<Order, fs::path>> found;
  std::vector<int64_t> ranks;
  collect(folder, ranks, found);
  std::ranges::sort(found);
  std::vector<fs::path> files;
  files.reserve(found.size());
  for (auto &[order, file] : found)
    files.push_back(std::move(file));
  return files;
}

std::vector<PhaseFile> listPhaseFiles(const fs::path &folder) {
  std::map<int64_t, PhaseFile> byNumber;
  std::set<std::string> programs;
  std::error_code unreadable;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, unreadable)) {
    fs::path named = entry.path().stem(), numbered = named.stem();
    std::optional<int64_t> number =
        numbered.has_extension() ? parseInteger(numbered.extension().string().substr(1)) : std::nullopt;
    if (!number || entry.path().extension() != ".mlir" || !entry.is_regular_file(unreadable))
      continue;
    programs.insert(numbered.stem());
    byNumber[*number] = {named.extension().string().substr(1), entry.path()};
  }
  if (programs.size() > 1)
    throw UserError(concat("'", folder.string(),
                           "' has the phases of several programs: ", shorten(join(programs, ", "), 200),
                           ". Put those of one in a folder of their own."));
  auto files = byNumber | std::views::values;
  return {files.begin(), files.end()};
}

} // namespace lowerscope
