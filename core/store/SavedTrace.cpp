#include "core/store/SavedTrace.h"

#include "core/edit/Weights.h"
#include "core/examine/Examine.h"
#include "core/explain/Converters.h"
#include "core/opinfo/Registry.h"
#include "core/store/Archive.h"
#include "core/store/SavedResults.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace lowerscope {

using Json = nlohmann::json;

// Spelled out, so that renaming something in the code cannot change the format.
namespace {

constexpr std::array<std::string_view, 4> severities{"error", "warning", "remark", "note"};
constexpr std::array<std::string_view, 3> statuses{"done", "failed", "interrupted"};
constexpr std::array<std::string_view, 7> endings{"running", "finished",  "failed", "bad-input",
                                                  "crashed", "timed-out", "stopped"};

std::string partOf(int step, std::string_view what) {
  return concat("steps/", step, '/', what);
}

std::string serialize(const Json &json) {
  return withoutTempFolders(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json toJson(const std::vector<Diagnostic> &diagnostics) {
  Json list = Json::array();
  for (const Diagnostic &d : diagnostics)
    list.push_back({{"severity", severities[size_t(d.severity)]},
                    {"file", d.where.file},
                    {"line", d.where.line},
                    {"column", d.where.column},
                    {"message", d.message},
                    {"text", d.text},
                    {"step", d.step},
                    {"symbol", d.symbol}});
  return list;
}

Json toJson(const ScriptOp &script) {
  Json handles = Json::array();
  for (const Handle &handle : script.handles)
    handles.push_back({{"name", handle.name}, {"result", handle.isResult}, {"lines", handle.lines}});
  return {{"file", script.where.file},
          {"line", script.where.line},
          {"step_line", script.line},
          {"handles", handles}};
}

std::shared_ptr<const ScriptOp> scriptFrom(const Json &entry) {
  ScriptOp script{.where = {entry.at("file"), entry.at("line")}, .line = entry.at("step_line")};
  for (const Json &handle : entry.at("handles"))
    script.handles.push_back({handle.at("name"), handle.at("result"), handle.at("lines")});
  return std::make_shared<const ScriptOp>(std::move(script));
}

Json toJson(OpId op, const Decline &decline) {
  Json entry{{"op", op},
             {"logged", decline.isLogged},
             {"patterns", decline.patterns},
             {"general", decline.general},
             {"varied", decline.wasVaried},
             {"lowers_alone", decline.lowersAlone},
             {"other_pass", decline.otherPass}};
  if (decline.nearest)
    entry["nearest"] = {{"change", decline.nearest->change},
                        {"wrong", decline.nearest->wrong},
                        {"right", decline.nearest->right}};
  return entry;
}

Decline declineFrom(const Json &entry) {
  Decline decline{.isLogged = entry.at("logged"),
                  .patterns = entry.at("patterns"),
                  .general = entry.at("general"),
                  .wasVaried = entry.at("varied"),
                  .lowersAlone = entry.at("lowers_alone"),
                  .otherPass = entry.at("other_pass")};
  if (auto nearest = entry.find("nearest"); nearest != entry.end())
    decline.nearest = {nearest->at("change"), nearest->at("wrong"), nearest->at("right")};
  return decline;
}

void putText(Archive &archive, const std::string &name, const IrText &ir) {
  archive.put(name, withoutTempFolders(ir.text));
  std::string lines;
  for (const Location &location : ir.locations)
    lines.append(location ? std::string_view(*location) : "").push_back('\n');
  archive.put(name + ".locations", withoutTempFolders(lines));
}

/// The user's own files for the dialects that the trace has. The bundled ones come with every release.
Json dialectFilesOf(const Trace &trace) {
  Json files = Json::array();
  for (const DialectInfo *dialect : describedDialects()) {
    std::vector<DataFile> own = userDialectFiles(dialect->name);
    if (!own.empty() && std::ranges::any_of(trace.steps, [&](const Step &step) {
          return step.counts.byDialect.contains(dialect->name) || dialect->occursIn(step.ir->text);
        }))
      for (const DataFile &file : own)
        files.push_back(file.text);
  }
  return files;
}

class Loader {
public:
  explicit Loader(Archive archive) : archive(std::move(archive)) {}

  std::string part(const std::string &name) const {
    std::optional<std::string> content = archive.get(name);
    if (!content)
      archive.reportDamage(concat("it lacks the part '", name, "'"));
    return std::move(*content);
  }

  IrText text(const std::string &name) const {
    IrText ir{part(name)};
    LocationPool pool;
    std::string lines = part(name + ".locations");
    // The ops that one op was lowered to stand together, and share its location.
    for (std::string_view line : splitLines(lines))
      ir.locations.push_back(line.empty() ? nullptr
                             : !ir.locations.empty() && ir.locations.back() && *ir.locations.back() == line
                                 ? ir.locations.back()
                                 : pool.intern(line));
    return ir;
  }

  template <typename Enum> Enum choice(const Json &name, std::span<const std::string_view> names) const {
    size_t index = std::ranges::find(names, name.get<std::string>()) - names.begin();
    require(index < names.size());
    return Enum(index);
  }

  void require(bool holds) const {
    if (!holds)
      archive.reportDamage("its steps do not fit together");
  }

  std::vector<Diagnostic> diagnostics(const Json &list) const {
    std::vector<Diagnostic> all;
    for (const Json &d : list)
      all.push_back({.severity = choice<Severity>(d.at("severity"), severities),
                     .where = {d.at("file"), d.at("line"), d.at("column")},
                     .message = d.at("message"),
                     .text = d.at("text"),
                     .step = d.at("step"),
                     .symbol = d.value("symbol", "")});
    return all;
  }

  Step step(const Json &entry, const Trace &trace, int count) const {
    Step step{.number = int(trace.steps.size()),
              .stage = entry.at("stage"),
              .parent = entry.at("parent"),
              .before = entry.at("before"),
              .pass = entry.at("pass"),
              .options = entry.at("options"),
              .anchors = entry.at("anchors"),
              .status = choice<StepStatus>(entry.at("status"), statuses)};
    int shared = entry.at("text");
    require(step.stage >= 0 && step.stage < trace.recipe.stages.size() && shared >= 0 &&
            shared <= step.number);
    require(step.number == 0 ? step.before == none && step.parent == none
                             : step.before >= 0 && step.before < step.number);
    require(step.parent == none || (step.parent > step.number && step.parent < count));
    step.ir = shared < step.number ? trace.steps[shared].ir
                                   : std::make_shared<const IrText>(text(partOf(shared, "ir")));
    step.changed = step.number > 0 && step.ir != trace.steps[step.before].ir;
    step.counts = {entry.at("ops"), entry.at("dialects")};
    step.isMissing = entry.at("missing");
    step.optionsByAnchor = entry.value("options_by_anchor", step.optionsByAnchor);
    if (entry.contains("script")) {
      require(step.parent != none);
      step.script = scriptFrom(entry.at("script"));
    }
    return step;
  }

  Trace trace(const Json &document) const {
    Trace trace{.recipe = {.input = document.at("input"),
                           .splitMarker = document.at("split_marker"),
                           .chunk = document.at("chunk")}};
    for (const Json &stage : document.at("stages")) {
      trace.recipe.stages.push_back({.tool = stage.at("tool"),
                                     .pipeline = stage.at("pipeline"),
                                     .flags = stage.at("flags"),
                                     .environment = stage.value("environment", std::vector<std::string>())});
      trace.toolVersions.push_back(stage.at("version"));
    }
    if (document.at("has_source"))
      trace.source = verbatim(part("source"));
    const Json &steps = document.at("steps");
    require(!steps.empty() && steps.size() <= limits::steps);
    for (const Json &entry : steps)
      trace.steps.push_back(step(entry, trace, steps.size()));
    std::vector<int> depth(trace.steps.size());
    for (const Step &step : trace.steps | std::views::reverse) {
      depth[step.number] = step.parent == none ? 0 : depth[step.parent] + 1;
      require(depth[step.number] <= limits::nesting + 1);
    }
    for (const Json &pass : document.at("not_run"))
      trace.notRun.push_back({.name = pass.at("pass"),
                              .options = pass.at("options"),
                              .anchor = pass.at("anchor"),
                              .stage = pass.at("stage")});
    trace.diagnostics = diagnostics(document.at("diagnostics"));
    for (const Diagnostic &diagnostic : trace.diagnostics)
      require(diagnostic.step >= none && diagnostic.step < int(steps.size()));
    for (const Json &notice : document.at("notices"))
      trace.notices.push_back(
          {kindNamed(notice.at("kind").get<std::string>()), notice.at("headline"), notice.at("advice")});
    trace.ending = choice<Ending>(document.at("ending"), endings);
    trace.endingDetail = document.at("ending_detail");
    trace.ending = document.value("mismatch", false) ? Ending::Mismatch : trace.ending;
    trace.leftOut = document.value("left_out", trace.leftOut);
    trace.weightsHash = document.value("weights_hash", trace.weightsHash);
    trace.output = part("output");
    trace.provenance = document.at("from_dumps") ? Provenance::Dumps : Provenance::Saved;
    return trace;
  }

  Archive archive;
};

class StoredReplayer : public Replayer {
public:
  Loader loader;
  std::vector<int> textOf; ///< By step: the first step with its text, which holds the generic form.
  std::vector<bool> hasGenericForm;
  std::vector<std::optional<std::vector<Diagnostic>>> replayDiagnostics; ///< Set where there is a replay.

  std::vector<OpNames> patterns; ///< By step.

  OpNames opsWithConversionPatterns(const Trace &, const Step &step, const std::stop_token &) const override {
    return patterns[step.number];
  }

  std::map<std::pair<int, OpId>, Decline> declines; ///< By step and op.

  Decline decline(const Trace &trace, const Step &step, OpId op, bool varies,
                  const std::stop_token &stop) const override {
    if (auto found = declines.find({step.number, op}); found != declines.end())
      return found->second;
    return trace.isTrusted ? tool->decline(trace, step, op, varies, stop) : Decline();
  }

  std::shared_ptr<const Replayer> tool;

  StoredReplayer(Archive archive, std::shared_ptr<const Replayer> tool)
      : loader(std::move(archive)), tool(std::move(tool)) {}

  bool canReplay(const Trace &, const Step &step, const std::stop_token &) const override {
    return replayDiagnostics[step.number].has_value();
  }

  std::optional<Replay> replay(const Trace &, const Step &step, const std::stop_token &) const override {
    const std::optional<std::vector<Diagnostic>> &diagnostics = replayDiagnostics[step.number];
    return diagnostics ? std::optional(Replay{loader.text(partOf(step.number, "replay")), *diagnostics})
                       : std::nullopt;
  }

  AliasNamesPtr aliasNames(const Trace &, const Step &step, const std::stop_token &) const override {
    return AliasNames::in(loader.archive.get(partOf(textOf[step.number], "aliases")).value_or(""));
  }

  std::optional<IrText> genericForm(const Trace &, const Step &step, const std::stop_token &) const override {
    int first = textOf[step.number];
    return hasGenericForm[first] ? std::optional(loader.text(partOf(first, "generic"))) : std::nullopt;
  }
};

} // namespace

SavedFacts saveTrace(const Analysis &analysis, const std::string &path, const std::stop_token &stop,
                     const Execution *results) {
  SavedFacts facts;
  const Trace &trace = analysis.trace();
  const Replayer *replayer = analysis.replayerOrNull();
  Archive archive;
  Json stages = Json::array(), steps = Json::array(), notRun = Json::array(), notices = Json::array();
  for (size_t i = 0; i < trace.recipe.stages.size(); ++i) {
    const Stage &stage = trace.recipe.stages[i];
    stages.push_back(
        {{"tool", stage.tool},
         {"pipeline", stage.pipeline},
         {"flags", stage.flags},
         {"environment", stage.environment},
         {"version", i < trace.toolVersions.size() ? trace.toolVersions[i] : "version unknown"}});
  }
  std::map<IrTextPtr, int> firstWithText;
  for (const Step &step : trace.steps) {
    firstWithText.try_emplace(step.ir, step.number);
    steps.push_back({});
  }
  std::mutex writing;
  forEachInParallel(trace.steps.size(), [&](size_t number) {
    throwIfStopped(stop);
    const Step &step = trace.steps[number];
    auto first = firstWithText.find(step.ir);
    bool isNew = first->second == step.number;
    std::optional<IrText> generic =
        replayer && isNew ? replayer->genericForm(trace, step, stop) : std::nullopt;
    bool replays = replayer && step.number > 0 && (step.changed || step.status == StepStatus::Failed);
    std::optional<Replay> replay = replays ? replayer->replay(trace, step, stop) : std::nullopt;
    AliasNamesPtr names = isNew ? analysis.aliasNames(step.number, stop) : nullptr;
    bool hasWeights = isNew && printHoldsWeights(step.ir->text);
    std::scoped_lock lock(writing);
    facts.holdsWeights |= hasWeights;

    if (isNew)
      putText(archive, partOf(step.number, "ir"), *step.ir);
    if (names)
      archive.put(partOf(step.number, "aliases"), withoutTempFolders(names->text()));
    if (generic)
      putText(archive, partOf(step.number, "generic"), *generic);
    if (replay)
      putText(archive, partOf(step.number, "replay"), replay->after);
    steps[number] = Json({{"stage", step.stage},
                          {"parent", step.parent},
                          {"before", step.before},
                          {"pass", step.pass},
                          {"options", step.options},
                          {"anchors", step.anchors},
                          {"options_by_anchor", step.optionsByAnchor},
                          {"status", statuses[size_t(step.status)]},
                          {"text", first->second},
                          {"ops", step.counts.total},
                          {"dialects", step.counts.byDialect},
                          {"missing", step.isMissing},
                          {"generic", generic.has_value()},
                          {"replay", replay ? toJson(replay->diagnostics) : Json()}});
    return true;
  });
  askAboutConverters(analysis, stop);
  examineWithoutResults(analysis, stop); // For what it asks the tool.
  for (const Step &step : trace.steps) {
    if (step.script)
      steps[step.number]["script"] = toJson(*step.script);
    for (const auto &[op, decline] : analysis.knownDeclines(step.number))
      steps[step.number]["declines"].push_back(toJson(op, decline));
  }
  for (const auto &[number, names] : analysis.knownConversionPatterns())
    steps[number]["conversion_patterns"] = names;
  for (const PlannedPass &pass : trace.notRun)
    notRun.push_back(
        {{"pass", pass.name}, {"options", pass.options}, {"anchor", pass.anchor}, {"stage", pass.stage}});
  for (const Notice &notice : trace.notices)
    notices.push_back(
        {{"kind", kindName(notice.kind)}, {"headline", notice.headline}, {"advice", notice.advice}});
  if (trace.source)
    archive.put("source", trace.source->text);
  archive.put("output", withoutTempFolders(trace.output));
  if (const Execution *kept = results ? results : trace.savedResults.get())
    archive.put("results", writeResults(*kept));
  facts.holdsWeights |= holdsWeights(trace.output) || (trace.source && holdsWeights(trace.source->text));
  archive.put("trace", serialize({{"input", trace.recipe.input},
                                  {"split_marker", trace.recipe.splitMarker},
                                  {"chunk", trace.recipe.chunk},
                                  {"stages", stages},
                                  {"has_source", trace.source != nullptr},
                                  {"steps", steps},
                                  {"not_run", notRun},
                                  {"diagnostics", toJson(trace.diagnostics)},
                                  {"notices", notices},
                                  // To a reader that knows no mismatch, the run is incomplete.
                                  {"ending", endings[size_t(std::min(trace.ending, Ending::Stopped))]},
                                  {"mismatch", trace.ending == Ending::Mismatch},
                                  {"left_out", trace.leftOut},
                                  {"dialect_files", dialectFilesOf(trace)},
                                  {"holds_weights", facts.holdsWeights},
                                  {"weights_hash", analysis.weightsHash(stop).value_or(0)},
                                  {"ending_detail", trace.endingDetail},
                                  {"from_dumps", trace.provenance == Provenance::Dumps}}));
  archive.write(path);
  return facts;
}

SavedTrace loadTrace(const std::string &path, const std::string &shownName,
                     std::shared_ptr<const Replayer> tool) {
  auto stored = std::make_shared<StoredReplayer>(Archive::read(path, shownName), std::move(tool));
  const Loader &loader = stored->loader;
  try {
    Json document = Json::parse(loader.part("trace"));
    Trace trace = loader.trace(document);
    for (const Json &entry : document.at("steps")) {
      for (const Json &decline : entry.value("declines", Json::array()))
        stored->declines[{stored->textOf.size(), decline.at("op")}] = declineFrom(decline);
      stored->textOf.push_back(entry.at("text"));
      stored->hasGenericForm.push_back(entry.at("generic"));
      stored->patterns.push_back(entry.value("conversion_patterns", OpNames()));
      stored->replayDiagnostics.push_back(entry.at("replay").is_null()
                                              ? std::nullopt
                                              : std::optional(loader.diagnostics(entry.at("replay"))));
    }
    if (std::optional<std::string> results = loader.archive.get("results")) {
      trace.savedResults = readResults(*results, trace);
      if (!trace.savedResults)
        loader.archive.reportDamage("its results do not fit its steps");
    }
    std::vector<DataFile> dialectFiles;
    for (const Json &text : document.value("dialect_files", Json::array()))
      dialectFiles.push_back({concat("a dialect file in ", shownName), text, DataOrigin::SavedTrace});
    return {std::move(trace), std::move(stored), std::move(dialectFiles)};
  } catch (const Json::exception &) {
    loader.archive.reportDamage("its list of steps cannot be read");
  }
}

} // namespace lowerscope
