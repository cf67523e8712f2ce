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
  const WrappedLine &pieces = shown.pieces;
  // One for each piece that the columns wrap to.
  auto boxes = [&](int begin, int end) {
    std::vector<QRectF> all;
    for (int next = 0; begin < end; begin = next) {
      int piece = pieces.pieceOf(begin);
      next = piece + 1 < pieces.starts.size() ? std::min(end, pieces.starts[piece + 1]) : end;
      all.emplace_back(start.x() + (pieces.placeOf(begin) * charWidth), start.y() + (piece * rowHeight) + 1,
                       (next - begin) * charWidth, rowHeight - 2);
    }
    return all;
  };
  auto fill = [&](int begin, int end, const QColor &colour) {
    for (const QRectF &box : boxes(begin, end))
      painter.fillRect(box, colour);
  };
  auto frame = [&](int begin, int end, const QPen &pen) {
    painter.setPen(pen);
    for (const QRectF &box : boxes(begin, end))
      painter.drawRoundedRect(box.adjusted(-1, 0, 1, 0), 3, 3);
  };
  for (Span word : changedWords(row, side))
    fill(word.begin, word.end, faded(colours.changed.ink, 70));
  for (int at = 0;
       !searchText.isEmpty() && (at = shown.text.indexOf(searchText, at, Qt::CaseInsensitive)) >= 0;
       at += searchText.size())
    frame(at, at + searchText.size(), colours.changed.ink);
  for (int at = 0;
       valueLines.contains({side, lineAt(row, side)}) && (at = shown.text.indexOf(valueName, at)) >= 0;
       at += valueName.size())
    if (QChar next = (shown.text + ' ')[at + valueName.size()]; !next.isLetterOrNumber() && next != '_')
      frame(at, at + valueName.size(), QPen(colours.accent.ink, 1.4));
  if (auto [first, last] = std::minmax(anchor, caret);
      side == activeSide && first != last && row >= first.row && row <= last.row)
    fill(row == first.row ? first.column : 0,
         std::min<int>(row == last.row ? last.column : INT_MAX, shown.text.size() + 1),
         faded(colours.accent.ink, 80));
  frame(shown.mark.begin, shown.mark.end, QPen(colours.removed.ink, 1.6));
}

void CodeView::paintLine(QPainter &painter, int row, Side side, QRect box) const {
  const Theme &colours = theme();
  int line = lineAt(row, side);
  double baseline = scaled(13);
  LineStatus status = side == Left ? rows[row].beforeStatus : rows[row].afterStatus;
  // In one column the sign must say which of the two a line is.
  bool isEarlierForm =
      !hasTwoPanes && side == Left && status != LineStatus::Removed && status != LineStatus::Same;
  bool selected = isSelected(side, line), faulty = side == fault.side && line == fault.first;
  painter.fillRect(box, faulty                                   ? colours.removed.fill
                        : selected && status == LineStatus::Same ? colours.accent.fill
                                                                 : toneOf(status).fill);
  if (selected)
    painter.fillRect(box.x(), box.y(), 4, box.height(), colours.accent.ink);

  double textLeft = box.x() + gutterWidth();
  QString number = QString::number(line);
  painter.setPen(selected ? colours.accent.ink : colours.faint);
  painter.drawText(QPointF(textLeft - ((double(number.size()) + 2.6) * charWidth), box.y() + baseline),
                   number);
  painter.setPen(faulty || isEarlierForm ? colours.removed.ink : toneOf(status).ink);
  painter.drawText(QPointF(textLeft - (1.8 * charWidth), box.y() + baseline), faulty ? "✕"
                                                                              : isEarlierForm
                                                                                  ? "−"
                                                                                  : signOf(status));

  painter.setClipRect(box.adjusted(gutterWidth() - 3, 0, -1, 0));
  painter.setOpacity(isEarlierForm ? 0.7 : 1);
  Shown shown = shownAt(row, side);
  const WrappedLine &pieces = shown.pieces;
  int firstColumn = horizontalScrollBar()->value(),
      endColumn = look.wraps ? int(shown.text.size()) : firstColumn + visibleColumns() + 2;
  QPointF start(textLeft - (firstColumn * charWidth), box.y());
  paintMarks(painter, row, side, shown, start);
  for (const ColouredRun &run : highlights
                                    ? highlightMlir(shown.text, endColumn, colours)
                                    : std::vector<ColouredRun>{{0, int(shown.text.size()), colours.text}}) {
    painter.setPen(run.colour);
    for (int begin = std::max(run.begin, firstColumn), end = 0; begin < std::min(run.end, endColumn);
         begin = end) {
      int piece = pieces.pieceOf(begin);
      end = std::min(run.end, piece + 1 < pieces.starts.size() ? pieces.starts[piece + 1] : endColumn);
      painter.drawText(start + QPointF(pieces.placeOf(begin) * charWidth, (piece * rowHeight) + baseline),
                       shown.text.mid(begin, end - begin));
    }
  }
  painter.setOpacity(1);
  painter.setClipping(false);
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
  for (int id = top.entry, y = -top.piece * rowHeight; id < entries.size() && y < viewport()->height();
       ++id) {
    const CodeEntry &entry = entries[id];
    int height = heightOf(id) * rowHeight;
    for (Side pane : hasTwoPanes ? std::vector{Left, Right} : std::vector{Right}) {
      QRect box(paneRect(pane).x(), y, paneRect(pane).width(), height);
      if (std::optional<Side> side = sideIn(entry, pane))
        paintLine(painter, entry.row, *side, box);
      else
        painter.fillRect(box, theme().sunken);
    }
    painter.setPen(theme().accent.ink);
    if (entry.kind == CodeEntry::Fold)
      painter.drawText(QPointF(gutterWidth(), y + scaled(13)),
                       QString("▸ %1 unchanged lines").arg(entry.hidden));
    y += height;
  }
  if (hasTwoPanes)
    painter.fillRect(paneRect(Right).x() - 1, 0, 1, viewport()->height(), theme().border);
}

} // namespace lowerscope
