// Reads the places in files that an MLIR location names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// Lines and columns count from 1; 0 is unknown.
struct SourcePoint {
  std::string file;
  int line = 0;
  int column = 0;
  bool operator==(const SourcePoint &) const = default;
};

/// Such as `model.py:12`, without the folders.
std::string shortPlace(const SourcePoint &point);

/// Every `"file":line:column` in a location without aliases. For a call stack, innermost first.
std::vector<SourcePoint> pointsIn(std::string_view location);

/// Also where an op without a location was inlined, and so has only its caller's.
bool isUnknownLocation(std::string_view location);

/// The locations that a fused one lists. None for any other kind.
std::vector<std::string_view> fusedParts(std::string_view location);

/// A call site's callee and caller, or the location that a name wraps. None for any other kind.
std::vector<std::string_view> wrappedParts(std::string_view location);

} // namespace lowerscope
