#include "core/report/HistoryReport.h"

#include "core/analysis/Phases.h"
#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

Json entryJson(const Analysis &analysis, const AncestryEntry &entry, const std::stop_token &stop) {
  SnapshotPtr snapshot = analysis.snapshot(entry.step, stop);
  Json ops = opsJson(*snapshot, entry.step, entry.ops), types = Json::array();
  bool isGuessed = false;
  for (size_t i = 0; i < entry.ops.size(); ++i) {
    isGuessed |= std::ranges::any_of(snapshot->results(entry.ops[i]), &Value::isGuessed);
    ops[i]["evidence"] = evidenceName(entry.evidences[i]);
    for (const Value &result : snapshot->results(entry.ops[i]))
      if (!result.type.empty())
        types.push_back(result.type);
  }
  return {{"step", entry.step},
          {"pass", analysis.trace().steps[entry.step].pass},
          {"ops", ops},
          {"types", types},
          {"guessed", isGuessed},
          {"evidence", evidenceName(entry.evidence)},
          {"by", evidenceSource(entry.evidence)},
          {"dispatch", entry.kernel.empty() ? Json() : Json(entry.kernel)},
          {"touched", entry.touched},
          {"principal", opJson(*snapshot, entry.step, entry.principal)}};
}

Json typesJson(const Analysis &analysis, const std::vector<TypeStage> &stages) {
  Json list = Json::array();
  for (size_t i = 0; i < stages.size(); ++i) {
    const TypeStage &stage = stages[i];
    list.push_back({{"step", stage.step},
                    {"pass", analysis.trace().steps[stage.step].pass},
                    {"op", opJson(*analysis.plainSnapshot(stage.step), stage.step, stage.op)},
                    {"type", stage.type},
                    {"guessed", stage.isGuessed},
                    {"verdict", i == 0 ? Json() : Json(verdictName(stage.verdict))},
                    {"dimensions",
                     i == 0 ? std::vector<int>() : diffTypes(stages[i - 1].type, stage.type).changedDims}});
  }
  return list;
}

Json chainJson(const Analysis &analysis, const CastsInStep &found) {
  Json casts = Json::array();
  for (const Cast &cast : found.chain.casts)
    casts.push_back({{"op", opJson(*analysis.plainSnapshot(found.step), found.step, cast.op)},
                     {"from", cast.from},
                     {"to", cast.to},
                     {"forgets", cast.forgets},
                     {"assumes", cast.assumes},
                     {"contradicts", cast.contradicts},
                     {"note", cast.note}});
  return {{"step", found.step}, {"chain", found.chain.text}, {"casts", casts}};
}

std::string quoteModel(const std::vector<SourcePoint> &stack, const SourceRoots &roots) {
  const SourcePoint *frame = modelFrame(stack);
  std::optional<std::filesystem::path> path = frame ? findUnderRoots(frame->file, roots) : std::nullopt;
  if (!path)
    return {};
  std::string text = readText(*path);
  std::vector<std::string_view> lines = splitLines(text);
  return frame->line < 1 || frame->line > lines.size()
             ? ""
             : concat("    ", frame->line, " | ", shorten(trim(lines[frame->line - 1]), 150), '\n');
}

std::string originsText(const std::vector<Origin> &origins, const SourceRoots &roots) {
  constexpr size_t mostOrigins = 10;
  std::string out = origins.empty() ? "No op of the input is known to be its origin.\n" : "Comes from\n";
  for (const Origin &origin : origins | std::views::take(mostOrigins)) {
    const InputOp &input = origin.input;
    std::string stack = stackText(input.stack, "    ");
    size_t firstLine = stack.find('\n') + 1;
    out += concat("  ", input.name, ", ", input.where.file, ':', input.where.line,
                  origin.evidence == Evidence::Inferred ? " (inferred)\n" : "\n", stack.substr(0, firstLine),
                  quoteModel(input.stack, roots), &origin == origins.data() ? stack.substr(firstLine) : "");
  }
  return origins.size() > mostOrigins
             ? concat(out, "  and ", origins.size() - mostOrigins, " more, which --json lists\n")
             : out;
}

} // namespace

std::string historyJson(const Analysis &analysis, const OpHistory &history, const std::stop_token &stop) {
  Json origins = Json::array(), steps = Json::array(), casts = Json::array();
  for (const Origin &origin : history.ancestry.origins)
    origins.push_back(originJson(origin));
  for (const AncestryEntry &entry : history.ancestry.steps)
    steps.push_back(entryJson(analysis, entry, stop));
  for (const CastsInStep &found : history.casts)
    casts.push_back(chainJson(analysis, found));
  return document("history",
                  {{"selected", opsJson(*analysis.plainSnapshot(history.step), history.step, history.ops)},
                   {"origins", origins},
                   {"steps", steps},
                   {"type_history", typesJson(analysis, history.types)},
                   {"cast_chains", casts}});
}

std::string historyText(const Analysis &analysis, const OpHistory &history, const SourceRoots &roots) {
  const std::vector<Step> &steps = analysis.trace().steps;
  std::string out = concat(listOps(*analysis.plainSnapshot(history.step), history.ops), " in step ",
                           history.step, "\n\n", originsText(history.ancestry.origins, roots));
  Rows rows;
  std::string kernel;
  // In a whole compiler one op becomes hundreds, most of them within loops.
  auto describeOps = [&, isBrief = !phasesOf(analysis.trace()).empty()](const AncestryEntry &entry) {
    SnapshotPtr snapshot = analysis.plainSnapshot(entry.step);
    bool isNested = std::ranges::any_of(entry.chiefOps, [&](OpId op) {
      return op != entry.principal && snapshot->encloses(op, entry.principal);
    });
    return !isBrief
               ? concat(listOps(*snapshot, entry.chiefOps), isNested ? ", around " + entry.name : "")
               : concat(listOps(*snapshot, {entry.principal}),
                        entry.chiefOps.size() > 1 ? concat(" and ", entry.chiefOps.size() - 1, " more") : "");
  };
  for (const AncestryEntry &entry : history.ancestry.steps)
    if (entry.touched)
      rows.push_back(
          {concat(entry.step),
           concat(steps[entry.step].pass,
                  steps[entry.step].script ? ", " + shortPlace(steps[entry.step].script->where) : ""),
           std::string(evidenceName(entry.evidence)),
           entry.ops.empty()
               ? "removed"
               : concat(entry.kernel.empty() || std::exchange(kernel, entry.kernel) == entry.kernel
                            ? ""
                            : concat("in @", entry.kernel, ": "),
                        describeOps(entry))});
  out += concat("\nSteps that touch it\n", columns(rows, "  "));
  rows.clear();
  for (size_t i = 0; i < history.types.size(); ++i) {
    const TypeStage &stage = history.types[i];
    rows.push_back(
        {concat(stage.step), steps[stage.step].pass,
         concat(shorten(withAliases(stage.type, stage.aliasNames), 70), stage.isGuessed ? guessMark : ""),
         i == 0 ? ""
                : concat(verdictName(stage.verdict), " (",
                         describeTypeChange(history.types[i - 1].type, stage.type), ')')});
  }
  if (!rows.empty())
    out += concat("\nType\n", columns(rows, "  "));
  for (const auto &[step, chain] : history.casts) {
    rows.clear();
    for (const Cast &cast : chain.casts)
      rows.push_back({concat("line ", cast.line), cast.name, cast.note});
    out += concat("\nCasts in step ", step, ": ", chain.text, '\n', columns(rows, "  "));
  }
  return out;
}

} // namespace lowerscope
