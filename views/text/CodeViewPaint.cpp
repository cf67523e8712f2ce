#include "views/text/CodeText.h"
#include "views/text/CodeView.h"

#include <QPainter>
#include <QScrollBar>

namespace lowerscope {
namespace {

Theme::Tone toneOf(LineStatus status) {
  const Theme &colours = theme();
  const std::array<Theme::Tone, 5> tones{Theme::Tone{colours.faint, colours.panel}, colours.removed,
                                         colours.added, colours.changed, colours.moved};
  return tones[size_t(status)];
}

QString signOf(LineStatus status) {
  static const std::array<QString, 5> signs{"", "−", "+", "~", "↕"};
  return signs[size_t(status)];
}

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

} // namespace

void CodeView::paintMarks(QPainter &painter, int row, Side side, const Shown &shown, QPointF start) const {
  const Theme &colours = theme();
  auto box = [&](qsizetype begin, qsizetype end) {
    return QRectF(start.x() + double(begin) * charWidth, start.y() + 1, double(end - begin) * charWidth,
                  rowHeight - 2);
  };
  if (rows[row].beforeStatus == LineStatus::Changed && rows[row].afterStatus == LineStatus::Changed) {
    // Latin-1 has one byte for each character, so the token spans are columns.
    QByteArray own = shown.text.toLatin1(), other = shownAt(row, side == Left ? Right : Left).text.toLatin1();
    for (Span token : differingTokens(own.toStdString(), other.toStdString(), aliasNames[side],
                                      aliasNames[side == Left ? Right : Left]))
      painter.fillRect(box(token.begin, token.end), faded(colours.changed.ink, 70));
  }
  for (qsizetype at = 0;
       !searchText.isEmpty() && (at = shown.text.indexOf(searchText, at, Qt::CaseInsensitive)) >= 0;
       at += searchText.size()) {
    painter.setPen(colours.changed.ink);
    painter.drawRect(box(at, at + searchText.size()));
  }
  if (auto [first, last] = std::minmax(anchor, caret);
      side == activeSide && first != last && row >= first.row && row <= last.row) {
    qsizetype end =
        std::min<qsizetype>(row == last.row ? last.column : shown.text.size() + 1, shown.text.size() + 1);
    painter.fillRect(box(std::min<qsizetype>(row == first.row ? first.column : 0, end), end),
                     faded(colours.accent.ink, 80));
  }
  if (shown.mark.size() > 0) {
    painter.setPen(QPen(colours.removed.ink, 1.6));
    painter.drawRoundedRect(box(shown.mark.begin, shown.mark.end).adjusted(-2, 0, 2, 0), 3, 3);
  }
}

void CodeView::paintRow(QPainter &painter, int row, Side side, QRect box) const {
  const Theme &colours = theme();
  int line = lineAt(row, side);
  double baseline = scaled(13);
  painter.setClipRect(box);
  if (line == 0)
    return painter.fillRect(box, colours.sunken);
  auto covers = [&](const Lines &range) {
    return range.side == side && line >= range.first && line <= range.last;
  };
  LineStatus status = side == Left ? rows[row].beforeStatus : rows[row].afterStatus;
  bool selected = std::ranges::any_of(selection, covers), faulty = covers(fault) && line == fault.first;
  painter.fillRect(box, faulty ? colours.removed.fill : selected ? colours.accent.fill : toneOf(status).fill);
  if (selected)
    painter.fillRect(box.x(), box.y(), 3, rowHeight, colours.accent.ink);

  double textLeft = box.x() + gutterWidth();
  QString number = QString::number(line);
  painter.setPen(colours.faint);
  painter.drawText(QPointF(textLeft - (double(number.size()) + 2.6) * charWidth, box.y() + baseline), number);
  painter.setPen(faulty ? colours.removed.ink : toneOf(status).ink);
  painter.drawText(QPointF(textLeft - 1.8 * charWidth, box.y() + baseline), faulty ? "✕" : signOf(status));

  painter.setClipRect(box.adjusted(gutterWidth() - 3, 0, -3, 0));
  Shown shown = shownAt(row, side);
  int firstColumn = horizontalScrollBar()->value(), endColumn = firstColumn + visibleColumns() + 2;
  QPointF start(textLeft - firstColumn * charWidth, box.y());
  paintMarks(painter, row, side, shown, start);
  for (const ColouredRun &run : highlights
                                    ? highlightMlir(shown.text, endColumn, colours)
                                    : std::vector<ColouredRun>{{0, int(shown.text.size()), colours.text}}) {
    int begin = std::max(run.begin, firstColumn), end = std::min(run.end, endColumn);
    painter.setPen(run.colour);
    if (begin < end)
      painter.drawText(start + QPointF(begin * charWidth, baseline), shown.text.mid(begin, end - begin));
  }
}

void CodeView::paintEvent(QPaintEvent *) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme().panel);
  if (rows.empty()) {
    painter.setPen(theme().muted);
    return painter.drawText(viewport()->rect(), Qt::AlignCenter, emptyMessage);
  }
  painter.setFont(codeFont());
  painter.setRenderHint(QPainter::Antialiasing);
  int top = verticalScrollBar()->value();
  for (int row = top; row <= top + visibleRows() && row < rows.size(); ++row)
    for (Side side : {Left, Right})
      if (texts[side])
        paintRow(painter, row, side,
                 {paneRect(side).x(), (row - top) * rowHeight, paneRect(side).width(), rowHeight});
  painter.setClipping(false);
  if (texts[Left])
    painter.fillRect(paneRect(Right).x() - 1, 0, 1, viewport()->height(), theme().border);
}

} // namespace lowerscope
