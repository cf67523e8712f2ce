#include "core/execute/RoutePlan.h"
#include "core/ir/Location.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/Programs.h"
#include "passes/execute/NamedPipe.h"
#include "passes/execute/Runner.h"

#include <cmath>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace lowerscope {
namespace {

bool isValue(const Port &port) {
  return port.kind == Port::Scalar || port.kind == Port::Vector;
}

/// Such as `buffer:4:2,-1:memref<2x?xf32>`: the bytes of an element, the sizes, and a type that has a layout.
std::string portText(const Port &port) {
  Shape sizes;
  std::ranges::transform(port.dims, std::back_inserter(sizes), &Dim::size);
  bool isPair = isValue(port) && port.element.kind == ElementType::Complex;
  if (isPair)
    sizes.push_back(2);
  return concat(isValue(port)               ? "value"
                : port.kind == Port::Buffer ? "buffer"
                                            : "tensor",
                ':', port.element.bytes / (isPair ? 2 : 1), ':', join(sizes, ","), ':',
                port.kind == Port::Buffer && !parseType(port.type).layout.empty() ? port.type : "");
}

std::vector<int64_t> wordsIn(std::string_view data) {
  std::vector<int64_t> words(data.size() / sizeof(int64_t));
  std::copy_n(data.begin(), words.size() * sizeof(int64_t), reinterpret_cast<char *>(words.data()));
  return words;
}

/// The sizes, which a value has not, and then the elements.
Array readOutput(std::string_view data, const Port &port) {
  size_t header = isValue(port) ? 0 : port.dims.size() * sizeof(int64_t);
  return {port.element, isValue(port) ? port.shape() : wordsIn(data.substr(0, header)),
          std::string(data.substr(header))};
}

/// The size and the time of each evaluation, and then all elements.
Watched readWatched(std::istream &words, std::string_view data) {
  Watched watched;
  size_t count = 0;
  words >> watched.width >> count;
  std::vector<int64_t> all = wordsIn(data);
  watched.times.assign(all.begin() + count, all.begin() + (2 * count));
  auto next = all.begin() + (2 * count);
  for (int64_t size : std::span(all).first(count))
    for (std::vector<long double> &values = watched.evaluations.emplace_back(); size-- > 0; ++next)
      values.push_back(watched.width > 0 ? static_cast<long double>(*next) : std::bit_cast<double>(*next));
  return watched;
}

class EmbeddedRunner : public Runner {
public:
  EmbeddedRunner(std::string_view ir, const ExecutionSpec &spec, Instrumentation instrumentation,
                 const std::string &weightsFolder, std::stop_token stop)
      : signature(spec.signature), stop(std::move(stop)) {
    std::string program =
        findProgram(std::filesystem::read_symlink("/proc/self/exe").replace_filename("lowerscope-run"));
    if (program.empty())
      throw UserError(
          "lowerscope-run is missing from beside the program. Build or install Lowerscope again.");
    Command command{.program = program,
                    .arguments = {folder.add("step.mlir", ir), "--entry=" + signature.entry,
                                  "--folder=" + folder.path().string(), "--weights=" + weightsFolder,
                                  concat("--megabytes=", spec.limits.megabytes),
                                  concat("--instrumentation=", int(instrumentation)),
                                  concat("--trust=", int(spec.limits.mayCallAnything))}};
    for (auto [flag, ports] :
         {std::pair("--argument=", &signature.arguments), {"--result=", &signature.results}})
      for (Port &port : *ports) {
        port.element = instrumentation == Instrumentation::Wide ? port.element.widened() : port.element;
        command.arguments.push_back(flag + portText(port));
      }
    for (const auto &[name, passes] : runnerPipelines())
      command.arguments.push_back(concat("--pipeline=", name, '=', passes));
    outputs = signature.outputs();
    inputs.open(folder.add("inputs", ""), std::ios::binary);

    process.emplace(command, folder.path() / "printed", folder.path() / "errors");
  }

