// Resolves the ways in which a person names ops. Each function gives at least one op, or throws UserError.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// The innermost op on a line of the step's text.
OpId selectByLine(const Analysis &analysis, int step, int line);
/// An id; a name, for all ops that have it; or `name#2` for the second of these.
std::vector<OpId> selectByIdOrName(const Analysis &analysis, int step, std::string_view selector);
/// Ops of step 0, by `12` or `input.mlir:12` for a line of the input, or `model.py:12` for a frame.
std::vector<OpId> selectBySourceLine(const Analysis &analysis, std::string_view place);

/// The ops whose own location has a place such as `model.py:12`. There may be none.
std::vector<OpId> opsLocatedAt(const Snapshot &snapshot, std::string_view place);

/// The first step that has such ops, for a log that lacks its input.
int firstStepLocatedAt(const Analysis &analysis, std::string_view place);

/// The ops of the input that have a frame in the file, by that frame's line. Constants and lists come last.
std::map<int, std::vector<InputOp>> opsByLineOf(const Analysis &analysis, std::string_view file);

} // namespace lowerscope
