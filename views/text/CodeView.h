// Shows IR of any length, alone or against the step before.
#pragma once

#include "views/common/FindBar.h"
#include "views/text/CodeRows.h"

#include <QAbstractScrollArea>
#include <array>
#include <set>

namespace lowerscope {

/// Read-only text in one pane, or in two with aligned rows. It touches only the rows in sight, so
/// neither the number of lines nor their length slows it.
class CodeView : public QAbstractScrollArea, public Searchable {
  Q_OBJECT
public:
  enum Side { Left, Right };

  /// A place in a pane's text. Lines count from 1.
  struct Lines {
    Side side = Right;
    int first = 0, last = 0;
  };

  struct Style {
    /// `ByWidth` is side by side where each side gets most of a line.
    enum Arrangement { ByWidth, SideBySide, Unified } arrangement = ByWidth;
    bool wraps = false;
    bool folds = false;    ///< Long stretches in which nothing changed.
    bool shortens = false; ///< Long types and attributes, unless they changed or their op is selected.
    bool operator==(const Style &) const = default;
  };

  explicit CodeView(const QString &name);

  void showText(IrTextPtr text, bool isMlir);
  void showDiff(IrTextPtr before, IrTextPtr after, std::vector<TextRow> alignedRows);
  void clear(const QString &message = {});
  /// For the text that is shown now. Lines are still copied in full.
  void setAliasNames(AliasNamesPtr left, AliasNamesPtr right);
  void setCodeStyle(const Style &fresh);
  const Style &codeStyle() const { return look; }
  bool isSideBySide() const { return hasTwoPanes; }
  int rowPixels() const { return rowHeight; }

  /// The lines of the selected op, and of what it was or became on the other side.
  void setSelectedLines(std::vector<Lines> ranges);
  /// The lines that a finding blames, in the right pane, and within them some bytes of its text.
  void setFault(Lines lines, Span bytes);
  /// Frames a value's name on these lines, and unfolds them.
  void markValue(const QString &name, Side side, const std::vector<int> &onLines);

  /// Scrolls the lines into sight, and in the first its fault or its first changed word; with `offset`, so
  /// that it is that many rows from the top. That holds while the view is resized, until the user scrolls.
  void reveal(Lines lines, std::optional<int> offset = {});
  /// How many rows from the top the first selected line is, if it is in sight.
  std::optional<int> offsetOfSelection() const;

  FindBar::Result find(const QString &text, int direction) override;
  QString selectedText() const;
  void copy() const;
  /// In the viewport's coordinates, with all the rows that it wraps to. Empty if it is not in sight.
  QRect lineRect(Side side, int line) const;
  /// Where a column of the line is, as it is shown.
  QPoint pointOf(Side side, int line, int column) const;
  /// All that can be read in the viewport, row by row.
  QString textInSight() const;
  const std::vector<Lines> &selectedLines() const { return selection; }

signals:
  void lineClicked(lowerscope::CodeView::Side side, int line);
  /// After `lineClicked`. The name is empty unless the click was on a value.
  void valueClicked(lowerscope::CodeView::Side side, int line, const QString &name);
  void lineHovered(lowerscope::CodeView::Side side, int line, QPoint globalPoint);
  void arrangementChanged();

protected:
  bool viewportEvent(QEvent *event) override;
  void changeEvent(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;
  void resizeEvent(QResizeEvent *) override;
  void scrollContentsBy(int, int) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  struct Caret {
    int row = 0, column = 0; ///< Of `rows`, and of the line as it is shown.
    auto operator<=>(const Caret &) const = default;
  };
  /// A line as it is shown, with the columns that a finding marks.
  struct Shown {
    QString text;
    Span mark;
    WrappedLine pieces;
  };
  /// One height of text: an entry of `entries`, and one of the pieces that it wraps to.
  struct Position {
    int entry = 0, piece = 0;
    auto operator<=>(const Position &) const = default;
  };

  // In CodeView.cpp.
  void setContent(std::array<IrTextPtr, 2> fresh, std::vector<TextRow> freshRows);
  void measureText();
  void arrange();
  void unfold(const std::vector<int> &someRows, int around);
  int lineAt(int row, Side side) const { return side == Left ? rows[row].before : rows[row].after; }
  int rowOf(Side side, int line) const;
  int entryOf(int row, Side side) const;
  /// Whose line the entry has in that pane. Nothing where it has none.
  std::optional<Side> sideIn(const CodeEntry &entry, Side pane) const;
  int visibleRows() const { return std::max(1, viewport()->height() / rowHeight); }
  QRect paneRect(Side side) const;
  int gutterWidth() const;
  int visibleColumns() const;
  bool isSelected(Side side, int line) const;
  QString display(Side side, std::string_view text) const;
  QString textAt(int row, Side side) const;
  Shown shownAt(int row, Side side) const;
  std::vector<Span> changedWords(int row, Side side) const;

  // In CodeViewScroll.cpp.
  int heightOf(int entry) const;
  Position moved(Position from, int pieces) const;
  /// From the top down, and one more that may be in sight in part.
  std::vector<Position> positionsInSight() const;
  void scrollTo(Position fresh);
  void revealColumns(int row, Side side, Span columns);

  // In CodeViewInput.cpp.
  Position positionAt(QPoint point) const;
  Caret caretAt(QPoint point) const;
  Span wordAt(Caret place) const;
  void selectLine(int direction);

  // In CodeViewPaint.cpp.
  void paintLine(QPainter &painter, int row, Side side, QRect box) const;
  void paintMarks(QPainter &painter, int row, Side side, const Shown &shown, QPointF start) const;

  int rowHeight = 0;
  double charWidth = 0;
  Style look;
  std::array<IrTextPtr, 2> texts;
  std::array<AliasNamesPtr, 2> aliasNames;
  std::array<std::vector<std::string_view>, 2> lines;
  std::vector<TextRow> rows;
  std::vector<bool> isUnfolded; ///< By row.
  std::vector<CodeEntry> entries;
  bool hasTwoPanes = false;
  int widestLine = 0;
  bool highlights = true;
  QString emptyMessage;

  Position top;
  std::optional<std::pair<Lines, std::optional<int>>> revealed;
  std::vector<Lines> selection;
  Lines fault;
  Span faultBytes;
  QString valueName;
  std::set<std::pair<Side, int>> valueLines;
  Side activeSide = Right;
  Caret anchor, caret; ///< The text between them is selected, for copying.
  QString searchText;
};

} // namespace lowerscope
