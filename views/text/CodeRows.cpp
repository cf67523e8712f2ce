#include "views/text/CodeRows.h"

#include "core/ir/Scan.h"

#include <algorithm>

namespace lowerscope {

std::vector<CodeEntry> arrangeRows(const std::vector<TextRow> &rows, bool inOneColumn,
                                   const std::vector<bool> *isUnfolded) {
  constexpr int context = 3, shortestFold = 8;
  int count = rows.size();
  auto isSame = [&](int row) {
    return rows[row].beforeStatus == LineStatus::Same && rows[row].afterStatus == LineStatus::Same;
  };
  bool folds = isUnfolded && !std::ranges::all_of(std::views::iota(0, count), isSame);
  std::vector<bool> stays = folds ? *isUnfolded : std::vector(count, true);
  for (int row = 0; folds && row < count; ++row)
    if (!isSame(row))
      std::fill(stays.begin() + std::max(0, row - context),
                stays.begin() + std::min(count, row + context + 1), true);

  std::vector<CodeEntry> entries;
  entries.reserve(count);
  for (int row = 0; row < count; ++row) {
    if (int hidden = std::find(stays.begin() + row, stays.end(), true) - stays.begin() - row;
        hidden >= shortestFold) {
      entries.push_back({CodeEntry::Fold, row, hidden});
      row += hidden - 1;
    } else if (!inOneColumn || (isSame(row) && rows[row].after != 0)) {
      entries.push_back({CodeEntry::Both, row});
    } else {
      if (rows[row].before != 0)
        entries.push_back({CodeEntry::Before, row});
      if (rows[row].after != 0)
        entries.push_back({CodeEntry::After, row});
    }
  }
  return entries;
}

int WrappedLine::pieceOf(int column) const {
  return int(std::ranges::upper_bound(starts, column) - starts.begin()) - 1;
}

int WrappedLine::placeOf(int column) const {
  int piece = pieceOf(column);
  return column - starts[piece] + (piece > 0 ? indent : 0);
}

WrappedLine wrapLine(const QString &line, int columns) {
  int text = std::ranges::find_if(line, [](QChar c) { return c != ' '; }) - line.begin();
  WrappedLine wrapped{.indent = std::min(text + 2, columns / 4)};
  for (int start = 0, room = columns; line.size() - start > room; room = columns - wrapped.indent) {
    int best = start + room, depth = 0, least = INT_MAX;
    for (int at = start + 1; at <= start + room; ++at) {
      bool isArrow = at > 1 && line[at - 1] == '>' && line[at - 2] == '-';
      depth += QStringView(u"<([{").contains(line[at - 1]) -
               (!isArrow && QStringView(u">)]}").contains(line[at - 1]));
      if (line[at - 1] == ' ' && at > text && 5 * (at - start) > 2 * room && depth <= least)
        std::tie(best, least) = std::pair(at, depth);
    }
    wrapped.starts.push_back(start = best);
  }
  return wrapped;
}

QString shortenBrackets(const QString &line, const QString &other) {
  constexpr int longestKept = 24;
  // Latin-1 has one byte for each character.
  std::string bytes = line.toLatin1().toStdString();
  QString shown;
  qsizetype copied = 0;
  for (qsizetype at = 0; at < line.size(); ++at) {
    if (bytes[at] != '<' && bytes[at] != '{')
      continue;
    qsizetype end = std::min<size_t>(skipBrackets(bytes, at), bytes.size());
    if (end - at <= longestKept + 2 || bytes[end - 1] != (bytes[at] == '<' ? '>' : '}') ||
        (!other.isEmpty() && !other.contains(line.sliced(at, end - at))))
      continue;
    shown += line.sliced(copied, at + 1 - copied) + "…";
    at = copied = end - 1;
  }
  return shown + line.sliced(copied);
}

} // namespace lowerscope
