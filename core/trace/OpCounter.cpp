#include "core/trace/OpCounter.h"

#include "core/ir/Reader.h"
#include "core/support/Text.h"
#include <utility>

namespace lowerscope {

OpCounts OpCounter::count(const IrTextPtr &module) {
  std::string_view rest = module->text, heading = takeLine(rest);
  // Each piece ends with a function or a nested module.
  constexpr std::string_view pieceEnd = "\n  }\n";
  size_t end = rest.find(pieceEnd);
  if (!heading.starts_with("module ") || !heading.ends_with('{') || !rest.ends_with("\n}\n") || end == npos ||
      end + pieceEnd.size() + 2 == rest.size())
    return countOps(*readUntyped(module));
  rest.remove_suffix(2);
  std::unordered_map<uint64_t, OpCounts> earlier = std::exchange(known, {});
  OpCounts all;
  for (; !rest.empty(); end = rest.find(pieceEnd)) {
    std::string_view piece = rest.substr(0, end == npos ? npos : end + pieceEnd.size());
    rest.remove_prefix(piece.size());
    uint64_t key = hashText(piece);
    auto found = earlier.find(key);
    const OpCounts &counts = known[key] =
        found != earlier.end() ? found->second
                               : countOps(*readUntyped(verbatim(concat("module {\n", piece, "}\n"))));
    all.total += counts.total;
    for (const auto &[dialect, count] : counts.byDialect)
      all.byDialect[dialect] += count;
  }
  return all;
}

} // namespace lowerscope
