#include "core/source/LogImport.h"

#include "core/source/DumpFeeder.h"
#include "core/source/DumpFolder.h"
#include "core/source/LogSplitter.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/support/Unpack.h"
#include "core/trace/StepAssembler.h"
#include "core/trace/Wording.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lowerscope {
namespace {

/// What must be known before the first dump can be placed.
class Survey {
public:
  void add(const Dump &dump) {
    balance[dump.pass] += dump.isBefore ? 1 : -1;
    afters += !dump.isBefore;
    befores += dump.isBefore;
    if (sawModule)
      return;
    auto ir = readDump(dump, locations);
    OpHeading op = readHeading(ir->text);
    bool isFirst = befores + afters == 1;
    sawModule = isModule(op);
    if (sawModule && isFirst && (dump.isBefore || !dump.scope.name.empty()))
      std::tie(start, aliasNames) = std::pair(Outline(ir), ir->aliasNames);
    if (sawModule && isFirst)
      knowsInput = dump.isBefore;
    if (sawModule)
      isFlattened = nestsEarlierOps(Outline(ir));
    else if (seen.size() < mostLookedFor && !seen.contains(op.name + op.symbol))
      dumpedAlone.push_back(op);
    if (!sawModule && seen.insert(op.name + op.symbol).second && dump.isBefore && (isFirst || knowsInput)) {
      start.replace(start.pathOfNext(), ir);
      knowsInput = true;
    }
  }

  /// Whether each pass has a dump before and after it, bar those that were running at the end.
  bool isPaired() const {
    constexpr int deepestRunning = 8;
    int unmatched = 0;
    for (const auto &[pass, count] : balance)
      unmatched += std::abs(count);
    return befores > 0 && unmatched <= deepestRunning && unmatched <= afters;
  }

  int befores = 0, afters = 0;
  Outline start{verbatim("module {\n}\n")}; ///< As much of the module as is known at the first dump.
  AliasNamesPtr aliasNames;
  bool knowsInput = false;
  bool isFlattened = false; ///< Ops of nested modules were dumped before any module was.
  bool sawModule = false;   ///< From then on it needs no dump's body.

private:
  bool nestsEarlierOps(Outline module) const {
    return std::ranges::any_of(dumpedAlone, [&](const OpHeading &alone) {
      return std::ranges::any_of(module.find(alone),
                                 [](const Outline::Path &path) { return path.size() > 1; });
    });
  }

  std::map<std::string, int> balance;
  static constexpr size_t mostLookedFor = 64;
  std::set<std::string> seen;
  std::vector<OpHeading> dumpedAlone;
  LocationPool locations;
};

Ending judge(const Trace &trace, bool crashed, bool endsInError, bool isCutOff) {
  if (crashed)
    return Ending::Crashed;
  if (std::ranges::count(trace.steps, StepStatus::Failed, &Step::status) > 0 || endsInError)
    return Ending::Failed;
  return isCutOff || trace.failedStep() != none ? Ending::Stopped : Ending::Finished;
}

class Import {
public:
  Import(const std::string &name, const LogBlocks &blocks, const std::stop_token &stop,
         const LogRequest &request)
      : name(name), blocks(blocks), stop(stop), request(request) {}

