// Splices the dump of one op into its module, at a cost that does not depend on the rest of the module.
#pragma once

#include "core/ir/IrText.h"
#include "core/trace/OuterNames.h"
#include "core/trace/Pipeline.h"

#include <optional>

namespace lowerscope {

/// What a dump says about the op that it shows.
struct OpHeading {
  std::string name;
  std::string symbol; ///< Its value, without quotes.
  bool operator==(const OpHeading &) const = default;
};

OpHeading readHeading(std::string_view printedOp);

/// A printed module as a tree of ops, into which the dump of one op can be spliced at a cost that
/// does not depend on the rest. It goes by the printer's indentation, and opens ops only on demand.
class Outline {
public:
  /// Child positions from the top module down. Valid until an op on the way is replaced.
  using Path = std::vector<int>;

  explicit Outline(IrTextPtr module);

  /// Every op that a pass could have run on and that has this heading, in the order of the text.
  std::vector<Path> find(const OpHeading &heading);

  /// The op's own lines, as they were dumped or as they stand in the op around it.
  std::string_view textAt(const Path &path);
  /// Empty where none was printed.
  std::string_view locationAt(const Path &path);
  Anchor anchorAt(const Path &path);
  /// The op as a dump of it alone would show it.
  IrText extract(const Path &path);

  /// Whether replacing the op with this dump would leave its text as it is.
  bool shows(const Path &path, const IrText &op);

  /// Whether the op is directly in the top module, and no op with a body follows it there.
  bool isLastFunction(const Path &path);

  /// The path that an op added at the end of the top module gets.
  Path pathOfNext();

  /// `path` may lie beyond the end of the top module, which then grows. The op's values and distinct
  /// attributes get the numbers that they have in the module.
  void replace(const Path &path, IrTextPtr op);
  bool canReplace(const Path &path);

  IrText render() const;

private:
  /// A run of lines: one op, or lines of the op around it.
  struct Piece {
    IrTextPtr source;
    std::string_view text;
    int firstLine = 0;
    int indent = 0;
    bool isOp = false;
    bool spellsDialect = false; ///< `builtin.module`, where the dump of it alone says `module`.
    OpHeading heading;
    std::vector<Piece> parts; ///< Empty until opened.
    std::vector<int> children;
    std::string values; ///< Once opened: the text that defines the values of its regions.
  };

  static Piece wholeOp(IrTextPtr op);
  static void open(Piece &piece);
  static void collect(Piece &piece, const OpHeading &heading, Path &path, std::vector<Path> &found);
  static void render(const Piece &piece, int indent, IrText &out, int &line);
  Piece &at(const Path &path);

  IrTextPtr fitted(const Path &path, IrTextPtr op);

  Piece root;
  int64_t nextDistinctId = int64_t(1) << 32; ///< Beyond any that a print has.
};

} // namespace lowerscope
