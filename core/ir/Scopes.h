// Resolves the names of values while regions are read.
#pragma once

#include "core/ir/Snapshot.h"

#include <deque>
#include <memory_resource>

namespace lowerscope {

/// The names in scope. A name stands for the run of values that `%name#i` picks from.
class Scopes {
public:
  size_t mark() const { return shadowed.size(); }
  void define(std::string_view name, Span values);
  void unwindTo(size_t mark);
  ValueId find(std::string_view reference) const;

private:
  std::deque<Span> numbered;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, Span> names{&memory};
  std::vector<std::pair<Span *, Span>> shadowed;
};

} // namespace lowerscope
