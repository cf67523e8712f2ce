// Holds what is wrong with an op as plain text and tables, which every front end can show.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/trace/FindingKind.h"
#include "core/values/HeatMap.h"

namespace lowerscope {

struct TableRow {
  std::vector<std::string> cells;
  bool isFaulty = false;
};

struct Table {
  std::vector<std::string> header;
  std::vector<TableRow> rows;
};

/// What is wrong with an op, worked out from the IR and not from the compiler's words. All of it
/// is plain text.
struct Explanation {
  FindingKind kind = FindingKind::Verifier;
  std::string headline; ///< One sentence.
  Table table;
  std::string advice; ///< What would be right.
  /// The faulty piece of the op's text, and what should stand there. Either may be empty.
  std::string wrong, right;
  std::vector<int> operands; ///< To be marked in the graph.
  /// The entry of one of the op's list attributes that is at fault, to be marked in the text; or none.
  int markedEntry = none;
  std::string_view markedAttribute; ///< Its text is static.
  /// The rule differs between versions of MLIR, so it proves nothing about IR that verified.
  bool someVersionsAccept = false;
  bool isVague =
      false; ///< The advice only lists what may be so, and gives way to what the compiler can tell.
  std::vector<std::string> notes; ///< What was seen, a sentence each.
  HeatMap heat;
  Table forms; ///< An op before and after a pass, and one evaluation of each.
};

} // namespace lowerscope
