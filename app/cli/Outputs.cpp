#include "app/cli/Outputs.h"

#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"
#include "passes/export/OutputGuard.h"

#include <iostream>

namespace lowerscope {

void Outputs::prepare(const Invocation &call, const std::vector<std::string> &reads) const {
  if (call.json && (output == "-" || save == "-"))
    throw UserError("--json and '-' would both write to standard output. Name a file.");
  if (isStandardOutput(output) && isStandardOutput(save))
    throw UserError("-o and --save would both write to standard output. Name a file for one.");
  for (const std::string &file : {output, save}) {
    if (file.empty())
      continue;
    requireWritable(file);
    requireNoneOf(file, call.source.sources, "the input, which Lowerscope never changes");
    requireNoneOf(file, {"/dev/stdin"}, "the standard input, which Lowerscope never changes");
    requireNoneOf(file, reads, "a file that the command uses");
    if (!file.starts_with("/dev/"))
      requireNoneOf(file, {"/dev/stdout", "/dev/stderr"}, "where the command's messages go");
  }
  if (!output.empty())
    requireNoneOf(output, {save}, "the file of --save too");
  if ((isStandardOutput(output) || isStandardOutput(save)) && !call.json)
    std::cout.rdbuf(std::cerr.rdbuf());
}

void Outputs::check(const Trace &trace) const {
  for (const std::string &file : {output, save})
    if (!file.empty())
      requireFreeToWrite(trace, file);
}

std::string Outputs::outputName() const {
  return isStandardOutput(output) ? "input.mlir" : std::filesystem::path(output).filename();
}

void Outputs::saveIfAsked(const Analysis &analysis, const std::stop_token &stop,
                          const Execution *results) const {
  if (!save.empty() && saveTrace(analysis, save, stop, results).holdsWeights)
    std::cerr << "lowerscope: the trace '" << save
              << "' holds weights, beside its command and its paths. An export leaves them out.\n";
}

} // namespace lowerscope
