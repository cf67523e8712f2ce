#include "core/source/LogImport.h"

#include "core/opinfo/Registry.h"
#include "core/source/DumpFolder.h"
#include "core/source/LogCleaner.h"
#include "core/source/PrettyDumps.h"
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

/// What a first reading teaches about a log's lines.
struct LogStyle {
  std::string prefix;
  bool namesPasses = false;
};

/// Reads the log to its end, and returns the reader for what it knows of the whole.
DumpLogReader forEachEvent(const LogBlocks &blocks, LogStyle &style, const std::stop_token &stop,
                           const std::function<void(LogEvent &)> &visit, const bool &headersSuffice = false) {
  DumpLogReader reader;
  reader.namesPasses = style.namesPasses;
  LogCleaner cleaner([&](std::string_view lines) { reader.feed(lines); }, style.prefix);
  auto drain = [&] {
    for (LogEvent &event : std::exchange(reader.events, {}))
      visit(event);
    reader.keepsBodies = !headersSuffice;
  };
  blocks([&](std::string_view block) {
    throwIfStopped(stop);
    cleaner.feed(block);
    drain();
  });
  cleaner.finish();
  reader.finish();
  drain();
  style = {cleaner.firstPrefix(), reader.namesPasses};
  return reader;
}

IrTextPtr readDump(const Dump &dump, LocationPool &locations) {
  std::optional<std::string> plain = withoutPrintFlags(dump.body);
  return std::make_shared<const IrText>(normalizePrinted(plain ? *plain : dump.body, locations));
}

bool isModule(const OpHeading &op) {
  return op.name == usualTopOp;
}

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
      start = Outline(ir);
    if (sawModule && isFirst)
      knowsInput = dump.isBefore;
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
  bool knowsInput = false;
  bool sawModule = false; ///< From then on it needs no dump's body.

private:
  std::map<std::string, int> balance;
  std::set<std::string> seen;
  LocationPool locations;
};

/// Feeds an assembler, whichever dumps the log happens to have.
class Importer {
public:
  Importer(StepAssembler &assembler, bool isPaired) : assembler(assembler), isPaired(isPaired) {}

  void add(const Dump &dump) {
    IrTextPtr ir = opOf(dump);
    OpHeading op = readHeading(ir->text);
    noteOrder(dump, op);
    if (isPaired)
      return assembler.add(dump, ir);
    if (dump.isBefore) {
      finishEarlierPasses(op, ir);
      started.push_back({.dump = dump, .op = op, .ir = ir});
      started.back().dump.body.clear();
    } else {
      std::erase_if(started,
                    [&](const Started &pass) { return pass.op == op && pass.dump.pass == dump.pass; });
      assembler.add(dump, ir);
    }
  }

  /// The passes whose result the log never shows. In a crash, the last was running.
  std::vector<std::string> finish(bool crashed) {
    std::vector<std::string> unseen;
    for (const Started &pass : started) {
      if (!pass.shownIn.empty())
        continue;
      if (crashed && &pass == &started.back())
        assembler.add(pass.dump, pass.ir);
      else if (std::ranges::count(unseen, pass.dump.pass) == 0)
        unseen.push_back(pass.dump.pass);
    }
    return unseen;
  }

  bool isInterleaved = false;

private:
  struct Started {
    Dump dump;
    OpHeading op;
    IrTextPtr ir;
    std::set<std::string> shownIn; ///< Of a module's pass: the functions in which its result was seen.
  };

  /// With `--mlir-print-ir-module-scope` the dump is the whole module, and the header names the op.
  IrTextPtr opOf(const Dump &dump) {
    auto ir = readDump(dump, locations);
    if (dump.scope.name.empty() || dump.scope == readHeading(ir->text))
      return ir;
    Outline module(ir);
    std::vector<Outline::Path> found = module.find(dump.scope);
    return found.size() == 1 ? std::make_shared<const IrText>(module.extract(found[0])) : ir;
  }

  /// Where there are only dumps before passes, each is the result of the pass before it.
  void finishEarlierPasses(const OpHeading &op, const IrTextPtr &ir) {
    Outline shown(ir);
    std::erase_if(started, [&](Started &pass) {
      Dump after{.pass = pass.dump.pass, .options = pass.dump.options};
      if (isModule(pass.op) && !isModule(op)) {
        if (pass.shownIn.insert(op.name + op.symbol).second)
          assembler.add(after, ir);
        return false;
      }
      std::vector<Outline::Path> found = shown.find(pass.op);
      if (!found.empty() && pass.shownIn.empty())
        assembler.add(after, found[0].empty() ? ir : std::make_shared<const IrText>(shown.extract(found[0])));
      return !found.empty();
    });
  }

