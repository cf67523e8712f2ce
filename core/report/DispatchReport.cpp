#include "core/report/DispatchReport.h"

#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"

namespace lowerscope {

DispatchCells cellsOf(const Dispatch &dispatch) {
  std::vector<std::string> ops, places, levels;
  for (const Origin &origin : dispatch.origins) {
    const InputOp &input = origin.input;
    ops.push_back(concat(input.name, " (line ", input.where.line,
                         origin.evidence == Evidence::Inferred ? ", inferred)" : ")"));
    if (const SourcePoint *frame = modelFrame(input.stack);
        frame && std::ranges::count(places, shortPlace(*frame)) == 0)
      places.push_back(shortPlace(*frame));
  }
  for (const Tiling &tiling : dispatch.tileSizes)
    levels.push_back(concat(tiling.level, ' ', tiling.sizes));
  return {.ops = join(ops, ", "),
          .modelLines = join(places, ", "),
          .tileSizes = join(levels, ", "),
          .vectorTypes = join(dispatch.vectorTypes, ", "),
          .stack = dispatch.stackBytes ? counted(*dispatch.stackBytes, "byte") : ""};
}

std::string dispatchesText(const std::vector<Dispatch> &dispatches) {
  constexpr int widest = 600;
  std::string out;
  for (const Dispatch &dispatch : dispatches) {
    DispatchCells cells = cellsOf(dispatch);
    Rows rows{
        {"computes", shorten(cells.ops, widest)},
        {"stands for", dispatch.twins.empty()
                           ? ""
                           : counted(dispatch.twins.size(), "equal dispatch", "equal dispatches") + " too"},
        {"model", shorten(cells.modelLines, widest)},
        {"tile sizes", cells.tileSizes},
        {"vectors", shorten(cells.vectorTypes, widest)},
        {"stack", cells.stack},
        {"steps",
         concat(dispatch.steps.size(), ", from ", dispatch.steps.front(), " to ", dispatch.steps.back(),
                dispatch.tiledStep == none ? ""
                                           : concat("; its tile sizes are chosen in ", dispatch.tiledStep))}};
    std::erase_if(rows, [](const std::vector<std::string> &row) { return row[1].empty(); });
    out += concat(out.empty() ? "" : "\n", '@', dispatch.name, '\n', columns(rows, "  "));
  }
  return out.empty() ? "No step has a function.\n" : out;
}

std::string dispatchesJson(const std::vector<Dispatch> &dispatches) {
  Json list = Json::array();
  for (const Dispatch &dispatch : dispatches) {
    Json origins = Json::array(), tiles = Json::object();
    for (const Origin &origin : dispatch.origins)
      origins.push_back(originJson(origin));
    // A scalable size, or a list that names more than numbers, stays text.
    for (const Tiling &tiling : dispatch.tileSizes)
      tiles[tiling.level] = Json::accept(tiling.sizes) ? Json::parse(tiling.sizes) : Json(tiling.sizes);
    list.push_back({{"name", dispatch.name},
                    {"origins", origins},
                    {"steps", dispatch.steps},
                    {"merged", dispatch.twins.size()},
                    {"tile_sizes", tiles},
                    {"vector_types", dispatch.vectorTypes},
                    {"stack_bytes", dispatch.stackBytes ? Json(dispatch.stackBytes.value_or(0)) : Json()}});
  }
  return document("dispatches", {{"dispatches", list}});
}

} // namespace lowerscope
