#include "core/source/ModelSource.h"

#include "core/compilers/Compilers.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <unistd.h>

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

/// A model may have been exported on Windows.
std::vector<std::string_view> componentsOf(std::string_view path) {
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    size_t end = std::min(path.find_first_of("/\\"), path.size());
    if (end > 0 && path.substr(0, end) != ".")
      parts.push_back(path.substr(0, end));
    path.remove_prefix(std::min(end + 1, path.size()));
  }
  return parts;
}

} // namespace

bool isFrameworkFile(std::string_view file) {

  constexpr std::array<std::string_view, 6> subpackages{"nn",       "fx",     "export",
                                                        "autograd", "python", "functional.py"};
  std::vector<std::string_view> parts = componentsOf(file);
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    // A person's own folder may have such a name too, so it must also stand where a package would.
    if (isListed(parts[i], &CompilerInfo::frameworks) &&
        (i == 0 || parts[i - 1].ends_with("-packages") || parts[i + 1].starts_with('_') ||
         std::ranges::count(subpackages, parts[i + 1]) > 0))
      return true;
    if (parts[i].starts_with("python3") && i > 0 && parts[i - 1].starts_with("lib") &&
        !parts[i + 1].ends_with("-packages"))
      return true;
  }
  return file.starts_with('<'); // Generated code, such as `<eval_with_key>.1`.
}

const SourcePoint *modelFrame(const std::vector<SourcePoint> &stack) {
  auto own = std::ranges::find_if_not(stack, isFrameworkFile, &SourcePoint::file);
  return own != stack.end() ? &*own : stack.empty() ? nullptr : stack.data();
}

bool namesSameFile(std::string_view a, std::string_view b) {
  std::vector<std::string_view> first = componentsOf(a), second = componentsOf(b);
  size_t shared = std::min(first.size(), second.size());
  return shared > 0 && std::equal(first.rbegin(), first.rbegin() + shared, second.rbegin());
}

std::optional<fs::path> findUnderRoots(std::string_view file, const SourceRoots &roots) {
  std::vector<std::string_view> parts = componentsOf(file);
  size_t first = std::ranges::find(parts | std::views::reverse, "..").base() - parts.begin();
  for (size_t skipped = first; skipped < parts.size(); ++skipped) {
    for (const fs::path &root : roots) {
      fs::path candidate = root / join(parts | std::views::drop(skipped), "/");
      // The user's own `linear.py` is not PyTorch's.
      if (std::error_code unreadable; fs::is_regular_file(candidate, unreadable) &&
                                      (!isFrameworkFile(file) || isFrameworkFile(candidate.string())))
        return candidate;
    }
  }
  return std::nullopt;
}

void forEachSourceFile(const SourceRoots &roots, std::initializer_list<std::string_view> endings,
                       const std::stop_token &stop, const std::function<void(const fs::path &)> &visit) {
  for (const fs::path &root : roots) {
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                                unreadable);
         entry != fs::end(entry); entry.increment(unreadable)) {
      throwIfStopped(stop);
      if (entry->path().filename().string().starts_with('.'))
        entry.disable_recursion_pending();
      else if (isOneOf(entry->path().extension().string(), endings) && entry->is_regular_file(unreadable) &&
               access(entry->path().c_str(), R_OK) == 0)
        visit(entry->path());
    }
  }
}

SourceRoots withFolderOf(const Recipe &recipe, SourceRoots roots) {
  const std::string &input = recipe.input;
  for (const std::string &file :
       recipe.compilations ? recipe.compilations->files : std::vector<std::string>())
    if (fs::path folder = fs::path(file).parent_path(); std::ranges::count(roots, folder) == 0)
      roots.push_back(folder);
  // A saved trace names its input itself, and must not make a root of `/`.
  if (std::error_code unreadable; fs::is_regular_file(input, unreadable))
    roots.push_back(fs::absolute(input, unreadable).parent_path());
  return roots;
}

} // namespace lowerscope