  Trace run() {
    look();
    if (sawBare && style.namesPasses)
      look(); // A label came first, and was taken for a dump.
    if (survey.befores + survey.afters == 0)
      throw UserError(
          concat("'", name, "' holds no ", isCutOff ? "complete " : "",
                 "IR dump. Run the compiler with --mlir-print-ir-after-all, and save its stderr."));
    // Most logs hold one compilation, so that is read while the others are looked for.
    LogSplitter splitter;
    Trace trace = read(&splitter);
    auto compilations = std::make_shared<Compilations>();
    std::ranges::transform(parts, std::back_inserter(compilations->all), &LogSplitter::Part::compilation);
    int chosen = compilations->choose(request.run);
    if (splitter.hasSplit()) {
      from = parts[chosen];
      if (chosen + 1 < parts.size())
        to = parts[chosen + 1];
      look();
      trace = read(nullptr);
    }
    if (!splitter.strayError.empty() && trace.ending == Ending::Finished)
      trace.notices.push_back({FindingKind::ProgramFailed,
                               "The log has an error that no pass gave: " + splitter.strayError,
                               "It is of an input that was refused, or of a later tool."});
    if (parts.size() > 1)
      std::tie(trace.recipe.compilations, trace.recipe.run) = std::pair(compilations, request.run);
    return trace;
  }

private:
  /// Those of the chosen compilation.
  DumpLogReader forEachOwnEvent(const std::function<void(LogEvent &)> &visit, const bool &headersSuffice) {
    int dumps = 0;
    return forEachEvent(
        blocks, style, stop,
        [&](LogEvent &event) {
          dumps += std::holds_alternative<Dump>(event);
          if ((dumps > from.firstDump || from.firstDump == 0) && dumps <= to.firstDump)
            visit(event);
        },
        headersSuffice);
  }

  void look() {
    survey = {};
    isCutOff = forEachOwnEvent(
                   [&](LogEvent &event) {
                     if (auto *dump = std::get_if<Dump>(&event)) {
                       sawBare |= dump->isBare;
                       survey.add(*dump);
                     }
                   },
                   survey.sawModule)
                   .isCutOff &&
               to.firstDump == INT_MAX;
  }

  /// The trace is of no use if the splitter has split.
  Trace read(LogSplitter *splitter) {
    auto base = std::make_shared<IrText>(survey.start.render());
    base->aliasNames = survey.aliasNames;
    Trace trace{.recipe = {.input = name, .stages = {Stage{.tool = ""}}},
                .toolVersions = {"version unknown"},
                .provenance = Provenance::Dumps};
    trace.steps.push_back(survey.knowsInput ? inputStep(base) : Step{.ir = verbatim(""), .isMissing = true});
    StepAssembler assembler(trace, 0, base, StepAssembler::Publish::AtModulePasses);
    DumpFeeder feeder(assembler, survey.isPaired());
    size_t errorsAtEnd = 0;
    DumpLogReader reader = forEachOwnEvent(
        [&](LogEvent &event) {
          bool feeds = !splitter || !splitter->hasSplit();
          if (auto *dump = std::get_if<Dump>(&event)) {
            errorsAtEnd = 0;
            if (feeds)
              feeder.add(*dump);
            if (splitter)
              splitter->add(*dump);
          } else if (auto *diagnostic = std::get_if<Diagnostic>(&event)) {
            errorsAtEnd += errorsAtEnd > 0 || diagnostic->severity == Severity::Error;
            if (splitter)
              splitter->add(*diagnostic);
            if (feeds)
              feeder.add(std::move(*diagnostic));
          } else if (feeds) {
            assembler.plan(listPrintedPasses(std::get<PrintedPipeline>(event).text));
          }
        },
        false);
    if (splitter)
      parts = splitter->finish(reader.output);
    std::string_view output = std::string_view(reader.output).substr(0, to.outputBefore);
    trace.output = stripLocations(output.substr(std::min(from.outputBefore, output.size())));

    bool crashed = request.crashed || wording::reportsCrash(trace.output);
    std::vector<std::string> unseen = feeder.finish(crashed);
    if (std::string_view pass = wording::failedPassIn(trace.output);
        crashed && !pass.empty() && survey.befores == 0)
      assembler.add({.isBefore = true, .pass = std::string(pass), .body = "module"});
    assembler.finish();
    trace.ending =
        judge(trace, crashed, (splitter ? parts[0] : from).compilation.ending == Ending::Failed, isCutOff);
    // They are those of a later tool, and stay in the output.
    if (trace.ending == Ending::Finished)
      trace.diagnostics.resize(trace.diagnostics.size() - std::min(errorsAtEnd, trace.diagnostics.size()));
    trace.endingDetail = crashed ? "a stack dump" : "the end of the log";
    addNotices(trace, feeder.isInterleaved || assembler.sawInterleaving() || reader.hasTornDump, unseen);
    if (survey.isFlattened)
      trace.notices.push_back({FindingKind::MissingDump,
                               "The first dumps are of functions in nested modules, and do not say which.",
                               "Up to the first dump of a whole module they stand side by side, one of each "
                               "name. Run the compiler with --mlir-print-ir-module-scope."});
    return trace;
  }

