#pragma once

#include "app/Options.h"
#include "core/analysis/Analysis.h"

/// The files of `-o` and `--save`.
namespace lowerscope {

/// Throws UserError for one that cannot be written, or that the command line names for something else too.
/// Call it first: minutes of work must not end at a typing mistake.
void checkOutputs(const Options &options);
/// The same for the files that only the recording knows of.
void checkOutputs(const Options &options, const Trace &trace);

/// Then all that is said about it goes to stderr.
bool writesToStandardOutput(const Options &options);
/// What the file of `-o` calls itself.
std::string outputName(const Options &options);

/// Does `--save`, and says on stderr if the trace holds weights.
void saveAsAsked(const Options &options, const Analysis &analysis, const std::stop_token &stop,
                 const Execution *results = nullptr);

} // namespace lowerscope
