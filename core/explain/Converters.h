#pragma once

#include "core/trace/Trace.h"

#include <string_view>
#include <vector>

namespace lowerscope {

/// Which passes set out to remove which dialect, by the names that passes have everywhere.

/// Such as `convert-torch-to-linalg` or `lower-affine`. A pass that takes a few ops out of a dialect that is
/// meant to stay, such as `convert-vector-to-scf`, does not count.
bool convertsDialect(std::string_view pass, std::string_view dialect);
/// Whether such a pass is meant for all of its dialect, as opposed to `tosa-to-arith` or `scf-to-openmp`.
bool convertsWholeDialect(std::string_view pass);
/// A dialect that leaves MLIR from there, such as `llvm`.
bool isFinalDialect(std::string_view dialect);

/// The steps up to and with `last` that convert the dialect, in order.
std::vector<int> convertersOf(const Trace &trace, std::string_view dialect, int last);
/// Whether one of those is meant for all of it.
bool isMeantToGo(const Trace &trace, std::string_view dialect, int last);
/// Of these steps, the one that is meant for most of the dialect. There is at least one.
int mainConverter(const Trace &trace, std::string_view dialect, const std::vector<int> &converters);
/// How many fewer ops of the dialect there are after the step.
int countRemoved(const Trace &trace, int step, std::string_view dialect);

} // namespace lowerscope
