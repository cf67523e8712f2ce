// Undoes the print flags that are meant for people, so that such a dump reads like any other.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lowerscope {

/// A dump as it would be without `--mlir-print-value-users` and `--mlir-pretty-debuginfo`. Neither is meant
/// to be parsed. Of a pretty location, the first place in a file is kept. Nothing for a dump that has
/// neither.
std::optional<std::string> withoutPrintFlags(std::string_view dump);

} // namespace lowerscope
