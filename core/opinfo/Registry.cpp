#include "core/opinfo/Registry.h"

#include "core/opinfo/DialectFile.h"
#include "core/opinfo/GuessFromName.h"
#include "core/support/BundledFile.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <atomic>
#include <deque>

namespace lowerscope {
namespace {

using FilePtr = std::shared_ptr<const DialectFile>;

std::filesystem::path upstreamFileOf(std::string_view dialect) {
  return bundledFile(concat("upstream/", dialect, ".json"));
}

/// What the build took from TableGen. It has a file for each dialect, so that a run reads only those it
/// meets.
FilePtr readUpstream(std::string_view dialect) {
  std::filesystem::path path = upstreamFileOf(dialect);
  return isUpstreamDialect(dialect) ? std::make_shared<const DialectFile>(DataFile{path, readFile(path)})
                                    : nullptr;
}

/// Only the ops are resolved on demand. All else is fixed once it is made.
class Registry {
public:
  explicit Registry(std::vector<FilePtr> all) : files(std::move(all)) {
    std::ranges::stable_sort(files, {}, [](const FilePtr &file) { return file->source.origin; });
    for (const FilePtr &file : files) {
      file->applyTo(dialects[file->dialect()]);
      file->applyTo(types);
    }
  }

  const DialectInfo &dialect(std::string_view name) const {
    auto found = dialects.find(name);
    return found == dialects.end() ? undescribed : found->second;
  }

  const OpInfo &op(std::string_view name) {
    std::scoped_lock lock(mutex);
    auto found = ops.find(name);
    return (found != ops.end() ? found : ops.emplace(name, resolve(name)).first)->second;
  }

  std::vector<FilePtr> files;
  std::map<std::string, DialectInfo, std::less<>> dialects;
  TypeInfos types;

private:
  OpInfo resolve(std::string_view name) {
    std::string_view owner = name.substr(0, name.find('.')), mnemonic = name.substr(name.find('.') + 1);
    auto [fromTableGen, isNew] = upstream.try_emplace(std::string(owner));
    if (isNew)
      fromTableGen->second = readUpstream(owner);
    OpInfo info;
    bool isDescribed = fromTableGen->second && fromTableGen->second->applyTo(info, mnemonic);
    if (isDescribed && !info.is(Trait::Pure) && !info.is(Trait::DestinationStyle) && info.reads.empty() &&
        info.writes.empty())
      guessEffects(info, mnemonic);
    for (const FilePtr &file : files)
      isDescribed |= file->dialect() == owner && file->applyTo(info, mnemonic);
    if (!isDescribed)
      info = guessFromName(mnemonic);
    if (info.computes.empty())
      info.computes = guessLayerKind(mnemonic);
    info.name = name;
    info.dialect = &dialect(owner);
    return info;
  }

  DialectInfo undescribed;
  std::mutex mutex;
  std::map<std::string, OpInfo, std::less<>> ops;
  std::map<std::string, FilePtr> upstream;
};

/// Snapshots point into the registry that they were read with, so none is ever freed.
struct Registries {
  Registries() {
    std::vector<FilePtr> bundled;
    for (DataFile &file : readDataFiles(bundledFile("dialects"), DataOrigin::Bundled))
      bundled.push_back(std::make_shared<const DialectFile>(std::move(file)));
    if (bundled.empty())
      throw UserError(concat("The dialect files are missing from '", bundledFile("dialects").string(),
                             "'. Build or install Lowerscope again."));
    current = &all.emplace_back(std::move(bundled));
  }

  std::mutex changing;
  std::deque<Registry> all;
  std::atomic<Registry *> current;
};

Registries &registries() {
  static auto &made = *new Registries;
  return made;
}

Registry &current() {
  return *registries().current;
}

} // namespace

bool DialectInfo::occursIn(std::string_view ir) const {
  if (marks.empty())
    return containsAny(ir, {concat(' ', name, '.'), concat('"', name, '.'), concat('!', name, '.')});
  return std::ranges::any_of(marks, [&](const std::string &mark) { return contains(ir, mark); });
}

bool isDialectName(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return isLetter(c) || isDigit(c) || c == '$'; });
}

bool isUpstreamDialect(std::string_view name) {
  std::error_code missing;
  return isDialectName(name) && std::filesystem::is_regular_file(upstreamFileOf(name), missing);
}

const OpInfo &opInfo(std::string_view name) {
  return current().op(name);
}

const DialectInfo &dialectInfo(std::string_view name) {
  return current().dialect(name);
}

const TypeInfo *typeInfo(std::string_view type) {
  const TypeInfos &types = current().types;
  auto found = types.find(type.substr(0, type.find('<')));
  return found == types.end() ? nullptr : &found->second;
}

std::vector<const DialectInfo *> describedDialects() {
  std::vector<const DialectInfo *> all;
  for (const auto &entry : current().dialects)
    all.push_back(&entry.second);
  return all;
}

void useDialectFiles(DataOrigin origin, std::vector<DataFile> files) {
  std::scoped_lock lock(registries().changing);
  std::vector<FilePtr> next;
  std::vector<DataFile> replaced;
  for (const FilePtr &file : current().files)
    file->source.origin == origin ? replaced.push_back(file->source) : next.push_back(file);
  if (replaced == files)
    return;
  for (DataFile &file : files)
    next.push_back(std::make_shared<const DialectFile>(std::move(file)));
  registries().current = &registries().all.emplace_back(std::move(next));
}

std::vector<DataFile> userDialectFiles(std::string_view dialect) {
  std::vector<DataFile> found;
  for (const FilePtr &file : current().files)
    if (file->source.origin != DataOrigin::Bundled && file->dialect() == dialect)
      found.push_back(file->source);
  return found;
}

bool isDescribedByUsersOwn(std::string_view dialect) {
  return std::ranges::all_of(userDialectFiles(dialect), isUsersOwn, &DataFile::origin);
}

} // namespace lowerscope
