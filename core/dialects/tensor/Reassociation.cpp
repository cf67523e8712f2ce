// Explains the groups of an expand_shape or a collapse_shape. The memref dialect has the same two ops.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Accessors.h"
#include "core/ir/Scan.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>
#include <numeric>

namespace lowerscope {
namespace {

/// An `expand_shape` or a `collapse_shape`: each dimension of the lower rank is a group of those of the
/// higher.
class Regrouping {
public:
  Regrouping(const Snapshot &snapshot, OpId op, std::vector<Integers> groups)
      : snapshot(snapshot), op(op), expands(snapshot.ops[op].mnemonic() == "expand_shape"),
        low(parseType(expands ? snapshot.operands(op)[0].type : snapshot.results(op)[0].type)),
        high(parseType(expands ? snapshot.results(op)[0].type : snapshot.operands(op)[0].type)),
        groups(std::move(groups)) {}

  std::optional<Explanation> run() const {
    if (!low.ranked || !high.ranked)
      return std::nullopt;
    if (std::optional<Explanation> fault = groupingFault())
      return fault;
    for (int group = 0; group < groups.size(); ++group)
      if (std::optional<Explanation> fault = sizeFault(group))
        return fault;
    return expands ? outputShapeFault() : strideFault();
  }

private:
  std::string_view lowName() const { return expands ? "source" : "result"; }
  std::string_view highName() const { return expands ? "result" : "source"; }

  std::vector<Dim> dimsOf(int group) const {
    std::vector<Dim> dims;
    for (int64_t dim : groups[group])
      if (dim >= 0 && dim < high.rank())
        dims.push_back(high.dims[dim]);
    return dims;
  }

  std::string sizesOf(int group) const {
    return join(dimsOf(group) | std::views::transform(&Dim::text), "×");
  }

  Explanation fault(std::string headline, std::string advice, int faultyGroup = none) const {
    Explanation out{.kind = FindingKind::Reshape,
                    .headline = std::move(headline),
                    .advice = std::move(advice),
                    .operands = {0}};
    out.table.header = {"group", std::string(highName()), std::string(lowName())};
    for (int group = 0; group < std::max<int>(groups.size(), low.rank()); ++group) {
      bool exists = group < groups.size();
      out.table.rows.push_back(
          {{exists ? concat('[', join(groups[group], ", "), ']') : "none", exists ? sizesOf(group) : "·",
            group < low.rank() ? low.dims[group].text() : "·"},
           group == faultyGroup || !exists || group >= low.rank()});
    }
    return out;
  }

  std::optional<Explanation> groupingFault() const {
    if (low.rank() > high.rank())
      return fault(concat("This ", snapshot.ops[op].name, expands ? " lowers" : " raises", " the rank."),
                   concat("Use ", expands ? "collapse_shape" : "expand_shape", " for that."));
    if (groups.size() != low.rank())
      return fault(
          concat("The op has ", counted(groups.size(), "group"), "; its ", lowName(), " has rank ",
                 low.rank(), '.'),
          concat("Each dimension of the ", lowName(), " needs one group, even if it stays as it is."));
    if (groups.empty() && std::ranges::count(high.dims, 1, &Dim::size) < high.rank())
      return fault(concat("A ", lowName(), " of rank 0 holds one element; the ", highName(), " is ",
                          spellType(high.text), '.'),
                   concat("Every size of the ", highName(), " must be 1."));
    std::string rule = concat("The groups must list dimensions 0 to ", high.rank() - 1, " of the ",
                              highName(), " once each, in order. To reorder dimensions, transpose.");
    int next = 0;
    for (int group = 0; group < groups.size(); ++group)
      for (int64_t dim : groups[group]) {
        if (dim >= high.rank())
          return fault(concat("Group ", group, " names dimension ", dim, "; the ", highName(), " has rank ",
                              high.rank(), '.'),
                       rule, group);
        if (dim != next++)
          return fault(concat("Group ", group, " names dimension ", dim, " where ", next - 1, " comes next."),
                       rule, group);
      }
    if (!groups.empty() && next < high.rank())
      return fault(concat("Dimension ", next, " of the ", highName(), " is in no group."), rule,
                   int(groups.size()) - 1);
    return std::nullopt;
  }

