// The part of the code view that takes the mouse and the keys, selects, copies and finds.
#include "core/support/Text.h"
#include "views/common/Theme.h"
#include "views/text/CodeView.h"

#include <QApplication>
#include <QClipboard>
#include <QMouseEvent>
#include <QScrollBar>

namespace lowerscope {

bool CodeView::viewportEvent(QEvent *event) {
  if (event->type() != QEvent::ToolTip || entries.empty())
    return QAbstractScrollArea::viewportEvent(event);
  auto *help = static_cast<QHelpEvent *>(event);
  const CodeEntry &entry = entries[positionAt(help->pos()).entry];
  if (std::optional<Side> side = sideIn(entry, paneRect(Right).contains(help->pos()) ? Right : Left);
      side && help->y() / rowHeight < positionsInSight().size())
    emit lineHovered(*side, lineAt(entry.row, *side), help->globalPos());
  return true;
}

CodeView::Position CodeView::positionAt(QPoint point) const {
  return moved(top, int(std::floor(double(point.y()) / rowHeight)));
}

CodeView::Caret CodeView::caretAt(QPoint point) const {
  Position place = positionAt(point);
  int row = entries[place.entry].row;
  WrappedLine pieces = shownAt(row, activeSide).pieces;
  int piece = std::min<int>(place.piece, pieces.starts.size() - 1);
  int column = qRound((point.x() - paneRect(activeSide).x() - gutterWidth()) / charWidth) +
               horizontalScrollBar()->value() - (piece > 0 ? pieces.indent : 0);
  return {row, std::min(pieces.starts[piece] + std::max(0, column),
                        piece + 1 < pieces.starts.size() ? pieces.starts[piece + 1] : INT_MAX)};
}

Span CodeView::wordAt(Caret place) const {
  QString text = textAt(place.row, activeSide);
  auto inWord = [&](int at) {
    return at >= 0 && at < text.size() &&
           (text[at].isLetterOrNumber() || QStringView(u"_.$%@!#?").contains(text[at]));
  };
  Span word{place.column, place.column};
  while (inWord(word.begin - 1))
    --word.begin;
  while (inWord(word.end))
    ++word.end;
  return word;
}

void CodeView::mousePressEvent(QMouseEvent *event) {
  bool isForMenu = event->button() == Qt::RightButton && anchor == caret;
  if ((event->button() != Qt::LeftButton && !isForMenu) || entries.empty())
    return;
  revealed.reset();
  const CodeEntry &entry = entries[positionAt(event->pos()).entry];
  bool extends = event->modifiers() & Qt::ShiftModifier;
  if (Side pane = paneRect(Right).contains(event->pos()) ? Right : Left; !extends)
    activeSide = sideIn(entry, pane).value_or(pane);
  caret = caretAt(event->pos());
  if (!extends)
    anchor = caret;
  if (isForMenu && sideIn(entry, activeSide))
    emit lineClicked(activeSide, lineAt(caret.row, activeSide));
  viewport()->update();
}

void CodeView::mouseMoveEvent(QMouseEvent *event) {
  if (!(event->buttons() & Qt::LeftButton) || entries.empty())
    return;
  caret = caretAt(event->pos());
  Position place = positionAt(event->pos());
  scrollTo(std::min(place, std::max(top, moved(place, 1 - visibleRows()))));
}

void CodeView::mouseReleaseEvent(QMouseEvent *event) {
  if (event->button() != Qt::LeftButton || entries.empty() || anchor != caret)
    return;
  if (CodeEntry entry = entries[entryOf(caret.row, activeSide)]; entry.kind == CodeEntry::Fold) {
    std::fill_n(isUnfolded.begin() + entry.row, entry.hidden, true);
    arrange();
  } else if (int line = lineAt(caret.row, activeSide); line != 0) {
    Span word = wordAt(caret);
    QString name = textAt(caret.row, activeSide).mid(word.begin, word.size());
    Side side = activeSide;
    emit lineClicked(side, line);
    emit valueClicked(side, line, name.startsWith('%') ? name : QString());
  }
}

void CodeView::mouseDoubleClickEvent(QMouseEvent *event) {
  if (entries.empty())
    return;
  anchor = caret = caretAt(event->pos());
  Span word = wordAt(caret);
  std::tie(anchor.column, caret.column) = std::pair(word.begin, word.end);
  viewport()->update();
}

QString CodeView::selectedText() const {
  auto [first, last] = std::minmax(anchor, caret);
  if (first == last && !selection.empty()) {
    std::span<const std::string_view> all = lines[selection[0].side];
    return qstr(join(all.subspan(selection[0].first - 1, selection[0].last - selection[0].first + 1), "\n"));
  }
  QStringList parts;
  for (int row = first.row; row <= last.row && row < rows.size(); ++row) {
    int line = lineAt(row, activeSide);
    if (line == 0)
      continue;
    QString shown = textAt(row, activeSide);
    qsizetype begin = row == first.row ? first.column : 0, end = row == last.row ? last.column : shown.size();
    // A whole line is copied as it really is, with nothing shortened.
    parts << (begin == 0 && end >= shown.size() ? qstr(lines[activeSide][line - 1])
                                                : shown.mid(begin, end - begin));
  }
  return parts.join('\n');
}

void CodeView::copy() const {
  if (QString text = selectedText(); !text.isEmpty())
    QApplication::clipboard()->setText(text);
}

void CodeView::selectLine(int direction) {
  int row = caret.row;
  if (!selection.empty() &&
      (lineAt(row, activeSide) < selection[0].first || lineAt(row, activeSide) > selection[0].last)) {
    activeSide = selection[0].side;
    row = rowOf(activeSide, selection[0].first);
  }
  for (row += direction; row >= 0 && row < rows.size(); row += direction)
    if (int line = lineAt(row, activeSide); line != 0) {
      anchor = caret = {row, 0};
      revealed.reset();
      revealColumns(row, activeSide, {horizontalScrollBar()->value(), horizontalScrollBar()->value()});
      return emit lineClicked(activeSide, line);
    }
}

void CodeView::keyPressEvent(QKeyEvent *event) {
  int key = event->key();
  if (event->matches(QKeySequence::Copy)) {
    copy();
  } else if (event->matches(QKeySequence::SelectAll)) {
    anchor = {};
    caret = {std::max(0, int(rows.size()) - 1), INT_MAX};
    viewport()->update();
  } else if (key == Qt::Key_Home || key == Qt::Key_End) {
    verticalScrollBar()->triggerAction(key == Qt::Key_Home ? QScrollBar::SliderToMinimum
                                                           : QScrollBar::SliderToMaximum);
  } else if ((key == Qt::Key_PageUp || key == Qt::Key_PageDown) && !entries.empty()) {
    revealed.reset();
    scrollTo(moved(top, key == Qt::Key_PageUp ? -visibleRows() : visibleRows()));
  } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && highlights && !rows.empty()) {
    selectLine(key == Qt::Key_Up ? -1 : 1);
  } else {
    QAbstractScrollArea::keyPressEvent(event);
  }
}

