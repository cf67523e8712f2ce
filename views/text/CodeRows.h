// Arranges the rows of a diff for reading: in one column or two, folded, wrapped and shortened.
#pragma once

#include "core/diff/TextRows.h"

#include <QString>

namespace lowerscope {

/// What stands at one height of the view, before wrapping.
struct CodeEntry {
  enum Kind { Both, Before, After, Fold } kind = Both;
  int row = 0;
  int hidden = 0; ///< For a fold, the rows from `row` on.
};

/// In one column, a row that changed is its line before and then its line after. With `isUnfolded`, which is
/// by row, other rows far from any change are folded. A text with no change is never folded.
std::vector<CodeEntry> arrangeRows(const std::vector<TextRow> &rows, bool inOneColumn,
                                   const std::vector<bool> *isUnfolded);

struct WrappedLine {
  std::vector<int> starts{0}; ///< The column at which each piece starts.
  int indent = 0;             ///< Of all pieces but the first.

  int pieceOf(int column) const;
  /// Where the column is shown in its piece.
  int placeOf(int column) const;
};

/// Breaks at spaces, outside as many brackets as it can, and within a word only where it must.
WrappedLine wrapLine(const QString &line, int columns);

/// With `…` for what long brackets hold. If there is an `other` line, only for those that it has too.
QString shortenBrackets(const QString &line, const QString &other);

} // namespace lowerscope
