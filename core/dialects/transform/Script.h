// Has a transform script print the IR and its handles after each of its ops, and reads what it printed. The
// interpreter is one action to the tool, so nothing else shows what happens within it.
#pragma once

#include "core/edit/MutableModule.h"
#include "core/trace/Trace.h"

namespace lowerscope::transform {

bool runsScript(const Step &step);
/// The files that the step loads scripts from, for a later one to run.
std::vector<std::string> librariesOf(const Step &step);
/// The options that load these files instead.
std::string optionsForLibraries(const std::vector<std::string> &files);

/// An op of a script that prints.
struct TracedOp {
  std::string name;
  int file = 0;
  OpId source = none; ///< As `MutableOp::source`.
};

/// Adds prints around each op that the step's entry point runs in turn. A loop, or a choice among
/// alternatives, is one op. The first file is the payload's, and the others are libraries.
std::vector<TracedOp> addPrints(std::vector<MutableModule> &files, const Step &step);

/// One execution of such an op.
struct Execution {
  int op = 0; ///< Among those that `addPrints` gave.
  /// By operand and by result, for those that are handles to ops: a printed line for each payload op.
  std::map<int, std::vector<std::string>> operands, results;
  std::optional<std::string> after; ///< The payload, without the added prints. Nothing if the op did not end.
};

std::vector<Execution> readPrints(std::string_view output);

} // namespace lowerscope::transform
