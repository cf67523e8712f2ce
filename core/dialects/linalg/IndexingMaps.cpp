// Explains a structured op whose indexing maps do not fit its loops or its operands.
#include "core/explain/Explainers.h"

#include "core/dialects/linalg/LoopNest.h"
#include "core/support/Text.h"

#include <algorithm>
#include <functional>

namespace lowerscope {
namespace {

class Checker {
public:
  Checker(const LoopNest &nest, const Snapshot &snapshot, OpId op)
      : nest(nest), snapshot(snapshot), op(op), name(snapshot.ops[op].name) {}

  std::optional<Explanation> run() const {
    if (nest.maps.size() != nest.operands.size())
      return mapCount();
    for (int operand = 0; operand < nest.operands.size(); ++operand) {
      if (!nest.maps[operand].symbols.empty())
        return symbols(operand);
      if (nest.maps[operand].dims.size() != nest.loops)
        return loopCount(operand);
      if (!nest.isIndexed(operand))
        return rank(operand);
    }
    for (int loop = 0; loop < nest.loops; ++loop)
      if (giverOf(loop) == none)
        return unboundedLoop(loop);
    for (int operand = 0; operand < nest.operands.size(); ++operand)
      for (int dim = 0; dim < nest.operands[operand].rank(); ++dim)
        if (std::optional<Explanation> fault = sizeFault(operand, dim))
          return fault;
    return std::nullopt;
  }

private:
  using Describe = std::function<std::string(int operand)>;

  /// The first operand that gives the loop a size; with `size`, that size.
  int giverOf(int loop, std::optional<int64_t> size = {}) const {
    for (int operand = 0; operand < nest.operands.size(); ++operand)
      if (std::optional<Dim> along = nest.sizeAlong(operand, loop); along && (!size || along->size == *size))
        return operand;
    return none;
  }

  std::string resultsOf(int operand) const {
    return operand < nest.maps.size() ? concat('(', join(nest.maps[operand].results, ", "), ')') : "no map";
  }

  Explanation start(std::string headline, std::vector<int> faulty, std::string column,
                    const Describe &describe) const {
    Explanation out{.kind = FindingKind::IndexingMap,
                    .headline = std::move(headline),
                    .operands = std::move(faulty),
                    .markedAttribute = "indexing_maps"};
    out.table.header = {"#", "type", std::move(column)};
    for (int loop = 0; loop < nest.loops; ++loop)
      out.table.header.push_back(concat('d', loop));
    for (int operand = 0; operand < nest.operands.size(); ++operand) {
      bool isOutput = operand >= nest.operands.size() - nest.outputs;
      TableRow row{{concat(operand, isOutput ? " out" : ""), shortType(nest.operands[operand].text),
                    describe(operand)},
                   std::ranges::count(out.operands, operand) > 0};
      bool fitsLoops = operand < nest.maps.size() && nest.maps[operand].dims.size() == nest.loops;
      for (int loop = 0; loop < nest.loops; ++loop) {
        std::optional<Dim> size = fitsLoops ? nest.sizeAlong(operand, loop) : std::nullopt;
        row.cells.push_back(size ? size->text() : "·");
      }
      out.table.rows.push_back(std::move(row));
    }
    return out;
  }

  Explanation start(std::string headline, std::vector<int> faulty) const {
    return start(std::move(headline), std::move(faulty), "map gives",
                 [this](int operand) { return resultsOf(operand); });
  }

  /// A map over all the loops that suits the operand's sizes. The results that it has are kept
  /// where they do; others take a loop of their size, innermost first as in a broadcast.
  std::optional<AffineMap> fittingMap(int operand) const {
    const std::vector<Dim> &dims = nest.operands[operand].dims;
    std::vector<int64_t> sizes = nest.loopSizes(operand);
    auto fits = [&](int dim, int loop) {
      return !dims[dim].isStatic() || sizes[loop] == Dim::dynamic || sizes[loop] == dims[dim].size;
    };
    AffineMap map{.results = std::vector<std::string>(dims.size())};
    for (int loop = 0; loop < nest.loops; ++loop)
      map.dims.push_back(concat('d', loop));
    std::vector<bool> used(nest.loops);
    for (int dim = 0; nest.isIndexed(operand) && dim < dims.size(); ++dim) {
      std::optional<int> loop = nest.maps[operand].plainDim(dim);
      if (loop && *loop < nest.loops && fits(dim, *loop) && nest.maps[operand].dims.size() >= nest.loops) {
        map.results[dim] = map.dims[*loop];
        used[*loop] = true;
      } else if (!loop && nest.maps[operand].evaluate(dim, std::vector<int64_t>(nest.loops))) {
        map.results[dim] = nest.maps[operand].results[dim];
      }
    }
    for (int dim = int(dims.size()) - 1; dim >= 0; --dim) {
      for (int loop = nest.loops - 1; loop >= 0 && map.results[dim].empty(); --loop) {
        if (used[loop] || !fits(dim, loop))
          continue;
        map.results[dim] = map.dims[loop];
        used[loop] = true;
      }
      if (map.results[dim].empty() && dims[dim].size != 1)
        return std::nullopt;
      if (map.results[dim].empty())
        map.results[dim] = "0";
    }
    return map;
  }

