// Shows IR of any length, alone or beside the step before.
#pragma once

#include "core/diff/TextRows.h"
#include "views/common/FindBar.h"

#include <QAbstractScrollArea>
#include <array>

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

  explicit CodeView(const QString &name);

  void showText(IrTextPtr text, bool isMlir);
  void showDiff(IrTextPtr before, IrTextPtr after, std::vector<TextRow> alignedRows);
  void clear(const QString &message = {});
  /// For the text that is shown now. Lines are still copied in full.
  void setAliasNames(AliasNamesPtr left, AliasNamesPtr right);

  /// The lines of the selected op, and of what it was or became on the other side.
  void setSelectedLines(std::vector<Lines> ranges);
  /// The lines that a finding blames, in the right pane, and within them some bytes of its text.
  void setFault(Lines lines, Span bytes);

  /// Scrolls the lines into sight; with `offset`, so that the first is that many rows from the top.
  void reveal(Lines lines, std::optional<int> offset = {});
  /// How many rows from the top the first selected line is, if it is in sight.
  std::optional<int> offsetOfSelection() const;

  FindBar::Result find(const QString &text, int direction) override;
  QString selectedText() const;
  /// In the viewport's coordinates.
  QRect lineRect(Side side, int line) const;
  const std::vector<Lines> &selectedLines() const { return selection; }

signals:
  void lineClicked(lowerscope::CodeView::Side side, int line);
  void lineHovered(lowerscope::CodeView::Side side, int line, QPoint globalPoint);

protected:
  bool viewportEvent(QEvent *event) override;
  void changeEvent(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;
  void resizeEvent(QResizeEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void contextMenuEvent(QContextMenuEvent *event) override;

private:
  struct Caret {
    int row = 0, column = 0;
    auto operator<=>(const Caret &) const = default;
  };
  /// A row of one pane as it is shown, with the columns that a finding marks.
  struct Shown {
    QString text;
    Span mark;
  };

  void setContent(std::array<IrTextPtr, 2> fresh, std::vector<TextRow> freshRows);
  void measureText();
  void updateScrollBars();
  int lineAt(int row, Side side) const { return side == Left ? rows[row].before : rows[row].after; }
  int rowOf(Side side, int line) const;
  int visibleRows() const { return std::max(1, viewport()->height() / rowHeight); }
  QRect paneRect(Side side) const;
  int gutterWidth() const;
  int visibleColumns() const;
  QString display(Side side, std::string_view text) const;
  Shown shownAt(int row, Side side) const;
  Caret caretAt(QPoint point) const;
  void selectLine(int direction);
  void copy() const;
  void selectAll();
  void paintRow(QPainter &painter, int row, Side side, QRect box) const;
  void paintMarks(QPainter &painter, int row, Side side, const Shown &shown, QPointF start) const;

  int rowHeight = 0;
  double charWidth = 0;
  std::array<IrTextPtr, 2> texts;
  std::array<AliasNamesPtr, 2> aliasNames;
  std::array<std::vector<std::string_view>, 2> lines;
  std::vector<TextRow> rows;
  int widestLine = 0;
  bool highlights = true;
  QString emptyMessage;

  std::vector<Lines> selection;
  Lines fault;
  Span faultBytes;
  Side activeSide = Right;
  Caret anchor, caret; ///< The text between them is selected, for copying.
  QString searchText;
};

} // namespace lowerscope
