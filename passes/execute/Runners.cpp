#include "passes/execute/Runners.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/values/Npy.h"
#include "passes/driver/Tool.h"

#include <csignal>
#include <cstring>
#include <sstream>

namespace lowerscope {
namespace {

/// Such as `tensor:4:2,-1`, with the bytes of an element and the sizes.
std::string portText(const Port &port, const Shape &shape) {
  return concat(port.kind == Port::Scalar   ? "scalar"
                : port.kind == Port::Buffer ? "buffer"
                                            : "tensor",
                ':', port.element.bytes, ':', join(shape, ","));
}

/// The runner writes the sizes, and then the elements.
Array readOutput(const std::filesystem::path &file, const Port &port) {
  std::string content = readFile(file);
  Array array{port.element, Shape(port.dims.size())};
  size_t header = array.shape.size() * sizeof(int64_t);
  std::copy_n(content.data(), std::min(header, content.size()), reinterpret_cast<char *>(array.shape.data()));
  array.bytes = std::move(content.erase(0, header));
  return array;
}

/// Takes in the runner's report, and says whether the program was started.
bool readReport(std::string_view report, ProgramRun &run) {
  bool started = false;
  for (std::string_view line : splitLines(report)) {
    std::istringstream words{std::string(line)};
    std::string event;
    words >> event;
    started |= event == "started";
    if (event == "finished") {
      run.state = ProgramRun::Finished;
      words >> run.seconds;
    } else if (event == "compared") {
      Compared &pair = run.compared.emplace_back();
      words >> pair.predicate >> pair.left >> pair.right;
    } else if (isOneOf(event, {"assertion", "check"})) {
      run.state = ProgramRun::Stopped;
      run.stop = event == "check" ? ProgramRun::Check : ProgramRun::Assertion;
      std::getline(words >> run.line >> run.column >> std::ws, run.message);
    } else if (isOneOf(event, {"unreadable", "refused", "failed"})) {
      run.state = event == "failed" ? ProgramRun::Stopped : ProgramRun::NotRun;
      std::getline(words >> std::ws, run.message);
      run.message = concat(event == "unreadable" ? concat(unreadable, ": ") : "", shorten(run.message, 300));
    }
  }
  return started;
}

ProgramRun hang(const Trial &trial) {
  return {ProgramRun::Stopped, ProgramRun::Hang,
          concat("it does not end in ", shortNumber(std::ceil(trial.limits.seconds)), " s")};
}

} // namespace

std::string firstComplaint(const ProcessResult &result) {
  for (const Diagnostic &diagnostic : diagnosticsIn(stripLocations(result.errors)))
    if (diagnostic.severity == Severity::Error)
      return shorten(diagnostic.message.substr(0, diagnostic.message.find(": %")), 200);
  std::string_view said = trim(result.errors);
  return result.timedOut ? "it takes too long"
         : result.status.signal != 0 || said.empty()
             ? result.status.succeeded() ? "ops are left" : result.status.text()
             : shorten(takeLine(said), 200);
}

ProgramRun runEmbedded(std::string_view ir, const Trial &trial, bool withChecks,
                       const std::stop_token &stop) {
  std::string runner =
      findProgram(std::filesystem::read_symlink("/proc/self/exe").replace_filename("lowerscope-run"));
  if (runner.empty())
    throw UserError("lowerscope-run is missing from beside the program. Build or install Lowerscope again.");
  TempFolder folder;
  const Signature &signature = trial.signature;
  Command command{runner,
                  {folder.add("step.mlir", ir), "--entry=" + signature.entry,
                   "--folder=" + folder.path().string(),
                   concat("--seconds=", int64_t(std::ceil(trial.limits.seconds))),
                   concat("--megabytes=", trial.limits.megabytes), concat("--checks=", int(withChecks))}};
  for (int i = 0; i < trial.inputs.size(); ++i) {
    folder.add(concat("in", i), trial.inputs[i].bytes);
    command.arguments.push_back("--argument=" + portText(signature.arguments[i], trial.inputs[i].shape));
  }
  for (const Port &port : signature.results) {
    Shape sizes;
    std::ranges::transform(port.dims, std::back_inserter(sizes), &Dim::size);
    command.arguments.push_back("--result=" + portText(port, sizes));
  }
  std::string report = folder.add("report", "");
  ProcessResult result = runToEnd(command, stop, loweringLimit + Seconds(trial.limits.seconds));

  ProgramRun run{.printed = std::move(result.output)};
  bool started = readReport(readFile(report), run);
  if (size_t missing = result.errors.find("Symbols not found: "); missing != npos && !started) {
    std::string_view names = std::string_view(result.errors).substr(missing);
    run.message = "it calls what is nowhere defined: " + shorten(takeLine(names), 200);
  } else if (run.state == ProgramRun::Finished) {
    for (const Port &port : signature.outputs())
      run.outputs.push_back(readOutput(folder.path() / concat("out", run.outputs.size()), port));
  } else if (run.message.empty() && !started) {
    run.message = "the plain route ends with " + firstComplaint(result);
  } else if (run.message.empty() && (result.timedOut || result.status.signal == SIGALRM)) {
    run = hang(trial);
  } else if (run.message.empty()) {
    // An assertion that is LLVM already prints its text and aborts.
    std::vector<std::string_view> lines = splitLines(trim(run.printed));
    bool asserted = result.status.signal == SIGABRT && !lines.empty() && result.errors.empty();
    run = {ProgramRun::Stopped, asserted ? ProgramRun::Assertion : ProgramRun::Crash,
           asserted ? std::string(lines.back()) : "it ends with " + result.status.text()};
  }
  return run;
}

bool hasIree() {
  return !findProgram("iree-compile").empty() && !findProgram("iree-run-module").empty();
}

ProgramRun runWithIree(std::string_view ir, const Trial &trial, const std::stop_token &stop) {
  const Signature &signature = trial.signature;
  auto isTensor = [](const Port &port) { return port.kind == Port::Tensor; };
  if (signature.results.empty() || !std::ranges::all_of(signature.arguments, isTensor) ||
      !std::ranges::all_of(signature.results, isTensor))
    return {.message = "IREE is asked only about functions from tensors to tensors"};
  TempFolder folder;
  std::string module = folder.path() / "module.vmfb";
  ProcessResult compiled =
      runToEnd({findProgram("iree-compile"),
                {folder.add("step.mlir", ir), "-o", module, "--iree-hal-target-device=local",
                 "--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic",
                 "--iree-input-demote-f64-to-f32=false"}},
               stop, loweringLimit);
  if (!compiled.status.succeeded())
    return {.message = "IREE cannot compile it: " + firstComplaint(compiled)};

  Command command{findProgram("iree-run-module"),
                  {"--device=local-sync", "--module=" + module, "--function=" + signature.entry}};
  for (int i = 0; i < trial.inputs.size(); ++i)
    command.arguments.push_back("--input=@" + folder.add(concat("in", i, ".npy"), writeNpy(trial.inputs[i])));
  auto outputFile = [&](int i) { return (folder.path() / concat("out", i, ".npy")).string(); };
  for (int i = 0; i < signature.results.size(); ++i)
    command.arguments.push_back("--output=@" + outputFile(i));
  ProcessResult result = runToEnd(command, stop, Seconds(trial.limits.seconds));
  if (result.timedOut)
    return hang(trial);
  // Its runtime refuses much that is no fault of the program's.
  if (!result.status.succeeded())
    return {result.status.signal != 0 ? ProgramRun::Stopped : ProgramRun::NotRun, ProgramRun::Crash,
            "IREE's runtime ends with " + firstComplaint(result)};
  ProgramRun run{ProgramRun::Finished};
  for (int i = 0; i < signature.results.size(); ++i)
    run.outputs.push_back(readNpy(readFile(outputFile(i)), "IREE's result"));
  return run;
}

} // namespace lowerscope