  /// Adds the operand's map, and one that suits it where there is one. Says whether there is.
  bool offerMap(Explanation &out, int operand) const {
    if (!nest.hasWrittenMaps)
      return false;
    if (operand < nest.maps.size()) {
      out.wrong = nest.maps[operand].text();
      out.markedEntry = operand;
    }
    if (std::optional<AffineMap> map = fittingMap(operand); map && map->text() != out.wrong)
      out.right = map->text();
    return !out.right.empty();
  }

  Explanation mapCount() const {
    std::vector<int> without;
    for (int operand = nest.maps.size(); operand < nest.operands.size(); ++operand)
      without.push_back(operand);
    Explanation out = start(concat("This ", name, " has ", counted(nest.maps.size(), "indexing map"), " for ",
                                   counted(nest.operands.size(), "operand"), '.'),
                            without);
    out.advice =
        "Every operand needs exactly one map, in the order of the operands. Scalars and outs count too.";
    if (without.empty()) {
      out.wrong = nest.maps.back().text();
      out.markedEntry = int(nest.maps.size()) - 1;
      out.advice += " This one is left over:";
    } else if (offerMap(out, without[0])) {
      out.advice +=
          concat(" If it is the map of operand ", without[0], " that is missing, this one suits its sizes:");
    }
    return out;
  }

  Explanation symbols(int operand) const {
    Explanation out = start(
        concat("The map for operand ", operand, " has symbols; an indexing map may have none."), {operand});
    out.advice =
        "An indexing map depends on the loops alone. Put a constant in each symbol's place, or read the "
        "operand with tensor.extract in the body.";
    out.wrong = nest.maps[operand].text();
    out.markedEntry = operand;
    return out;
  }

  Explanation loopCount(int faulty) const {
    int has = nest.maps[faulty].dims.size();
    std::vector<int> all;
    for (int operand = 0; operand < nest.operands.size(); ++operand)
      if (nest.maps[operand].dims.size() != nest.loops)
        all.push_back(operand);
    bool mapsAgree =
        std::ranges::all_of(nest.maps, [&](const AffineMap &map) { return map.dims.size() == has; });
    Explanation out = start(
        concat(mapsAgree ? "Every map" : concat("The map for operand ", faulty), " has ",
               counted(has, "loop dimension"), "; this ", name, " has ", counted(nest.loops, "loop"), '.'),
        all, "map takes", [&](int operand) {
          int takes = nest.maps[operand].dims.size();
          return counted(takes, "dim") + (takes == nest.loops ? "" : concat(", needs ", nest.loops));
        });
    if (mapsAgree) {
      out.advice =
          concat("The loops are counted from iterator_types. The maps agree with each other, so give it ",
                 counted(has, "entry", "entries"), '.');
      return out;
    }
    std::string every =
        nest.loops == 1 ? "the one loop dimension" : concat("all ", nest.loops, " loop dimensions");
    out.advice = nest.operands[faulty].rank() == 0
                     ? concat("A scalar is read at every point of the loops, so its map takes ", every,
                              " and returns none")
                     : concat("A map takes ", every,
                              ", even those that it does not use, and returns one index for each "
                              "dimension of its operand");
    out.advice += offerMap(out, faulty) ? ':' : '.';
    return out;
  }

  Explanation rank(int faulty) const {
    int has = nest.operands[faulty].rank(), indices = nest.maps[faulty].results.size();
    Explanation out =
        start(nest.hasWrittenMaps ? concat("The map for operand ", faulty, " has ",
                                           counted(indices, "result"), "; that operand has rank ", has, '.')
                                  : concat("Operand ", faulty, " has rank ", has, "; this ", name,
                                           " needs rank ", indices, " there."),
              {faulty}, "map gives", [&](int operand) {
                return resultsOf(operand) +
                       (nest.isIndexed(operand) ? "" : concat(" for rank ", nest.operands[operand].rank()));
              });
    out.advice = "A map returns one index for each dimension of its operand. ";
    if (offerMap(out, faulty))
      out.advice += "This one suits the operand's sizes:";
    else
      out.advice +=
          concat(has < indices ? "Expand" : "Collapse", " the operand to rank ", indices, " first, or ",
                 nest.hasWrittenMaps ? concat("give the map ", counted(has, "result"), '.')
                                     : concat("use an op that takes rank ", has, '.'));
    return out;
  }