  std::string refusal() override {
    if (!refused) {
      std::optional<std::string> reply = receive(loweringLimit);
      std::string errors = readFile(folder.path() / "errors");
      std::string_view missing =
          std::string_view(errors).substr(std::min(errors.find("Symbols not found: "), errors.size()));
      refused = !missing.empty() ? "it calls what is nowhere defined: " + shorten(takeLine(missing), 200)
                : reply
                    ? read(*reply, {}).message
                    : "the reference lowering ends with " +
                          firstComplaint({.status = hasEnded() && process ? process->status() : ExitStatus(),
                                          .timedOut = !hasEnded(),
                                          .output = "",
                                          .errors = errors});
    }
    return refused.value_or("");
  }

  ProgramRun run(const Inputs &given, const RunOptions &options) override {
    if (std::string why = refusal(); !why.empty())
      return {.message = why};
    std::string request = concat(std::to_string(options.seconds), ' ', options.fill, ' ', options.noiseSeed,
                                 ' ', int(options.regroups));
    inputs.seekp(0);
    for (size_t i = 0; i < given.size(); ++i) {
      const Port &port = signature.arguments[i];
      inputs << (given[i].type.bytes == port.element.bytes ? given[i] : given[i].convertedTo(port.element))
                    .bytes;
      request += isValue(port) ? "" : ' ' + join(given[i].shape, " ");
    }
    request += '\n';
    if (!inputs.flush() || write(requests.descriptor, request.data(), request.size()) != request.size()) {
      folder.requireSpace();
      throw UserError("The inputs cannot be handed to lowerscope-run.");
    }
    // The runner counts processor time, which a program that waits does not use.
    constexpr double slack = 4, toLoad = 30;
    std::optional<std::string> reply = receive(Seconds((slack * options.seconds) + toLoad));
    if (reply)
      return read(*reply, options);
    refused = "an earlier run of it did not end";
    process.reset();
    return hangAfter(options.seconds);
  }

private:
  bool hasEnded() { return !process || process->wait({}); }

  std::optional<std::string> receive(Seconds limit) {
    auto deadline = std::chrono::steady_clock::now() + limit;
    auto fill = [&](std::span<char> rest) {
      constexpr int milliseconds = 20;
      for (pollfd ready{replies.descriptor, POLLIN}; !rest.empty();) {
        throwIfStopped(stop);
        if (poll(&ready, 1, milliseconds) > 0)
          rest = rest.subspan(std::max<ssize_t>(0, ::read(replies.descriptor, rest.data(), rest.size())));
        else if ((hasEnded() && poll(&ready, 1, 0) <= 0) || std::chrono::steady_clock::now() > deadline)
          return false;
      }
      return true;
    };
    uint64_t size = 0;
    if (!fill({reinterpret_cast<char *>(&size), sizeof size}))
      return std::nullopt;
    std::string reply(size, '\0');
    return fill(reply) ? std::optional(std::move(reply)) : std::nullopt;
  }

  ProgramRun died(std::istream &words, const std::string &printed, const RunOptions &options) const {
    ExitStatus status;
    words >> status.code >> status.signal;
    if (status.signal == SIGPROF)
      return hangAfter(options.seconds);
    // An assertion that is LLVM already prints its text and aborts.
    std::vector<std::string_view> lines = splitLines(trim(printed));
    if (status.signal == SIGABRT && !lines.empty() && readFile(folder.path() / "errors").empty())
      return {
          .state = ProgramRun::Stopped, .stop = ProgramRun::Assertion, .message = std::string(lines.back())};
    return {
        .state = ProgramRun::Stopped, .stop = ProgramRun::Crash, .message = "it ends with " + status.text()};
  }

