#include "views/text/CodeView.h"

#include "core/support/Text.h"
#include "views/text/CodeText.h"

#include <QEvent>
#include <QScrollBar>

namespace lowerscope {

CodeView::CodeView(const QString &name) {
  measureText();
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  viewport()->setCursor(Qt::IBeamCursor);
  horizontalScrollBar()->setSingleStep(4);
  // A bar that came and went would change how the lines wrap, and with that whether it is needed.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  for (QScrollBar *bar : {horizontalScrollBar(), verticalScrollBar()})
    connect(bar, &QScrollBar::actionTriggered, this, [this] { revealed.reset(); });
}

void CodeView::measureText() {
  rowHeight = scaled(18);
  charWidth = QFontMetricsF(codeFont()).horizontalAdvance(QString(100, 'x')) / 100;
}

void CodeView::changeEvent(QEvent *event) {
  QAbstractScrollArea::changeEvent(event);
  if (event->type() == QEvent::FontChange) {
    measureText();
    arrange();
  }
}

void CodeView::resizeEvent(QResizeEvent *) {
  arrange();
  if (revealed)
    reveal(revealed->first, revealed->second);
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
  if (rows.empty())
    for (int line = 1; line <= lines[Right].size(); ++line)
      rows.push_back({.before = 0, .after = line});
  isUnfolded.assign(rows.size(), false);
  entries.clear();
  selection.clear();
  valueLines.clear();
  revealed.reset();
  fault = {};
  faultBytes = {};
  anchor = caret = {};
  activeSide = Right;
  arrange();
  horizontalScrollBar()->setValue(0);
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
  scrollTo(top);
}

void CodeView::setCodeStyle(const Style &fresh) {
  look = fresh;
  anchor = caret = {caret.row, 0};
  resizeEvent(nullptr);
}

/// The row at the top stays there.
void CodeView::arrange() {
  constexpr int fewestColumnsOfASide = 84;
  bool isWide = viewport()->width() >= 2 * fewestColumnsOfASide * charWidth;
  hasTwoPanes =
      texts[Left] && (look.arrangement == Style::ByWidth ? isWide : look.arrangement == Style::SideBySide);
  CodeEntry first = entries.empty() ? CodeEntry() : entries[top.entry];
  top.piece = entries.empty() ? 0 : top.piece;
  entries = arrangeRows(rows, !hasTwoPanes, look.folds ? &isUnfolded : nullptr);
  scrollTo({entryOf(first.row, first.kind == CodeEntry::After ? Right : Left), top.piece});
  emit arrangementChanged();
}

void CodeView::unfold(const std::vector<int> &someRows, int around) {
  bool wasFolded = false;
  for (int row : someRows)
    if (row < rows.size()) {
      wasFolded |= entries[entryOf(row, Right)].kind == CodeEntry::Fold;
      std::fill(isUnfolded.begin() + std::max(0, row - around),
                isUnfolded.begin() + std::min<int>(rows.size(), row + around + 1), true);
    }
  if (wasFolded)
    arrange();
}

void CodeView::setSelectedLines(std::vector<Lines> ranges) {
  selection = std::move(ranges);
  scrollTo(top);
}

void CodeView::setFault(Lines faultyLines, Span bytes) {
  fault = faultyLines;
  faultBytes = bytes;
  unfold({rowOf(fault.side, fault.first), rowOf(fault.side, fault.last)}, 3);
  scrollTo(top);
}

void CodeView::markValue(const QString &name, Side side, const std::vector<int> &onLines) {
  valueName = name;
  valueLines.clear();
  for (int line : onLines)
    valueLines.emplace(side, line);
  std::vector<int> marked;
  for (int row = 0; row < rows.size() && !onLines.empty(); ++row)
    if (valueLines.contains({side, lineAt(row, side)}))
      marked.push_back(row);
  unfold(marked, 0);
  viewport()->update();
}

QRect CodeView::paneRect(Side side) const {
  QRect all = viewport()->rect();
  int split = all.width() / 2;
  return !hasTwoPanes   ? all
         : side == Left ? QRect(0, 0, split, all.height())
                        : QRect(split, 0, all.width() - split, all.height());
}

int CodeView::gutterWidth() const {
  int digits = QString::number(std::max({lines[Left].size(), lines[Right].size(), size_t(10)})).size();
  return int((digits + 3.5) * charWidth);
}

int CodeView::visibleColumns() const {
  return std::max(8, int((paneRect(Left).width() - gutterWidth() - 3) / charWidth));
}

int CodeView::rowOf(Side side, int line) const {
  return std::ranges::find(rows, line, side == Left ? &TextRow::before : &TextRow::after) - rows.begin();
}

int CodeView::entryOf(int row, Side side) const {
  int last =
      std::max(0, int(std::ranges::upper_bound(entries, row, {}, &CodeEntry::row) - entries.begin()) - 1);
  return last - (side == Left && last > 0 && entries[last - 1].row == row);
}

std::optional<CodeView::Side> CodeView::sideIn(const CodeEntry &entry, Side pane) const {
  // The names of an earlier step's value are those of its own lines.
  bool isEarlier = entry.kind == CodeEntry::Before ||
                   (entry.kind == CodeEntry::Both && valueLines.contains({Left, rows[entry.row].before}));
  Side side = hasTwoPanes ? pane : isEarlier ? Left : Right;
  return entry.kind == CodeEntry::Fold || lineAt(entry.row, side) == 0 ? std::nullopt : std::optional(side);
}

bool CodeView::isSelected(Side side, int line) const {
  return std::ranges::any_of(selection, [&](const Lines &range) {
    return range.side == side && line >= range.first && line <= range.last;
  });
}

QString CodeView::display(Side side, std::string_view text) const {
  return aliasNames[side] ? displayText(aliasNames[side]->shorten(text)) : displayText(text);
}

QString CodeView::textAt(int row, Side side) const {
  auto whole = [&](Side one) {
    return lineAt(row, one) == 0 || !texts[one] ? QString() : display(one, lines[one][lineAt(row, one) - 1]);
  };
  bool isAskedFor = isSelected(Left, rows[row].before) || isSelected(Right, rows[row].after) ||
                    (rows[row].after >= fault.first && rows[row].after <= fault.last && fault.first > 0);
  if (!look.shortens || isAskedFor)
    return whole(side);
  return shortenBrackets(whole(side), rows[row].afterStatus == LineStatus::Changed
                                          ? whole(side == Left ? Right : Left)
                                          : QString());
}

CodeView::Shown CodeView::shownAt(int row, Side side) const {
  Shown shown{textAt(row, side)};
  if (look.wraps)
    shown.pieces = wrapLine(shown.text, visibleColumns());
  if (side == Left || faultBytes.size() == 0 || lineAt(row, side) == 0)
    return shown;
  std::string_view text = lines[side][lineAt(row, side) - 1];
  if (int markAt = faultBytes.begin - int(text.data() - texts[Right]->text.data());
      markAt >= 0 && markAt < text.size()) {
    shown.mark.begin = display(side, text.substr(0, markAt)).size();
    shown.mark.end = shown.mark.begin + display(side, text.substr(markAt, faultBytes.size())).size();
  }
  return shown;
}

std::vector<Span> CodeView::changedWords(int row, Side side) const {
  if (rows[row].beforeStatus != LineStatus::Changed || rows[row].afterStatus != LineStatus::Changed)
    return {};
  Side other = side == Left ? Right : Left;
  // Latin-1 has one byte for each character, so the token spans are columns.
  return differingTokens(textAt(row, side).toLatin1().toStdString(),
                         textAt(row, other).toLatin1().toStdString(), aliasNames[side], aliasNames[other]);
}

} // namespace lowerscope
