// Words what a search did not exercise, so that a verdict of `ok` says what it rests on.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/execute/ProgramRun.h"

namespace lowerscope {

/// Such as "the false side of scf.if on line 4", for the step's own conditions.
std::vector<std::string> describeUntaken(const Analysis &analysis, int step,
                                         const std::vector<Branch> &branches);

/// The parts of a program that no call of the entry function shows.
std::vector<std::string> describeUnchecked(const Snapshot &program, std::string_view entry);

} // namespace lowerscope
