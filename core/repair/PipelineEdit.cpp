#include "core/repair/PipelineEdit.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

bool mayRepair(std::string_view pass) {
  return std::ranges::none_of(
      std::initializer_list<std::string_view>{
          "test", "print", "dump", "view-op", "strip", "snapshot", "privatize", "erase", "drop-", "verif",
          "validate", "check", "transform-", "reduc-tree", "debug", "trace", "bubble-up", "composite"},
      [&](std::string_view word) { return contains(concat('-', pass), concat('-', word)); });
}

std::vector<std::string_view> wordsOf(std::string_view name) {
  std::vector<std::string_view> words;
  for (size_t at = 0, end = 0; at < name.size(); at = end + 1) {
    end = std::min(name.find_first_of("-._", at), name.size());
    if (std::string_view word = name.substr(at, end - at);
        !isOneOf(word, {"to", "convert", "lower", "ops", "op"}))
      words.push_back(word);
  }
  return words;
}

/// Whether the pass leads to a kind of machine or output that the pipeline does not speak of.
bool changesTarget(std::string_view pass, const std::vector<PlannedPass> &passes) {
  return std::ranges::any_of(wordsOf(pass), [&](std::string_view word) {
    return isListed(word, &CompilerInfo::targets) &&
           std::ranges::none_of(passes,
                                [&](const PlannedPass &planned) { return contains(planned.name, word); });
  });
}

/// How likely a pass is to help. It has not run, so there is nothing to measure. This only orders the
/// attempts.
int relevance(std::string_view pass, const PipelineFailure &failure) {
  const OpInfo &op = opInfo(failure.op);
  auto isAmong = [&](const std::vector<std::string> &passes) { return std::ranges::count(passes, pass) > 0; };
  std::vector<std::string_view> words = wordsOf(pass);
  auto shared = [&](std::string_view name) {
    return int(std::ranges::count_if(wordsOf(name), [&](std::string_view word) {
      return std::ranges::count(words, word) > 0 || std::ranges::count(words, concat(word, 's')) > 0;
    }));
  };
  int score = 4 * shared(failure.op) + 7 * (pass == "canonicalize") +
              (isAmong(op.converters)                   ? 12
               : isAmong(op.dialect->converters)        ? 8
               : isAmong(op.dialect->partialConverters) ? 6
                                                        : 0) +
              12 * (failure.isElementwise && contains(pass, "elementwise-to")) +
              3 * contains(pass, "decompos") + contains(pass, "-to-");
  // Of two conversions of a dialect, the one that goes where the pipeline goes.
  for (const PlannedPass &planned : failure.passes)
    if (size_t to = pass.rfind("-to-"); to != npos && contains(planned.name, pass.substr(to)))
      return score + 2 + shared(planned.name);
  return score + (failure.guilty < failure.passes.size() ? shared(failure.passes[failure.guilty].name) : 0);
}

} // namespace

std::vector<PlannedPass> PipelineEdit::applyTo(std::vector<PlannedPass> passes) const {
  passes.insert(passes.begin() + position, pass);
  if (taken != none)
    passes.erase(passes.begin() + taken + (taken >= position));
  return passes;
}

std::string PipelineEdit::describe(const std::vector<PlannedPass> &passes) const {
  bool goesLater = position == passes.size() || (taken != none && taken < position);
  return concat(taken == none ? "Insert " : "Move ", pass.name, goesLater ? " after " : " before ",
                passes[goesLater ? position - 1 : position].name);
}

std::vector<PipelineEdit> proposeEdits(const PipelineFailure &failure,
                                       const std::set<std::string, std::less<>> &available) {
  const std::vector<PlannedPass> &passes = failure.passes;
  if (passes.empty())
    return {};
  int near = std::min(failure.guilty + failure.guiltyMadeOp, failure.failing);
  std::vector<int> positions{near};
  // A conversion that ended well may have a companion that belongs after it.
  for (int other : {std::min(near + 1, failure.failing), failure.failing})
    if (std::ranges::count(positions, other) == 0)
      positions.push_back(other);

  // Anywhere earlier, only passes that have to do with the op are worth a try.
  constexpr int leastFarRelevance = 8;
  int nearPositions = positions.size();
  for (int other = failure.failing; other >= 0; --other)
    if (std::ranges::count(positions, other) == 0)
      positions.push_back(other);

  std::vector<std::pair<int, PipelineEdit>> ranked;
  for (int rank = 0; rank < positions.size(); ++rank) {
    int position = positions[rank];
    auto add = [&](int bonus, PipelineEdit edit) {
      if (int score = relevance(edit.pass.name, failure); rank < nearPositions || score >= leastFarRelevance)
        ranked.emplace_back(score + bonus - 2 * std::min(rank, nearPositions), std::move(edit));
    };
    std::set<std::string> own;
    for (int i = 0; i < passes.size(); ++i) {
      if (i == failure.failing || !mayRepair(passes[i].name) || !own.insert(passes[i].name).second)
        continue;
      // A clean-up belongs in both places, and a conversion in one.
      bool cleansUp = isOneOf(passes[i].name, {"canonicalize", "cse"});
      add(5, {passes[i], position});
      if (i != position && i + 1 != position)
        add(cleansUp ? 0 : 6, {passes[i], position, i});
    }
    const Anchor &anchor = passes[std::min<int>(position, int(passes.size()) - 1)].anchor;
    for (const std::string &name : available)
      if (!own.contains(name) && mayRepair(name) && !changesTarget(name, passes))
        add(0, {{.name = name, .options = {}, .anchor = anchor}, position});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto &entry) { return entry.first; });
  auto edits = ranked | std::views::values;
  return {edits.begin(), edits.end()};
}

} // namespace lowerscope
