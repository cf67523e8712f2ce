#include "passes/driver/Refusal.h"

#include "core/compilers/Compilers.h"
#include "core/dialects/func/Names.h"
#include "core/source/CommandLine.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <algorithm>
#include <numeric>

#include <utility>

namespace lowerscope {
namespace {

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j)
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (c != b[j])}));
  }
  return row.back();
}

std::string adviseOnUnknownPass(const Tool &tool, std::string_view pass, const std::stop_token &stop) {
  if (!findProgram(std::string(embeddedTool)).empty() &&
      probeTool(std::string(embeddedTool), stop)->passes.contains(pass))
    return concat(embeddedTool, " has it: choose that tool for this pass.");
  for (const CompilerInfo &compiler : compilers())
    for (const std::string &dialect : compiler.tools.empty() ? std::vector<std::string>() : compiler.dialects)
      if (std::ranges::count(splitAtAny(pass, "-"), dialect) > 0 && !tool.dialects.contains(dialect))
        return concat("It looks like a pass of ", compiler.name, ": choose ", compiler.tools[0],
                      " as the tool.");
  std::string_view nearest;
  size_t least = 2 + pass.size() / 6;
  for (const auto &[name, doc] : tool.docs) {
    if (size_t distance = editDistance(pass, name); distance <= least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? concat("'", tool.name, " --help' lists its passes.")
                         : concat("Did you mean '", nearest, "'?");
}

} // namespace

std::string explainRefusal(const Tool &tool, std::string_view output, const std::stop_token &stop,
                           std::string_view repair) {
  if (std::string_view pass = wording::unknownPassIn(output); !pass.empty())
    return concat(tool.name, " has no pass '", pass, "'. ", adviseOnUnknownPass(tool, pass, stop));

  if (std::string_view flag = wording::unknownFlagIn(output); !flag.empty()) {
    std::string_view name = flagName(flag);
    return concat(tool.name, " has no pass or flag '", name, "'. ", adviseOnUnknownPass(tool, name, stop));
  }

  std::string_view rest = trim(output), said = wording::afterErrorMark(takeLine(rest));
  // A tool on a full disk may be unable to say so, and what it wrote has been removed since.
  if (constexpr size_t margin = 1 << 20; said.empty() || wording::reportsFullDisk(output))
    TempFolder().requireSpace(margin);
  std::string advice = !repair.empty() ? std::string(repair)
                       : wording::speaksOfNesting(output)
                           ? concat("The pass must be nested under the op that it runs on, such as ",
                                    func::functionOp, "(the-pass).")
                           : "Check the pipeline and flags against its --help.";
  std::string_view culprit = wording::failedAdditionIn(output);
  return concat(tool.name,
                " did not run the pipeline: ", said.empty() ? "it gave no reason" : shorten(said, 400),
                culprit.empty() ? "" : concat(" (", culprit, ')'),
                said.ends_with('!') || said.ends_with('.') ? " " : ". ", advice);
}

} // namespace lowerscope
