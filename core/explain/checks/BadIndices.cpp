// Warns of a constant index or slice that is out of bounds.
#include "core/explain/Accesses.h"
#include "core/explain/Checks.h"
#include "core/explain/ShapeTables.h"
#include "core/explain/SliceBounds.h"
#include "core/ir/OpSignature.h"
#include "core/ir/Scan.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

std::optional<Explanation> explainSizeQuery(const Snapshot &snapshot, OpId op) {
  Type type = parseType(snapshot.operands(op)[0].type);
  int64_t dim = constantInteger(snapshot, snapshot.operands(op)[1].value).value_or(0);
  if (type.rank() == 0 || (dim >= 0 && dim < type.rank()))
    return std::nullopt;
  return Explanation{.headline = concat("This ", snapshot.ops[op].name, " asks for dimension ", dim, " of ",
                                        spellType(type.text), '.'),
                     .advice = concat("The dimensions are 0 to ", type.rank() - 1,
                                      ". For any other, the answer is undefined."),
                     .operands = {0}};
}

std::optional<Explanation> explainAccesses(std::string_view name, const std::vector<Access> &accesses) {
  Explanation out{.table = {{"dim", "size", "index"}}};
  for (const Access &access : accesses) {
    auto bad = std::ranges::find_if(access.indices, [&](std::optional<int64_t> index) {
      int64_t at = index.value_or(0);
      if (at < 0 && !access.countsFromEnd)
        return true;
      // An empty dimension is indexed only in a loop that never runs.
      return index && access.size.size > 0 && (at >= access.size.size || at < -access.size.size);
    });
    bool isBad = bad != access.indices.end();
    std::string index = listText(isBad ? MixedIntegers{*bad} : access.indices);
    index = shorten(index.substr(1, index.size() - 2), 30);
    out.table.rows.push_back({{concat(access.dim), access.size.text(), index}, isBad});
    if (!isBad || !out.headline.empty())
      continue;
    out.operands = {access.operand};
    out.headline = concat("This ", name, " uses index ", index, " in dimension ", access.dim,
                          ", which has size ", access.size.text(), '.');
    out.advice =
        concat(index.starts_with('-') && !access.countsFromEnd
                   ? "An index does not count from the end here, as it does in Python: add the size first. "
                   : "The last index is one less than the size. ",
               "Nothing checks this at run time, so the op reaches memory that is not the operand's.");
  }
  return out.headline.empty() ? std::nullopt : std::optional(out);
}

std::vector<Suspect> findBadIndices(const Snapshot &snapshot) {
  std::vector<Suspect> suspects;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    std::optional<Explanation> fault;
    if (std::optional<SliceOp> slice = readSliceOp(snapshot, op, true))
      fault = explainSliceBounds(*slice);
    else if (snapshot.ops[op].is(Trait::Dim) && snapshot.operands(op).size() == 2)
      fault = explainSizeQuery(snapshot, op);
    else if (std::vector<Access> accesses = accessesOf(snapshot, op); !accesses.empty())
      fault = explainAccesses(snapshot.ops[op].name, accesses);
    if (!fault)
      continue;
    fault->kind = FindingKind::IndexOutOfBounds;
    suspects.push_back({op, std::move(*fault)});
  }
  return suspects;
}

const Registered<StepCheck> check({"indices", findBadIndices});

} // namespace
} // namespace lowerscope
