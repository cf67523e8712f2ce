#include "core/ir/Strides.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {

bool Strides::conflictsWith(const Strides &other, const Type &memref) const {
  auto differ = [](std::optional<int64_t> a, std::optional<int64_t> b) { return a && b && a != b; };
  bool conflicts = differ(offset, other.offset);
  for (int dim = 0; dim < memref.rank(); ++dim)
    conflicts |= memref.dims[dim].size != 1 && differ(strides[dim], other.strides[dim]);
  return conflicts;
}

std::string Strides::text() const {
  return concat("strided<", listText(strides),
                offset == 0 ? "" : concat(", offset: ", offset ? concat(*offset) : "?"), '>');
}

std::optional<Strides> stridesOf(const Type &memref) {
  if (memref.container != Container::MemRef || !memref.ranked)
    return std::nullopt;
  Strides layout;
  std::string_view text = memref.layout;
  if (text.empty()) {
    layout.strides.resize(memref.rank());
    std::optional<int64_t> stride = 1;
    for (int dim = memref.rank() - 1; dim >= 0; --dim) {
      layout.strides[dim] = stride;
      stride = times(stride, memref.dims[dim].known());
    }
    return layout;
  }
  if (!consume(text, "strided"))
    return std::nullopt;
  for (std::string_view part : splitTopLevel(unwrap(text, '<'))) {
    if (consume(part, "offset:"))
      layout.offset = parseInteger(trim(part));
    else
      for (std::string_view stride : splitTopLevel(unwrap(part, '[')))
        layout.strides.push_back(parseInteger(stride));
  }
  return layout.strides.size() == memref.rank() ? std::optional(layout) : std::nullopt;
}

std::optional<int64_t> times(std::optional<int64_t> a, std::optional<int64_t> b) {
  int64_t product = 0;
  return a && b && !__builtin_mul_overflow(*a, *b, &product) ? std::optional(product) : std::nullopt;
}

std::optional<int64_t> plus(std::optional<int64_t> a, std::optional<int64_t> b) {
  int64_t sum = 0;
  return a && b && !__builtin_add_overflow(*a, *b, &sum) ? std::optional(sum) : std::nullopt;
}

} // namespace lowerscope