  ProgramRun read(std::string_view reply, const RunOptions &options) const {
    static const std::map<std::string, ProgramRun::Stop> stops{{"assertion", ProgramRun::Assertion},
                                                               {"check", ProgramRun::Check},
                                                               {"undefined", ProgramRun::Undefined},
                                                               {"memory", ProgramRun::Memory}};
    ProgramRun run{.printed = readFile(folder.path() / "printed")};
    for (std::istringstream words; !reply.empty(); words.clear()) {
      words.str(std::string(takeLine(reply)));
      size_t size = 0;
      std::string event;
      words >> size >> event;
      std::string_view data = reply.substr(0, size);
      reply.remove_prefix(data.size());
      if (event == "output") {
        run.outputs.push_back(readOutput(data, outputs.at(run.outputs.size())));
      } else if (event == "finished") {
        run.state = ProgramRun::Finished;
        words >> run.seconds;
      } else if (event == "died") {
        return died(words, run.printed, options);
      } else if (auto kind = stops.find(event); kind != stops.end()) {
        std::tie(run.state, run.stop, run.readsUnwritten) =
            std::tuple(ProgramRun::Stopped, kind->second, false);
        std::getline(words >> run.line >> run.column >> std::ws, run.message);
      } else if (isOneOf(event, {"unreadable", "refused", "failed"})) {
        run.state = event == "failed" ? ProgramRun::Stopped : ProgramRun::NotRun;
        std::getline(words >> std::ws, run.message);
        run.message =
            concat(event == "unreadable" ? concat(unreadable, ": ") : "", shorten(run.message, 300));
      } else {
        readDetail(event, words, data, run);
      }
    }
    if (run.state != ProgramRun::Finished)
      run.outputs.clear();
    return run;
  }

  static void readDetail(const std::string &event, std::istream &words, std::string_view data,
                         ProgramRun &run) {
    int number = 0;
    int64_t value = 0;
    if (event == "compared") {
      Compared &pair = run.compared.emplace_back();
      words >> pair.predicate >> pair.left >> pair.right;
    } else if (event == "block") {
      words >> run.allocatedAt >> run.freedAt;
    } else if (event == "unwritten") {
      run.readsUnwritten = true;
      words >> run.unwrittenFrom >> run.unwrittenAt;
    } else if (event == "poison") {
      std::getline(words >> run.poisonAt >> std::ws, run.poison);
    } else if (event == "argument") {
      words >> run.freesArgumentAt.emplace();
    } else if (event == "frees") {
      words >> run.frees;
    } else if (event == "leak" && words >> number >> value) {
      run.leaks[number] += value;
    } else if (event == "watch" && words >> number) {
      run.watched[number] = readWatched(words, data);
    } else if (event == "branch") {
      Branch &branch = run.branches.emplace_back();
      std::getline(words >> branch.line >> branch.column >> number >> value >> std::ws, branch.kind);
      std::tie(branch.wasFalse, branch.wasTrue, branch.distance) =
          std::tuple(number & 1, number & 2, std::bit_cast<double>(value));
    }
  }

  Signature signature;
  std::vector<Port> outputs;
  std::stop_token stop;
  TempFolder folder;
  std::ofstream inputs;
  NamedPipe requests{folder.path() / "requests"}, replies{folder.path() / "replies"};
  std::optional<Process> process;
  std::optional<std::string> refused;
};

} // namespace

std::unique_ptr<Runner> embeddedRunner(std::string_view ir, const ExecutionSpec &spec,
                                       Instrumentation instrumentation, const std::string &weightsFolder,
                                       const std::stop_token &stop) {
  return std::make_unique<EmbeddedRunner>(ir, spec, instrumentation, weightsFolder, stop);
}

ProgramRun hangAfter(double seconds) {
  return {.state = ProgramRun::Stopped,
          .stop = ProgramRun::Hang,
          .message = concat("it does not end in ", shortNumber(std::ceil(seconds)), " s")};
}

std::string firstComplaint(const ProcessResult &result) {
  for (const Diagnostic &diagnostic : diagnosticsIn(stripLocations(result.errors)))
    if (diagnostic.severity == Severity::Error)
      return shorten(diagnostic.message.substr(0, diagnostic.message.find(": %")), 200);
  std::string_view said = trim(result.errors);
  if (result.timedOut)
    return "it takes too long";
  if (result.status.signal != 0 || said.empty())
    return result.status.succeeded() ? "ops are left" : result.status.text();
  return shorten(takeLine(said), 200);
}

} // namespace lowerscope
