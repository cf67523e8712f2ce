#include "views/text/CodeView.h"

#include "core/support/Text.h"
#include "views/text/CodeText.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace lowerscope {

CodeView::CodeView(const QString &name) {
  measureText();
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  viewport()->setCursor(Qt::IBeamCursor);
  horizontalScrollBar()->setSingleStep(4);
}

void CodeView::measureText() {
  rowHeight = scaled(18);
  charWidth = QFontMetricsF(codeFont()).horizontalAdvance(QString(100, 'x')) / 100;
}

void CodeView::changeEvent(QEvent *event) {
  QAbstractScrollArea::changeEvent(event);
  if (event->type() == QEvent::FontChange) {
    measureText();
    updateScrollBars();
  }
}

bool CodeView::viewportEvent(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QAbstractScrollArea::viewportEvent(event);
  auto *help = static_cast<QHelpEvent *>(event);
  Side side = paneRect(Left).contains(help->pos()) ? Left : Right;
  if (int row = verticalScrollBar()->value() + help->y() / rowHeight; row < rows.size())
    emit lineHovered(side, lineAt(row, side), help->globalPos());
  return true;
}

void CodeView::setContent(std::array<IrTextPtr, 2> fresh, std::vector<TextRow> freshRows) {
  texts = std::move(fresh);
  aliasNames = {};
  rows = std::move(freshRows);
  widestLine = 0;
  for (Side side : {Left, Right}) {
    lines[side] = texts[side] ? splitLines(texts[side]->text) : std::vector<std::string_view>();
    if (!lines[side].empty())
      widestLine = std::max<int>(widestLine,
                                 std::ranges::max_element(lines[side], {}, &std::string_view::size)->size());
  }
  constexpr int widestScrolled = 20000;
  widestLine = std::min(widestLine, widestScrolled);
  for (int line = 1; !texts[Left] && line <= lines[Right].size(); ++line)
    rows.push_back({.before = 0, .after = line});
  selection.clear();
  fault = {};
  faultBytes = {};
  anchor = caret = {};
  activeSide = Right;
  updateScrollBars();
  verticalScrollBar()->setValue(0);
  horizontalScrollBar()->setValue(0);
  viewport()->update();
}

void CodeView::showText(IrTextPtr text, bool isMlir) {
  highlights = isMlir;
  setContent({nullptr, std::move(text)}, {});
}

void CodeView::showDiff(IrTextPtr before, IrTextPtr after, std::vector<TextRow> alignedRows) {
  highlights = true;
  setContent({std::move(before), std::move(after)}, std::move(alignedRows));
}

void CodeView::clear(const QString &message) {
  emptyMessage = message;
  setContent({}, {});
}

void CodeView::setAliasNames(AliasNamesPtr left, AliasNamesPtr right) {
  aliasNames = {std::move(left), std::move(right)};
  viewport()->update();
}

QString CodeView::display(Side side, std::string_view text) const {
  return aliasNames[side] ? displayText(aliasNames[side]->shorten(text)) : displayText(text);
}

void CodeView::setSelectedLines(std::vector<Lines> ranges) {
  selection = std::move(ranges);
  viewport()->update();
}

void CodeView::setFault(Lines faultyLines, Span bytes) {
  fault = faultyLines;
  faultBytes = bytes;
  viewport()->update();
}

QRect CodeView::paneRect(Side side) const {
  QRect all = viewport()->rect();
  int split = texts[Left] ? all.width() / 2 : 0;
  return side == Left ? QRect(0, 0, split, all.height()) : QRect(split, 0, all.width() - split, all.height());
}

int CodeView::gutterWidth() const {
  int digits = QString::number(std::max({lines[Left].size(), lines[Right].size(), size_t(10)})).size();
  return int((digits + 3.5) * charWidth);
}

int CodeView::visibleColumns() const {
  return std::max(1, int((paneRect(Right).width() - gutterWidth()) / charWidth));
}

void CodeView::updateScrollBars() {
  verticalScrollBar()->setRange(0, std::max(0, int(rows.size()) - visibleRows()));
  verticalScrollBar()->setPageStep(visibleRows());
  horizontalScrollBar()->setRange(0, std::max(0, widestLine + 2 - visibleColumns()));
  horizontalScrollBar()->setPageStep(visibleColumns());
}

void CodeView::resizeEvent(QResizeEvent *) {
  updateScrollBars();
}

int CodeView::rowOf(Side side, int line) const {
  return std::ranges::find(rows, line, side == Left ? &TextRow::before : &TextRow::after) - rows.begin();
}

QRect CodeView::lineRect(Side side, int line) const {
  return {paneRect(side).x(), (rowOf(side, line) - verticalScrollBar()->value()) * rowHeight,
          paneRect(side).width(), rowHeight};
}

void CodeView::reveal(Lines range, std::optional<int> offset) {
  int first = rowOf(range.side, range.first), top = verticalScrollBar()->value();
  // Of a long op, the start is what matters.
  int last = std::min(rowOf(range.side, range.last), first + visibleRows() - 1);
  if (offset)
    verticalScrollBar()->setValue(first - *offset);
  else if (first < top || last >= top + visibleRows())
    verticalScrollBar()->setValue(first - (visibleRows() - (last - first + 1)) / 2);
}

std::optional<int> CodeView::offsetOfSelection() const {
  int offset =
      selection.empty() ? -1 : rowOf(selection[0].side, selection[0].first) - verticalScrollBar()->value();
  return offset >= 0 && offset < visibleRows() ? std::optional(offset) : std::nullopt;
}

