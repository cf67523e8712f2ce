// Lets a source file add an entry to a list without any other file naming it. Entries are made before `main`
// starts and never change, so any thread may read them.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace lowerscope {

/// Define one as a static variable. `Entry` has a `name`, by which the list is sorted, so that the order does
/// not depend on the linker.
template <typename Entry> class Registered {
public:
  explicit Registered(Entry entry) noexcept {
    entries().insert(std::ranges::upper_bound(entries(), entry.name, {}, &Entry::name), entry);
  }

  static const std::vector<Entry> &all() { return entries(); }

  /// Null if there is none.
  static const Entry *find(std::string_view name) {
    auto found = std::ranges::find(all(), name, &Entry::name);
    return found == all().end() ? nullptr : &*found;
  }

private:
  static std::vector<Entry> &entries() {
    static std::vector<Entry> list;
    return list;
  }
};

} // namespace lowerscope
