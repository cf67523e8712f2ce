#pragma once

#include "core/ir/Snapshot.h"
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
  std::string kind;
  std::string headline; ///< One sentence.
  Table table;
  std::string advice; ///< What would be right.
  /// The faulty piece of the op's text, and what should stand there. Either may be empty.
  std::string wrong, right;
  std::vector<int> operands; ///< To be marked in the graph.
  /// Which of the op's `affine_map`s is at fault, counted in the order of the text; or none.
  int markedMap = none;
  /// The rule differs between versions of MLIR, so it proves nothing about IR that verified.
  bool someVersionsAccept = false;
  std::vector<std::string> notes; ///< What was seen, a sentence each.
  HeatMap heat;
  Table forms; ///< An op before and after a pass, and one evaluation of each.
};

/// Why an op does not verify, if an explainer knows.
std::optional<Explanation> explainInvalidOp(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