  Explanation unboundedLoop(int loop) const {
    std::vector<int> users;
    for (int operand = 0; operand < nest.operands.size(); ++operand)
      for (int dim = 0; dim < nest.operands[operand].rank(); ++dim)
        if (nest.maps[operand].mentions(dim, loop) && (users.empty() || users.back() != operand))
          users.push_back(operand);
    Explanation out =
        start(concat("No operand gives loop d", loop, " its size, so the maps cannot be inverted."), users);
    out.advice =
        concat("A loop runs as far as an operand's dimension that is indexed by that loop alone. d", loop,
               users.empty() ? " is in no map's results: remove the loop, or index an operand with it."
                             : " appears only inside expressions: add an operand that it indexes alone, as "
                               "the window of a pooling op does.");
    return out;
  }

  std::optional<Explanation> sizeFault(int operand, int dim) const {
    Dim size = nest.operands[operand].dims[dim];
    std::vector<int64_t> sizes = nest.loopSizes();
    std::optional<int> loop = nest.maps[operand].plainDim(dim);
    if (!size.isStatic())
      return std::nullopt;
    if (!loop)
      return reachFault(operand, dim, sizes);
    if (sizes[*loop] == size.size || sizes[*loop] == Dim::dynamic)
      return std::nullopt;
    Explanation out =
        start(concat("Loop d", *loop, " has size ", sizes[*loop], " in operand ",
                     giverOf(*loop, sizes[*loop]), ", but size ", size.size, " in operand ", operand, '.'),
              {operand});
    out.advice = size.size == 1 ? "linalg does not broadcast a dimension of size 1 by itself. "
                                : "All dimensions that one loop indexes must have the same size. ";
    if (offerMap(out, operand))
      out.advice += "This map suits the operand's sizes:";
    else
      out.advice += concat("Dimension ", dim, " of operand ", operand, " needs size ", sizes[*loop], '.');
    return out;
  }

  /// For an index such as `d0 + d1`: whether it stays inside the dimension at the first and last point.
  std::optional<Explanation> reachFault(int operand, int dim, std::vector<int64_t> last) const {
    const AffineMap &map = nest.maps[operand];
    for (int loop = 0; loop < nest.loops; ++loop)
      if (--last[loop] < 0 && map.mentions(dim, loop))
        return std::nullopt;
    std::optional<int64_t> begin = map.evaluate(dim, std::vector<int64_t>(nest.loops)),
                           end = map.evaluate(dim, last);
    if (!begin || !end)
      return std::nullopt;
    int64_t lowest = std::min(*begin, *end), highest = std::max(*begin, *end),
            size = nest.operands[operand].dims[dim].size;
    if (lowest >= 0 && (highest < size || size == 0))
      return std::nullopt;
    Explanation out = start(concat("The index ", map.results[dim], " reaches ", lowest < 0 ? lowest : highest,
                                   "; dimension ", dim, " of operand ", operand, " has size ", size, '.'),
                            {operand});
    out.advice = lowest < 0 ? "An index may not be negative at any point of the loops."
                            : concat("With these loop sizes, that dimension needs a size of at least ",
                                     uint64_t(highest) + 1, ". Pad the operand, or make the loops shorter.");
    if (*end < *begin && isSlice(operand))
      out.advice = concat(
          "The operand is a slice, as tiling makes them. Tiling takes an index to grow with its loop, and ",
          map.results[dim],
          " falls, so the slice gets the wrong offset and size. Do not tile that loop, or reverse the "
          "operand in an op of its own.");
    if (nest.hasWrittenMaps)
      out.markedEntry = operand;
    return out;
  }

  bool isSlice(int operand) const {
    OpId definer = snapshot.definer(snapshot.operands(op)[operand].value);
    return definer != none && snapshot.ops[definer].is(Trait::Slice);
  }

  const LoopNest &nest;
  const Snapshot &snapshot;
  OpId op;
  std::string_view name;
};

std::optional<Explanation> explainIndexingMaps(const Snapshot &snapshot, OpId op) {
  std::optional<LoopNest> nest = readLoopNest(snapshot, op);
  return nest ? Checker(*nest, snapshot, op).run() : std::nullopt;
}

const Registered<Explainer> explainer({"linalg-indexing-maps", explainIndexingMaps});

} // namespace
} // namespace lowerscope