  std::optional<Explanation> sizeFault(int group) const {
    auto productOf = [&](int which) { return Dim{elementCount(dimsOf(which)).value_or(Dim::dynamic)}; };
    Dim product = productOf(group), size = low.dims[group];
    if (product == size)
      return std::nullopt;
    Explanation out =
        fault(concat("Group ", group, " of the ", highName(), " is ", sizesOf(group),
                     groups[group].size() > 1 ? " = " + product.text() : "", "; dimension ", group,
                     " of the ", lowName(), " is ", size.text(), '.'),
              product.conflictsWith(size) ? "A group keeps its number of elements."
                                          : "A dimension is dynamic exactly if its group has a dynamic one. "
                                            "Any other knowledge needs a cast of its own.",
              group);
    std::vector<Dim> dims(groups.size());
    std::ranges::transform(std::views::iota(0, int(groups.size())), dims.begin(), productOf);
    suggestType(out, concat("These groups need this ", lowName(), ':'), low, collapsedType(dims));
    return out;
  }

  /// Empty where the groups cannot be collapsed, or the layout is not known.
  std::string collapsedType(const std::vector<Dim> &dims) const {
    Type right = low;
    std::tie(right.element, right.memorySpace) = std::tie(high.element, high.memorySpace);
    if (high.container != Container::MemRef)
      return withDims(right, dims);
    right.layout = {};
    std::optional<Strides> wide = stridesOf(high);
    if (high.layout.empty() || !wide || strideFault())
      return high.layout.empty() ? withDims(right, dims) : "";
    Strides layout{.offset = wide->offset};
    for (Integers group : groups) {
      if (group.empty())
        return {};
      while (group.size() > 1 && high.dims[group.back()].size == 1)
        group.pop_back();
      // A dynamic size may turn out to be 1, and then its stride says nothing.
      layout.strides.push_back(group.size() == 1 || high.dims[group.back()].isStatic()
                                   ? wide->strides[group.back()]
                                   : std::nullopt);
    }
    return withDims(right, dims, layout);
  }

  std::optional<Explanation> outputShapeFault() const {
    std::optional<Integers> stated = integersAttribute(snapshot, op, "static_output_shape");
    for (int group = 0; !stated && group < groups.size(); ++group) {
      if (std::ranges::count(dimsOf(group), Dim::dynamic, &Dim::size) < 2)
        continue;
      Explanation out = fault(concat("Group ", group, " splits one size into ", sizesOf(group),
                                     ", and more than one unknown size cannot be worked out."),
                              "Make all but one of them static, or use a reshape that takes the sizes. From "
                              "MLIR 19 on, output_shape gives them.",
                              group);
      out.someVersionsAccept = true;
      return out;
    }
    if (!stated)
      return std::nullopt;
    if (stated->size() != high.rank())
      return fault(concat("output_shape has ", counted(stated->size(), "size"), "; the result has rank ",
                          high.rank(), '.'),
                   "output_shape lists every size of the result, static or not.");
    for (int dim = 0; dim < high.rank(); ++dim)
      if ((*stated)[dim] >= 0 && high.dims[dim].conflictsWith({(*stated)[dim]}))
        return fault(concat("output_shape gives dimension ", dim, " the size ", (*stated)[dim],
                            "; in the result it is ", high.dims[dim].size, '.'),
                     "output_shape and the result's type must agree.");
    return std::nullopt;
  }

  std::optional<Explanation> strideFault() const {
    std::optional<Strides> layout = stridesOf(high);
    for (int group = 0; layout && group < groups.size(); ++group)
      for (int64_t dim : groups[group] | std::views::drop(1)) {
        std::optional<int64_t> dense = times(layout->strides[dim], high.dims[dim].known()),
                               has = layout->strides[dim - 1];
        if (dense && has && dense != has && high.dims[dim - 1].size != 1 && high.dims[dim].size != 1)
          return fault(concat("Dimensions ", dim - 1, " and ", dim, " are not contiguous: the stride is ",
                              *has, ", not ", *dense, '.'),
                       "Collapsing moves no data. Copy the memref into a dense buffer first.", group);
      }
    return std::nullopt;
  }

  const Snapshot &snapshot;
  OpId op;
  bool expands;
  Type low, high;
  std::vector<Integers> groups;
};

std::optional<Explanation> explainReassociation(const Snapshot &snapshot, OpId op) {
  if (!isOneOf(snapshot.ops[op].mnemonic(), {"expand_shape", "collapse_shape"}) ||
      snapshot.operands(op).empty() || snapshot.results(op).empty())
    return std::nullopt;
  std::optional<std::vector<std::string>> list = listAttribute(snapshot, op, "reassociation");
  if (!list)
    return std::nullopt;
  std::vector<Integers> groups;
  for (std::string_view group : *list)
    groups.push_back(parseIntegers(group).value_or(Integers()));
  return Regrouping(snapshot, op, std::move(groups)).run();
}

const Registered<Explainer> explainer({"tensor-reassociation", explainReassociation});

} // namespace
} // namespace lowerscope