  static void addNotices(Trace &trace, bool isInterleaved, const std::vector<std::string> &unseen) {
    if (trace.ending == Ending::Stopped)
      trace.notices.push_back(
          {FindingKind::CutOff, "The log is cut off. Every dump that it holds in full is here.", ""});
    if (isInterleaved)
      trace.notices.push_back(
          {FindingKind::Interleaved, "Several threads wrote this log at once.",
           "Dumps were sorted by function, but their order may be wrong, and messages may stand at the wrong "
           "step. Run the compiler with --mlir-disable-threading."});
    // No log of dumps before the passes can show the result of the last.
    if (unseen.size() == 1 && trace.ending == Ending::Finished)
      trace.endingDetail = concat(withoutLastResult, unseen[0]);
    else if (!unseen.empty() && trace.ending == Ending::Finished)
      trace.notices.push_back(
          {FindingKind::MissingDump,
           concat("The log has no dump after ", join(unseen, ", "), ", so those steps are not shown."),
           "Run the compiler with --mlir-print-ir-after-all to see every result."});
  }

  const std::string &name;
  const LogBlocks &blocks;
  const std::stop_token &stop;
  const LogRequest &request;
  Survey survey;
  LogStyle style;
  bool sawBare = false, isCutOff = false;
  std::vector<LogSplitter::Part> parts;
  LogSplitter::Part from, to{.firstDump = INT_MAX, .outputBefore = npos};
};

} // namespace

Trace importLog(const std::string &name, const LogBlocks &blocks, const std::stop_token &stop,
                const LogRequest &request) {
  return Import(name, blocks, stop, request).run();
}

void readLog(const std::string &file, Compilations &into, const std::stop_token &stop) {
  LogSplitter splitter;
  LogStyle style;
  into.output = forEachEvent(
                    [&](const auto &take) {
                      forEachBlock(file, [&](std::string_view block) {
                        take(block);
                        return true;
                      });
                    },
                    style, stop,
                    [&](LogEvent &event) {
                      if (auto *dump = std::get_if<Dump>(&event))
                        splitter.add(*dump);
                      else if (auto *diagnostic = std::get_if<Diagnostic>(&event))
                        splitter.add(*diagnostic);
                    })
                    .output;
  for (LogSplitter::Part &part : splitter.finish(into.output))
    into.all.emplace_back(std::move(part.compilation)).file = file;
}

Trace importDumps(const Recipe &recipe, const std::stop_token &stop, bool crashed) {
  std::filesystem::path path = recipe.inputPath();
  std::vector<std::filesystem::path> files =
      std::filesystem::is_directory(path) ? listDumpFolder(path) : std::vector{path};
  std::vector<std::string> headers(files.size());
  // The first phase's result stands for the input, which the folder lacks.
  for (std::vector<PhaseFile> phases = files.empty() ? listPhaseFiles(path) : std::vector<PhaseFile>();
       const PhaseFile &file : phases) {
    bool isFirst = files.empty() && phases.size() > 1;
    headers.push_back(concat('\n', wording::dumpHeaders[0], isFirst ? "Before" : "After", " Phase (",
                             isFirst ? phases[1].phase : file.phase, ") //----- //\n"));
    files.push_back(file.path);
  }
  return importLog(recipe.input,
                   [&](const std::function<void(std::string_view)> &take) {
                     for (size_t i = 0; i < files.size(); ++i) {
                       take(headers[i]);
                       forEachUnpackedBlock(files[i], [&](std::string_view block) {
                         take(block);
                         return true;
                       });
                     }
                   },
                   stop, {recipe.run, crashed});
}

} // namespace lowerscope
