// The part of the code view that says what is in sight. Its scroll bar counts entries, since only those in
// sight are ever wrapped.
#include "views/text/CodeView.h"

#include <QScrollBar>
#include <QWheelEvent>

namespace lowerscope {

int CodeView::heightOf(int entry) const {
  size_t height = 1;
  for (Side pane : {Left, Right})
    if (std::optional<Side> side = sideIn(entries[entry], pane);
        side && look.wraps && (hasTwoPanes || pane == Right))
      height = std::max(height, shownAt(entries[entry].row, *side).pieces.starts.size());
  return int(height);
}

CodeView::Position CodeView::moved(Position from, int pieces) const {
  from.piece += pieces;
  while (from.piece < 0 && from.entry > 0)
    from.piece += heightOf(--from.entry);
  while (from.entry + 1 < entries.size() && from.piece >= heightOf(from.entry))
    from.piece -= heightOf(from.entry++);
  return {from.entry, std::clamp(from.piece, 0, heightOf(from.entry) - 1)};
}

std::vector<CodeView::Position> CodeView::positionsInSight() const {
  std::vector<Position> all;
  for (int entry = top.entry; entry < entries.size() && all.size() <= visibleRows(); ++entry)
    for (int piece = entry == top.entry ? top.piece : 0, end = heightOf(entry);
         piece < end && all.size() <= visibleRows(); ++piece)
      all.push_back({entry, piece});
  return all;
}

void CodeView::scrollTo(Position fresh) {
  int last = int(entries.size()) - 1;
  Position lowest = last < 0 ? Position() : moved({last, heightOf(last) - 1}, 1 - visibleRows());
  top = last < 0 ? Position() : std::min(moved({std::min(fresh.entry, last), fresh.piece}, 0), lowest);
  Position wanted = top;
  verticalScrollBar()->setRange(0, lowest.entry + (lowest.piece > 0));
  verticalScrollBar()->setPageStep(look.wraps ? std::max(1, visibleRows() / 2) : visibleRows());
  verticalScrollBar()->setValue(wanted == lowest ? verticalScrollBar()->maximum() : wanted.entry);
  horizontalScrollBar()->setRange(0, look.wraps ? 0 : std::max(0, widestLine + 2 - visibleColumns()));
  horizontalScrollBar()->setPageStep(visibleColumns());
  top = wanted;
  viewport()->update();
}

void CodeView::scrollContentsBy(int, int dy) {
  if (int last = int(entries.size()) - 1; dy != 0 && last >= 0)
    top = std::min(Position{verticalScrollBar()->value(), 0},
                   moved({last, heightOf(last) - 1}, 1 - visibleRows()));
  viewport()->update();
}

void CodeView::wheelEvent(QWheelEvent *event) {
  constexpr int anglePerRow = 40;
  QPoint angle = event->angleDelta();
  if (!look.wraps || entries.empty() || std::abs(angle.y()) < anglePerRow)
    return QAbstractScrollArea::wheelEvent(event);
  revealed.reset();
  scrollTo(moved(top, -angle.y() / anglePerRow));
}

void CodeView::reveal(Lines range, std::optional<int> offset) {
  int row = rowOf(range.side, range.first);
  if (row == rows.size())
    return;
  int lastRow = std::min<int>(rowOf(range.side, range.last), rows.size() - 1);
  unfold({row, lastRow}, 3);
  // In one column, the line that it replaces is part of the change.
  Position first{entryOf(row, Left)}, own{entryOf(row, range.side)}, last{entryOf(lastRow, range.side)};
  last.piece = heightOf(last.entry) - 1;
  // Of a long op, the start is what matters.
  last = std::min(last, moved(own, visibleRows() - 1));
  first = std::min(own, std::max(first, moved(last, 1 - visibleRows())));
  int spare = 0;
  while (spare < visibleRows() && moved(first, visibleRows() - 2 - spare) >= last)
    ++spare;
  if (offset)
    scrollTo(std::max(std::min(first, moved(own, -*offset)), moved(first, -spare)));
  else if (first < top || last > moved(top, visibleRows() - 1))
    scrollTo(moved(first, -spare / 2));

  if (Span mark = shownAt(row, range.side).mark; mark.size() > 0)
    revealColumns(row, range.side, mark);
  else if (std::vector<Span> words = changedWords(row, range.side); !words.empty())
    revealColumns(row, range.side, words[0]);
  revealed = {range, offset};
}

void CodeView::revealColumns(int row, Side side, Span columns) {
  unfold({row}, 3);
  QScrollBar *across = horizontalScrollBar();
  if (columns.begin < across->value() || columns.end > across->value() + visibleColumns())
    across->setValue(columns.end < visibleColumns()
                         ? 0
                         : columns.begin -
                               std::clamp(visibleColumns() - columns.size(), 0, visibleColumns() / 3));
  WrappedLine pieces = shownAt(row, side).pieces;
  Position start{entryOf(row, side), pieces.pieceOf(columns.begin)},
      end{start.entry, pieces.pieceOf(columns.end)};
  scrollTo(std::min(start, std::max(top, moved(end, 1 - visibleRows()))));
}

std::optional<int> CodeView::offsetOfSelection() const {
  QRect box = selection.empty() ? QRect() : lineRect(selection[0].side, selection[0].first);
  return box.isEmpty() || box.top() < 0 || box.top() / rowHeight >= visibleRows()
             ? std::nullopt
             : std::optional(box.top() / rowHeight);
}

QRect CodeView::lineRect(Side side, int line) const {
  int row = rowOf(side, line), entry = entryOf(row, side);
  std::vector<Position> all = positionsInSight();
  auto found = std::ranges::find(all, entry, &Position::entry);
  if (row == rows.size() || found == all.end() || entries[entry].kind == CodeEntry::Fold)
    return {};
  return {paneRect(side).x(), (int(found - all.begin()) - found->piece) * rowHeight, paneRect(side).width(),
          heightOf(entry) * rowHeight};
}

QPoint CodeView::pointOf(Side side, int line, int column) const {
  WrappedLine pieces = shownAt(rowOf(side, line), side).pieces;
  return lineRect(side, line).topLeft() +
         QPoint(gutterWidth() +
                    int((pieces.placeOf(column) - horizontalScrollBar()->value() + 0.3) * charWidth),
                (pieces.pieceOf(column) * rowHeight) + (rowHeight / 2));
}

QString CodeView::textInSight() const {
  QString all;
  for (Side pane : hasTwoPanes ? std::vector{Left, Right} : std::vector{Right})
    for (Position place : positionsInSight() | std::views::take(visibleRows()))
      if (std::optional<Side> side = sideIn(entries[place.entry], pane)) {
        Shown shown = shownAt(entries[place.entry].row, *side);
        std::vector<int> &starts = shown.pieces.starts;
        starts.resize(std::max<size_t>(starts.size() + 1, place.piece + 2), shown.text.size());
        all += (place.piece == 0 ? "\n" : "") +
               shown.text.mid(starts[place.piece], starts[place.piece + 1] - starts[place.piece])
                   .mid(horizontalScrollBar()->value(), visibleColumns());
      }
  return all;
}

} // namespace lowerscope