  /// One thread takes a function through all its passes before it starts on the next.
  void noteOrder(const Dump &dump, const OpHeading &op) {
    if (!opInfo(op.name).is(Trait::Function)) {
      lastPassOn.clear();
      return;
    }
    auto [last, isNew] = lastPassOn.try_emplace(op.symbol, dump.pass);
    isInterleaved |= !isNew && op.symbol != lastFunction && last->second != dump.pass;
    last->second = dump.pass;
    lastFunction = op.symbol;
  }

  StepAssembler &assembler;
  bool isPaired;
  LocationPool locations;
  std::vector<Started> started;
  std::map<std::string, std::string> lastPassOn;
  std::string lastFunction;
};

Ending judge(const Trace &trace, bool crashed, bool isCutOff) {
  if (crashed)
    return Ending::Crashed;
  if (std::ranges::count(trace.steps, StepStatus::Failed, &Step::status) > 0 ||
      std::ranges::count(trace.diagnostics, Severity::Error, &Diagnostic::severity) > 0)
    return Ending::Failed;
  return isCutOff || trace.failedStep() != none ? Ending::Stopped : Ending::Finished;
}

} // namespace

Trace importLog(const std::string &name, const LogBlocks &blocks, const std::stop_token &stop) {
  Survey survey;
  LogStyle style;
  bool sawBare = false;
  auto look = [&] {
    survey = {};
    return forEachEvent(
               blocks, style, stop,
               [&](LogEvent &event) {
                 if (auto *dump = std::get_if<Dump>(&event)) {
                   sawBare |= dump->isBare;
                   survey.add(*dump);
                 }
               },
               survey.sawModule)
        .isCutOff;
  };
  bool isCutOff = look();
  if (sawBare && style.namesPasses)
    look(); // A label came first, and was taken for a dump.
  if (survey.befores + survey.afters == 0)
    throw UserError(concat("'", name, "' holds no ", isCutOff ? "complete " : "",
                           "IR dump. Run the compiler with --mlir-print-ir-after-all, and save its stderr."));

  IrTextPtr base = std::make_shared<const IrText>(survey.start.render());
  Trace trace{.recipe = {.input = name, .stages = {Stage{.tool = ""}}},
              .toolVersions = {"version unknown"},
              .provenance = Provenance::Dumps};
  trace.steps.push_back(survey.knowsInput ? inputStep(base) : Step{.ir = verbatim(""), .isMissing = true});
  StepAssembler assembler(trace, 0, base, StepAssembler::Publish::AtModulePasses);
  Importer importer(assembler, survey.isPaired());
  DumpLogReader reader = forEachEvent(blocks, style, stop, [&](LogEvent &event) {
    if (auto *dump = std::get_if<Dump>(&event))
      importer.add(*dump);
    else if (auto *diagnostic = std::get_if<Diagnostic>(&event))
      assembler.add(std::move(*diagnostic));
    else
      assembler.plan(listPrintedPasses(std::get<PrintedPipeline>(event).text));
  });
  bool crashed = wording::reportsCrash(reader.output);
  std::vector<std::string> unseen = importer.finish(crashed);
  assembler.finish();
  trace.output = stripLocations(reader.output);
  trace.ending = judge(trace, crashed, isCutOff);
  trace.endingDetail = crashed ? "a stack dump" : "the end of the log";

  if (trace.ending == Ending::Stopped)
    trace.notices.push_back(
        {FindingKind::CutOff, "The log is cut off. Every dump that it holds in full is here.", ""});
  if (importer.isInterleaved || assembler.sawInterleaving() || reader.hasTornDump)
    trace.notices.push_back({FindingKind::Interleaved, "Several threads wrote this log at once.",
                             "Dumps were sorted by function, but their order may be wrong, and messages may "
                             "stand at the wrong step. "
                             "Run the compiler with --mlir-disable-threading."});
  if (!unseen.empty() && trace.ending == Ending::Finished)
    trace.notices.push_back(
        {FindingKind::MissingDump,
         concat("The log has no dump after ", join(unseen, ", "), ", so that step is not shown."),
         "Run the compiler with --mlir-print-ir-after-all to see every result."});
  return trace;
}

Trace importDumps(const Recipe &recipe, const std::stop_token &stop) {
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
  return importLog(
      recipe.input,
      [&](const std::function<void(std::string_view)> &take) {
        for (size_t i = 0; i < files.size(); ++i) {
          take(headers[i]);
          forEachUnpackedBlock(files[i], [&](std::string_view block) {
            take(block);
            return true;
          });
        }
      },
      stop);
}

} // namespace lowerscope
