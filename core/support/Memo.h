// Caches costly values for any number of threads, within a bound on their total cost.
#pragma once

#include "core/support/Blocking.h"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace lowerscope {

/// Computes each value once, for any number of threads, and forgets the least recently used ones
/// beyond a total cost. A computation that throws leaves nothing behind.
template <typename Key, typename Value> class Memo {
public:
  using Pointer = std::shared_ptr<const Value>;

  Memo(size_t budget, std::function<size_t(const Value &)> costOf)
      : budget(budget), costOf(std::move(costOf)) {}

  template <typename Compute> Pointer get(const Key &key, Compute compute) {
    mayBlock("wait on a cache");
    std::shared_ptr<Entry> entry;
    {
      std::scoped_lock lock(mutex);
      std::shared_ptr<Entry> &slot = entries[key];
      if (!slot)
        slot = std::make_shared<Entry>();
      slot->lastUse = ++clock;
      entry = slot;
    }
    std::scoped_lock computing(entry->computing);
    if (!entry->value) {
      entry->value = compute();
      admit(key, entry);
    }
    return entry->value;
  }

private:
  struct Entry {
    std::mutex computing;
    Pointer value;
    size_t cost = 0, lastUse = 0;
  };

  void admit(const Key &key, const std::shared_ptr<Entry> &entry) {
    std::scoped_lock lock(mutex);
    if (auto found = entries.find(key); found == entries.end() || found->second != entry)
      return;
    entry->cost = costOf(*entry->value);
    total += entry->cost;
    while (total > budget && entries.size() > 1) {
      auto oldest =
          std::ranges::min_element(entries, {}, [](const auto &item) { return item.second->lastUse; });
      total -= oldest->second->cost;
      entries.erase(oldest);
    }
  }

  size_t budget;
  std::function<size_t(const Value &)> costOf;
  std::mutex mutex;
  std::map<Key, std::shared_ptr<Entry>> entries;
  size_t total = 0, clock = 0;
};

} // namespace lowerscope
