#include "passes/driver/Refusal.h"

#include "core/source/CommandLine.h"
#include "core/support/Text.h"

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
  if (contains(pass, "torch") && !tool.dialects.contains("torch"))
    return "It looks like a pass of torch-mlir: choose torch-mlir-opt as the tool.";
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

/// The text between the last pair of quotes before `marker`.
std::string_view quotedBefore(std::string_view text, std::string_view marker) {
  size_t close = text.find(marker);
  size_t open = close == npos || close == 0 ? npos : text.rfind('\'', close - 1);
  return open == npos ? std::string_view() : text.substr(open + 1, close - open - 1);
}

} // namespace

std::string explainRefusal(const Tool &tool, std::string_view output, const std::stop_token &stop) {
  if (std::string_view pass = quotedBefore(output, "' does not refer to a registered pass"); !pass.empty())
    return concat(tool.name, " has no pass '", pass, "'. ", adviseOnUnknownPass(tool, pass, stop));

  if (std::string_view rest =
          output.substr(std::min(output.find("Unknown command line argument '"), output.size()));
      !rest.empty()) {
    rest.remove_prefix(rest.find('\'') + 1);
    std::string_view name = flagName(rest.substr(0, rest.find('\'')));
    return concat(tool.name, " has no pass or flag '", name, "'. ", adviseOnUnknownPass(tool, name, stop));
  }

  std::string_view rest = trim(output), said = takeLine(rest);
  if (size_t at = said.rfind("error: "); at != npos)
    said.remove_prefix(at + 7);
  std::string_view advice = "Check the pipeline and flags against its --help.";
  if (contains(output, "schedule") || contains(output, "intended to run on"))
    advice = "The pass must be nested under the op that it runs on, such as func.func(the-pass).";
  std::string_view culprit;
  if (size_t at = output.find("failed to add "); at != npos)
    culprit = output.substr(at, output.find('\n', at) - at);
  return concat(tool.name,
                " did not run the pipeline: ", said.empty() ? "it gave no reason" : shorten(said, 400),
                culprit.empty() ? "" : concat(" (", culprit, ')'),
                said.ends_with('!') || said.ends_with('.') ? " " : ". ", advice);
}

} // namespace lowerscope
