// Explains an elementwise op or a broadcast whose shapes do not fit together.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// The shapes that an op combines element by element, and then its result's.
class Combination {
public:
  Combination(const Snapshot &snapshot, OpId op, int count) : name(snapshot.ops[op].name) {
    for (int i = 0; i < count; ++i)
      if (Type type = parseType(snapshot.operands(op)[i].type); type.ranked) {
        rows.push_back({concat("operand ", i), std::move(type)});
        operands.push_back(i);
      }
    isComplete = rows.size() == count;
    result = parseType(snapshot.results(op)[0].type);
  }

  /// Sizes of 1 stretch, and a lower rank is aligned at the last dimension.
  std::optional<Explanation> stretched(bool resultIsGiven) const {
    int rank = 0;
    for (const ShapeRow &row : rows)
      rank = std::max(rank, row.type.rank());
    std::vector<Dim> common(rank, Dim{1});
    std::vector<int> giver(rank);
    for (int row = 0; row < rows.size(); ++row)
      for (int dim = rank - rows[row].type.rank(), own = 0; dim < rank; ++dim, ++own) {
        Dim size = rows[row].type.dims[own];
        if (size.size == 1 || (!size.isStatic() && common[dim].size != 1))
          continue;
        if (common[dim].size != 1 && common[dim].conflictsWith(size))
          return fault(
              concat("Dimension ", dim, " is ", common[dim].size, " in ", rows[giver[dim]].label, " and ",
                     size.size, " in ", rows[row].label, ", and neither is 1."),
              "Sizes are matched from the last dimension, and only a size of 1 stretches. Reshape or "
              "transpose an operand so that its sizes line up.",
              row);
        common[dim] = size;
        giver[dim] = row;
      }
    if (!result.ranked || !isComplete)
      return std::nullopt;
    bool fits = resultIsGiven ? result.rank() >= rank : result.rank() == rank;
    for (int dim = 0; fits && dim < rank; ++dim)
      fits = (resultIsGiven && common[dim].size == 1) ||
             !common[dim].conflictsWith(result.dims[result.rank() - rank + dim]);
    if (fits)
      return std::nullopt;
    if (resultIsGiven)
      return fault(
          concat(spellType(rows[0].type.text), " cannot be broadcast to ", spellType(result.text), '.'),
          "A broadcast adds leading dimensions and stretches sizes of 1. All other sizes stay.", 0);
    Type bare = result;
    bare.layout = {};
    Explanation out = fault(concat("The operands broadcast to ", withDims(bare, common), "; the result is ",
                                   spellType(result.text), '.'),
                            "The result has the shape that the operands broadcast to.", none);
    suggestType(out, "That is:", result, withDims(result, common));
    return out;
  }

  std::optional<Explanation> equalRanks(std::string_view dialect) const {
    auto byRank = [](const ShapeRow &row) { return row.type.rank(); };
    auto [lowest, highest] = std::ranges::minmax_element(rows, {}, byRank);
    if (rows.empty() || byRank(*lowest) == byRank(*highest))
      return std::nullopt;
    Explanation out =
        fault(concat("This ", name, " has rank ", byRank(*lowest), " in ", lowest->label, " and rank ",
                     byRank(*highest), " in ", highest->label, "; the ranks must be equal."),
              concat(dialect, " stretches sizes of 1, but adds no dimension. Reshape the operand first."),
              lowest - rows.begin());
    std::vector<Dim> dims = lowest->type.dims;
    dims.insert(dims.begin(), byRank(*highest) - byRank(*lowest), Dim{1});
    suggestType(out, "It needs:", lowest->type, withDims(lowest->type, dims));
    out.someVersionsAccept = true;
    return out;
  }

  std::optional<Explanation> equalShapes() const {
    for (int row = 0; result.ranked && row < rows.size(); ++row)
      if (!std::ranges::equal(rows[row].type.dims, result.dims, std::not_fn(&Dim::conflictsWith)))
        return fault(concat("This ", name, " has ", spellType(rows[row].type.text), " as ", rows[row].label,
                            " and gives ", spellType(result.text), "; it does not broadcast."),
                     "The operands and the result need one shape. Broadcast or reshape the operand first.",
                     row);
    return std::nullopt;
  }

private:
  /// With no row, the result is at fault.
  Explanation fault(std::string headline, std::string advice, int faultyRow) const {
    std::vector<ShapeRow> shown = rows;
    shown.push_back({"result", result});
    shown[faultyRow == none ? rows.size() : faultyRow].isFaulty = true;
    return {.kind = FindingKind::Broadcast,
            .headline = std::move(headline),
            .table = shapeTable(shown, true),
            .advice = std::move(advice),
            .operands = faultyRow == none ? std::vector<int>() : std::vector{operands[faultyRow]}};
  }

  std::string_view name;
  std::vector<ShapeRow> rows;
  std::vector<int> operands; ///< By row.
  Type result;
  bool isComplete = false;
};

std::optional<Explanation> explainBroadcasts(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  if (op.results.size() != 1 || op.operands.size() == 0)
    return std::nullopt;
  if (op.is(Trait::Broadcast))
    return Combination(snapshot, id, 1).stretched(true);
  int count = countElementwiseOperands(op);
  if (count == 0)
    return std::nullopt;
  Combination combination(snapshot, id, count);
  if (op.info->broadcasting == Broadcasting::None)
    return combination.equalShapes();
  std::optional<Explanation> fault = combination.stretched(false);
  return fault || op.info->broadcasting == Broadcasting::Ranks
             ? fault
             : combination.equalRanks(op.info->dialect->title.empty() ? op.dialect()
                                                                      : op.info->dialect->title);
}

const Registered<Explainer> explainer({"broadcasts", explainBroadcasts, Explainer::Shapes});

} // namespace
} // namespace lowerscope
