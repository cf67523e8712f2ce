// Reads and evaluates affine maps. It gives no answer where a value would overflow.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

struct AffineMap {
  std::vector<std::string> dims;
  std::vector<std::string> symbols;
  std::vector<std::string> results;

  /// The dimension that a result is, when it is nothing more than that.
  std::optional<int> plainDim(int result) const;

  bool mentions(int result, int dim) const;

  /// A result's value at one point. Nothing where it needs a symbol, divides by zero or overflows.
  std::optional<int64_t> evaluate(int result, std::span<const int64_t> point) const;

  std::string text() const;
};

/// Reads `affine_map<(d0, d1)[s0] -> (d0 + s0)>`.
std::optional<AffineMap> parseAffineMap(std::string_view text);

} // namespace lowerscope
