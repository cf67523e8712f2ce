#include "app/commands/Outputs.h"

#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"
#include "passes/export/OutputGuard.h"

#include <iostream>

namespace lowerscope {

void checkOutputs(const Options &options) {
  std::vector<std::string> read = options.execution.inputs;
  read.insert(read.end(), options.execution.expected.begin(), options.execution.expected.end());
  read.insert(read.end(), {options.test, findProgram(options.test)});
  if (options.json && (options.output == "-" || options.save == "-"))
    throw UserError("--json and '-' would both write to standard output. Name a file.");
  if (isStandardOutput(options.output) && isStandardOutput(options.save))
    throw UserError("-o and --save would both write to standard output. Name a file for one.");
  for (const std::string &output : {options.output, options.save}) {
    if (output.empty())
      continue;
    requireWritable(output);
    requireNoneOf(output, options.sources, "the input, which Lowerscope never changes");
    requireNoneOf(output, {"/dev/stdin"}, "the standard input, which Lowerscope never changes");
    requireNoneOf(output, read, "a file that the command uses");
    if (!output.starts_with("/dev/"))
      requireNoneOf(output, {"/dev/stdout", "/dev/stderr"}, "where the command's messages go");
  }
  if (!options.output.empty())
    requireNoneOf(options.output, {options.save}, "the file of --save too");
}

void checkOutputs(const Options &options, const Trace &trace) {
  for (const std::string &output : {options.output, options.save})
    if (!output.empty())
      requireFreeToWrite(trace, output);
}

bool writesToStandardOutput(const Options &options) {
  return isStandardOutput(options.output) || isStandardOutput(options.save);
}

std::string outputName(const Options &options) {
  return isStandardOutput(options.output) ? "input.mlir" : std::filesystem::path(options.output).filename();
}

void saveAsAsked(const Options &options, const Analysis &analysis, const std::stop_token &stop,
                 const Execution *results) {
  if (saveTrace(analysis, options.save, stop, results).holdsWeights)
    std::cerr << "lowerscope: the trace '" << options.save << "' holds weights. An export leaves them out.\n";
}

} // namespace lowerscope
