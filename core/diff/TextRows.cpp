#include "core/diff/TextRows.h"

#include "core/ir/Scan.h"
#include "core/support/Sequence.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// By line, from 1: the status of the innermost op on it.
std::vector<LineStatus> lineStatuses(const StepDiff &diff, bool later) {
  const Snapshot &snapshot = later ? *diff.after : *diff.before;
  std::string_view text = snapshot.text();
  size_t lineCount = std::ranges::count(text, '\n') + (!text.empty() && !text.ends_with('\n'));
  std::vector<LineStatus> statuses(lineCount + 1, LineStatus::Same);
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    int change = (later ? diff.changeOfAfter : diff.changeOfBefore)[op];
    bool survives = (later ? diff.lineage->formerSelfOf(op) : diff.lineage->survivorOf(op)) != none;
    LineStatus status = change == none ? LineStatus::Same
                        : !survives    ? later ? LineStatus::Added : LineStatus::Removed
                        : diff.changes[change].status == ChangeStatus::Moved ? LineStatus::Moved
                                                                             : LineStatus::Changed;
    size_t end = std::min<size_t>(snapshot.ops[op].lastLine + 1, statuses.size());
    std::fill(statuses.begin() + snapshot.ops[op].line, statuses.begin() + end, status);
  }
  return statuses;
}

/// Pairs of lines that should share a row. They may cross.
std::vector<std::pair<int, int>> wishes(const StepDiff &diff) {
  std::vector<std::pair<int, int>> pairs;
  for (OpId from = 0; from < diff.before->ops.size(); ++from) {
    const Op &old = diff.before->ops[from];
    OpId to = diff.lineage->survivorOf(from);
    if (to == none) {
      std::vector<OpId> heirs;
      for (const Link &link : diff.lineage->targetsOf(from))
        if (link.kind == LinkKind::Derived)
          heirs.push_back(link.after);
      to = principalOp(*diff.after, heirs);
    }
    if (to == none)
      continue;
    const Op &now = diff.after->ops[to];
    pairs.emplace_back(old.line, now.line);
    if (old.lastLine > old.line && now.lastLine > now.line)
      pairs.emplace_back(old.lastLine, now.lastLine);
  }
  // Falling on the right, so that an increasing run takes one pair for each line on the left.
  std::ranges::sort(pairs, {}, [](auto pair) { return std::pair(pair.first, -pair.second); });
  return pairs;
}

struct Tokens {
  std::vector<Span> spans;
  std::vector<uint64_t> keys;

  Tokens(std::string_view line, const AliasNamesPtr &names) {
    for (size_t at = 0; at < line.size();) {
      char c = line[at];
      size_t end = at + 1;
      bool separatesSizes = c == 'x' && at > 0 && (isDigit(line[at - 1]) || line[at - 1] == '?');
      std::string_view meaning = names && (c == '#' || c == '!')
                                     ? names->meaningOf(line.substr(at, skipValueName(line, at) - at))
                                     : "";
      if (c == '%' || c == '^' || !meaning.empty())
        end = skipValueName(line, at);
      else if (isDigit(c)) // So that each size in `4x8xf32` is a token.
        end = std::min(line.find_first_not_of("0123456789.", at), line.size());
      else if (isLetter(c) && !separatesSizes)
        end = skipIdentifier(line, at);
      else if (c < 0)
        while (end < line.size() && line[end] < 0)
          ++end;
      if (!isSpace(c)) {
        spans.push_back({int(at), int(end)});
        keys.push_back(
            hashText(!meaning.empty() ? meaning : line.substr(at, c == '%' || c == '^' ? 1 : end - at)));
      }
      at = end;
    }
  }
};

} // namespace

std::vector<TextRow> alignText(const StepDiff &diff) {
  std::vector<LineStatus> left = lineStatuses(diff, false), right = lineStatuses(diff, true);
  std::vector<std::pair<int, int>> pairs = wishes(diff);
  std::vector<int> rightLines;
  rightLines.reserve(pairs.size());
  for (auto [first, second] : pairs)
    rightLines.push_back(second);

  std::vector<TextRow> rows;
  int i = 1, j = 1;
  auto emit = [&](bool takeLeft, bool takeRight) {
    rows.push_back({.before = takeLeft ? i : 0,
                    .after = takeRight ? j : 0,
                    .beforeStatus = takeLeft ? left[i] : LineStatus::Same,
                    .afterStatus = takeRight ? right[j] : LineStatus::Same});
    i += takeLeft;
    j += takeRight;
  };
  // Between two paired lines, only lines that belong to paired ops, such as block labels, share a row.
  auto fillTo = [&](int leftEnd, int rightEnd) {
    auto stays = [](LineStatus status) {
      return status == LineStatus::Same || status == LineStatus::Changed;
    };
    while (i < leftEnd || j < rightEnd) {
      if (i < leftEnd && (j == rightEnd || !stays(left[i])))
        emit(true, false);
      else
        emit(i < leftEnd && stays(right[j]), true);
    }
  };
  for (int at : longestIncreasing(rightLines)) {
    fillTo(pairs[at].first, pairs[at].second);
    emit(true, true);
  }
  fillTo(left.size(), right.size());
  return rows;
}

std::vector<Span> differingTokens(std::string_view line, std::string_view other, const AliasNamesPtr &names,
                                  const AliasNamesPtr &otherNames) {
  Tokens own(line, names), others(other, otherNames);
  std::vector<bool> shared(own.spans.size());
  for (auto [i, j] : alignSequences(own.keys, others.keys))
    shared[i] = true;
  std::vector<Span> spans;
  for (size_t i = 0; i < shared.size(); ++i) {
    if (shared[i])
      continue;
    if (i > 0 && !shared[i - 1])
      spans.back().end = own.spans[i].end;
    else
      spans.push_back(own.spans[i]);
  }
  return spans;
}

} // namespace lowerscope
