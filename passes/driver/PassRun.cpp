#include "passes/driver/PassRun.h"

#include "core/support/BundledFile.h"
#include "core/support/Text.h"

using namespace std::chrono_literals;

#include <utility>

namespace lowerscope {

PassRun::Logged::Logged(const Command &command, const std::filesystem::path &log)
    : process(command, "/dev/null", log), file(log, std::ios::binary) {}

void PassRun::Logged::catchUp() {
  if (hasEnded)
    return;
  bool ended = process.wait(0ms); // Asked first, so that nothing is written after the last read.
  std::string chunk(1 << 18, '\0');
  // A few chunks at a time, so that a fast tool cannot keep the caller from showing steps or stopping.
  for (int round = 0; round < 16; ++round) {
    file.clear();
    file.read(chunk.data(), chunk.size());
    reader.feed(std::string_view(chunk).substr(0, file.gcount()));
    if (!file.eof())
      continue;
    hasEnded = ended;
    if (ended)
      reader.finish();
    return;
  }
}

/// A tool that cannot take the library fails before its first dump, and the next channel is tried.
static Stage withBufferedLines(Stage stage) {
  std::string library = bundledFile("../../lib/lowerscope/buffer-lines.so").lexically_normal();
  bool preloadsOwn = qEnvironmentVariableIsSet("LD_PRELOAD") ||
                     std::ranges::any_of(stage.environment, [](const std::string &entry) {
                       return entry.starts_with("LD_PRELOAD");
                     });
  // The variable is a list, in which these two cannot be quoted.
  if (!preloadsOwn && !containsAny(library, {" ", ":"}) && std::filesystem::exists(library))
    stage.environment.push_back("LD_PRELOAD=" + library);
  return stage;
}

PassRun::PassRun(const Tool &tool, const StageInput &input, const Stage &stage, Channel channel,
                 Starts starts)
    : starts(std::move(starts)), printsResult(tool.runsPipelines()) {
  auto start = [&](const std::string &file, const PrintOptions &options, const std::string &result,
                   const char *log, bool buffers = false) {
    std::vector<std::string> flags = printFlags(options, tool.pipelineFlags(stage));
    flags.insert(flags.end(), {"-o", result});
    Command command = tool.command(file, buffers ? withBufferedLines(stage) : stage, flags);
    command.yields = options.assumesVerified;
    return std::make_unique<Logged>(command, folder.path() / log);
  };
  PrintOptions printing = input.printing();
  printing.dumpsAfter = true;
  PrintOptions ordering = printing;
  ordering.dumpsBefore = true;
  printing.dumpsBefore = this->starts.ofAll;
  printing.dumpsBeforePasses = this->starts.passes;
  ordering.dumpsPipeline = tool.has("dump-pass-pipeline");
  if (channel != Channel::OneLog && tool.has("mlir-print-skip-regions")) {
    ordering.skipsRegions = true;
    // Verifying a whole compiler's module twice for each heading would take half as long as compiling it.
    ordering.assumesVerified = !printsResult;
    journal = start(channel == Channel::LightTree ? input.lightPath : input.path, ordering, "/dev/null",
                    "journal", channel == Channel::TwoLogs);
    if (channel <= Channel::Tree && tool.has("mlir-print-ir-tree-dir")) {
      tree.emplace(folder.path() / "tree");
      printing.dumpFolder = folder.path() / "tree";
    }
  } else {
    printing = ordering;
  }
  // The journal reads the user's own file, so a compiler that goes by its locations is found out.
  bool isLocated = journal && !input.locatedPath.empty();
  printing.locations = tree || input.locationsAreShort || isLocated;
  printer = start(isLocated ? input.locatedPath : input.path, printing,
                  printsResult ? (folder.path() / "result").string() : "/dev/null", "log", journal && !tree);
}

bool PassRun::printsStartOf(std::string_view pass) const {
  return !journal || starts.ofAll || std::ranges::count(starts.passes, pass) > 0;
}

std::string PassRun::output() const {
  return stripLocations(printer->reader.output);
}

std::optional<std::string> PassRun::result() const {
  if (!printsResult)
    return std::nullopt;
  return std::filesystem::exists(folder.path() / "result") ? readFile(folder.path() / "result") : "";
}

DumpTree::Taken PassRun::takeBody(const Dump &heading) {
  if (tree)
    return tree->take(readHeading(heading.body), heading.pass);
  if (printedDumps.empty())
    return {};
  DumpTree::Taken taken{std::move(printedDumps.front().body), printedDumps.front().pass != heading.pass};
  printedDumps.pop_front();
  return taken;
}

PassRun::State PassRun::poll(std::vector<LogEvent> &events) {
  size_t had = events.size();
  printer->catchUp();
  requireSpace(1);
  for (LogEvent &event : std::exchange(printer->reader.events, {})) {
    if (auto *diagnostic = std::get_if<Diagnostic>(&event)) {
      diagnostic->message = stripLocations(diagnostic->message);
      diagnostic->text = stripLocations(diagnostic->text);
      printedDiagnostics.push_back(*diagnostic);
    }
    if (!journal)
      events.push_back(std::move(event));
    else if (auto *dump = std::get_if<Dump>(&event))
      sawDump = !printedDumps.emplace_back(std::move(*dump)).pass.empty();
  }
  if (journal) {
    journal->catchUp();
    constexpr size_t batch = 8;
    for (std::deque<LogEvent> &waiting = journal->reader.events; !waiting.empty(); waiting.pop_front()) {
      if (events.size() - had >= batch)
        return State::Running;
      auto *dump = std::get_if<Dump>(&waiting.front());
      if (dump && dump->isBefore && !printsStartOf(dump->pass)) {
        dump->body = dump->body.substr(0, dump->body.find('\n'));
      } else if (dump) {
        DumpTree::Taken taken = takeBody(*dump);
        if (taken.isLost || (taken.body.empty() && printer->hasEnded))
          return State::LostDump;
        if (taken.body.empty())
          break;
        dump->body = std::move(taken.body);
      }
      events.push_back(std::move(waiting.front()));
    }
  }
  if (printer->hasEnded && (!journal || (journal->hasEnded && journal->reader.events.empty())))
    return printedDumps.empty() &&
                   (tree ? tree->isExhausted() : !journal || sawDump || status().succeeded()) &&
                   (!journal || journal->process.status().succeeded() == status().succeeded())
               ? State::Ended
               : State::LostDump;
  if (events.size() == had)
    (printer->hasEnded ? journal : printer)->process.wait(5ms);
  return State::Running;
}

} // namespace lowerscope