CodeView::Shown CodeView::shownAt(int row, Side side) const {
  int line = lineAt(row, side);
  if (line == 0)
    return {};
  std::string_view text = lines[side][line - 1];
  int markAt = side == Right && faultBytes.size() > 0
                   ? faultBytes.begin - int(text.data() - texts[Right]->text.data())
                   : -1;
  Shown shown{display(side, text)};
  if (markAt < 0 || markAt >= text.size())
    return shown;
  shown.mark.begin = display(side, text.substr(0, markAt)).size();
  shown.mark.end = shown.mark.begin + display(side, text.substr(markAt, faultBytes.size())).size();
  // The faulty piece is usually far to the right. Until the user scrolls, what precedes it gives way.
  int kept = std::clamp(visibleColumns() - shown.mark.size() - 4, 4, 28), cut = shown.mark.begin - kept - 2;
  if (horizontalScrollBar()->value() == 0 && shown.mark.end >= visibleColumns() && cut > 0) {
    shown.text.replace(kept, cut + 2, "… ");
    shown.mark = {shown.mark.begin - cut, shown.mark.end - cut};
  }
  return shown;
}

CodeView::Caret CodeView::caretAt(QPoint point) const {
  int row = verticalScrollBar()->value() + int(std::floor(double(point.y()) / rowHeight));
  double column =
      (point.x() - paneRect(activeSide).x() - gutterWidth()) / charWidth + horizontalScrollBar()->value();
  return {std::clamp(row, 0, int(rows.size()) - 1), std::max(0, qRound(column))};
}

void CodeView::mousePressEvent(QMouseEvent *event) {
  if (event->button() != Qt::LeftButton || rows.empty())
    return;
  bool extends = event->modifiers() & Qt::ShiftModifier;
  if (!extends)
    activeSide = paneRect(Left).contains(event->pos()) ? Left : Right;
  caret = caretAt(event->pos());
  if (!extends)
    anchor = caret;
  viewport()->update();
}

void CodeView::mouseMoveEvent(QMouseEvent *event) {
  if (!(event->buttons() & Qt::LeftButton) || rows.empty())
    return;
  caret = caretAt(event->pos());
  QScrollBar *bar = verticalScrollBar();
  bar->setValue(std::clamp(bar->value(), caret.row - visibleRows() + 1, caret.row));
  viewport()->update();
}

void CodeView::mouseReleaseEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton && !rows.empty() && anchor == caret &&
      lineAt(caret.row, activeSide) != 0)
    emit lineClicked(activeSide, lineAt(caret.row, activeSide));
}

void CodeView::mouseDoubleClickEvent(QMouseEvent *event) {
  if (rows.empty())
    return;
  anchor = caret = caretAt(event->pos());
  QString text = shownAt(caret.row, activeSide).text;
  auto inWord = [&](int at) {
    return at >= 0 && at < text.size() &&
           (text[at].isLetterOrNumber() || QStringView(u"_.%@!#?").contains(text[at]));
  };
  while (inWord(anchor.column - 1))
    --anchor.column;
  while (inWord(caret.column))
    ++caret.column;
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
    QString shown = shownAt(row, activeSide).text;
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

void CodeView::selectAll() {
  anchor = {};
  caret = {std::max(0, int(rows.size()) - 1), std::numeric_limits<int>::max()};
  viewport()->update();
}

void CodeView::selectLine(int direction) {
  int row = caret.row;
  if (!selection.empty() &&
      (lineAt(row, activeSide) < selection[0].first || lineAt(row, activeSide) > selection[0].last)) {
    activeSide = selection[0].side;
    row = rowOf(activeSide, selection[0].first);
  }
  for (row += direction; row >= 0 && row < rows.size(); row += direction) {
    if (int line = lineAt(row, activeSide); line != 0) {
      anchor = caret = {row, 0};
      emit lineClicked(activeSide, line);
      verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), row - visibleRows() + 1, row));
      return;
    }
  }
}

void CodeView::keyPressEvent(QKeyEvent *event) {
  int key = event->key();
  if (event->matches(QKeySequence::Copy))
    copy();
  else if (event->matches(QKeySequence::SelectAll))
    selectAll();
  else if (key == Qt::Key_Home || key == Qt::Key_End)
    verticalScrollBar()->setValue(key == Qt::Key_Home ? 0 : int(rows.size()));
  else if ((key == Qt::Key_Up || key == Qt::Key_Down) && highlights && !rows.empty())
    selectLine(key == Qt::Key_Up ? -1 : 1);
  else
    QAbstractScrollArea::keyPressEvent(event);
}

void CodeView::contextMenuEvent(QContextMenuEvent *event) {
  QMenu menu;
  menu.addAction("Copy", QKeySequence::Copy, [this] { copy(); });
  menu.addAction("Select All", QKeySequence::SelectAll, [this] { selectAll(); });
  menu.exec(event->globalPos());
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
      anchor == caret ? std::pair(verticalScrollBar()->value(), Left) : std::pair(anchor.row, activeSide);
  auto found = direction > 0 && anchor != caret ? std::ranges::upper_bound(matches, here)
                                                : std::ranges::lower_bound(matches, here);
  int count = matches.size(), index = (found - matches.begin() - (direction < 0) + count) % count;
  auto [row, side] = matches[index];
  int line = lineAt(row, side),
      column = display(side, lines[side][line - 1]).indexOf(text, 0, Qt::CaseInsensitive);
  emit lineClicked(side, line);
  activeSide = side;
  anchor = {row, column};
  caret = {row, column + int(text.size())};
  reveal({side, line, line});
  horizontalScrollBar()->setValue(caret.column < visibleColumns() ? 0 : column - visibleColumns() / 3);
  return {index + 1, count};
}

} // namespace lowerscope