FindBar::Result CodeView::find(const QString &text, int direction) {
  searchText = text;
  viewport()->update();
  std::vector<std::pair<int, Side>> matches;
  for (int row = 0; !text.isEmpty() && row < rows.size(); ++row)
    for (Side side : {Left, Right})
      if (int line = lineAt(row, side);
          line != 0 && (side == Right || rows[row].beforeStatus != LineStatus::Same))
        if (display(side, lines[side][line - 1]).contains(text, Qt::CaseInsensitive))
          matches.emplace_back(row, side);
  if (matches.empty())
    return {};
  std::pair here =
      anchor == caret ? std::pair(entries[top.entry].row, Left) : std::pair(anchor.row, activeSide);
  auto found = direction > 0 && anchor != caret ? std::ranges::upper_bound(matches, here)
                                                : std::ranges::lower_bound(matches, here);
  int count = matches.size(), index = (found - matches.begin() - (direction < 0) + count) % count;
  auto [row, side] = matches[index];
  int line = lineAt(row, side);
  emit lineClicked(side, line);
  int column = std::max<int>(0, textAt(row, side).indexOf(text, 0, Qt::CaseInsensitive));
  activeSide = side;
  anchor = {row, column};
  caret = {row, column + int(text.size())};
  reveal({side, line, line});
  revealColumns(row, side, {anchor.column, caret.column});
  revealed.reset();
  return {index + 1, count};
}

} // namespace lowerscope
