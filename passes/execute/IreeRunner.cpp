#include "core/compilers/Compilers.h"
#include "core/source/ToolFlags.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/values/Npy.h"
#include "passes/driver/Programs.h"
#include "passes/driver/Tool.h"
#include "passes/execute/Runner.h"

namespace lowerscope {
namespace {

/// One of the commands in IREE's compiler file, with more arguments. Its program is empty if it is not
/// installed.
Command commandNamed(const std::string &route, const std::vector<std::string> &more = {}) {
  std::vector<std::string> words = routeNamed(route);
  if (words.empty())
    return {};
  words.insert(words.end(), more.begin(), more.end());
  return {.program = findProgram(words[0]), .arguments = {words.begin() + 1, words.end()}};
}

class IreeRunner : public Runner {
public:
  IreeRunner(std::string_view ir, Signature signature, std::optional<Stage> compiler, std::stop_token stop)
      : signature(std::move(signature)), compiler(std::move(compiler)), stop(std::move(stop)),
        source(folder.add("step.mlir", ir)) {}

  std::string refusal() override {
    if (!refused)
      refused = compile();
    return refused.value_or("");
  }

  ProgramRun run(const Inputs &inputs, const RunOptions &options) override {
    if (std::string why = refusal(); !why.empty())
      return {.message = why};
    Command command = commandNamed("ireeRun", {"--module=" + module, "--function=" + signature.entry,
                                               concat("--output_max_element_count=", INT32_MAX)});
    // Its .npy files have no bf16, so that goes in as bytes, and comes out as text with digits to spare.
    for (int i = 0; const Array &input : inputs)
      command.arguments.push_back(
          signature.arguments[i].kind == Port::Scalar ? concat("--input=", inputs[i++].textAt(0))
          : input.type.kind == ElementType::BrainFloat
              ? concat("--input=", input.typeText(), "=@", folder.add(concat("in", i++, ".bin"), input.bytes))
              : "--input=@" + folder.add(concat("in", i++, ".npy"), writeNpy(input)));
    for (int i = 0; i < signature.results.size(); ++i)
      command.arguments.push_back(isPrinted(i) ? "--output=-" : "--output=@" + outputFile(i));
    ProcessResult result = runToEnd(command, stop, Seconds(options.seconds));
    if (result.timedOut)
      return hangAfter(options.seconds);
    // Its runtime refuses much that is no fault of the program's.
    if (!result.status.succeeded())
      return {.state = result.status.signal != 0 ? ProgramRun::Stopped : ProgramRun::NotRun,
              .stop = ProgramRun::Crash,
              .message = "IREE's runtime ends with " + firstComplaint(result)};

    ProgramRun run{.state = ProgramRun::Finished,
                   .printed = compiler && hasFlag(*compiler, flagName(routeNamed("ireeTrace").at(0)))
                                  ? result.errors
                                  : ""};
    std::vector<std::string_view> printed = splitLines(result.output);
    std::erase_if(printed, [](std::string_view line) { return !contains(line, "bf16="); });
    for (int i = 0, used = 0; i < signature.results.size(); ++i) {
      if (isPrinted(i) && used == printed.size())
        return {.message = "IREE's runtime does not print its result"};
      run.outputs.push_back(isPrinted(i) ? Array::parse(join(splitAtAny(printed[used++], "[]"), " "))
                                         : readNpy(readFile(outputFile(i)), "IREE's result"));
    }
    return run;
  }

private:
  bool isPrinted(int result) const {
    return signature.results[result].element.kind == ElementType::BrainFloat;
  }
  std::string outputFile(int result) const { return folder.path() / concat("out", result, ".npy"); }

  std::string compile() const {
    auto isTensor = [](const Port &port) { return port.kind == Port::Tensor; };
    auto isPassable = [&](const Port &port) {
      return isTensor(port) || (compiler && port.kind == Port::Scalar);
    };
    if (signature.results.empty() || !std::ranges::all_of(signature.arguments, isPassable) ||
        !std::ranges::all_of(signature.results, isTensor))
      return "IREE is asked only about functions from tensors to tensors";
    ProcessResult compiled =
        runToEnd(compiler ? probeTool(*compiler, stop)->command(source, *compiler, {"-o", module})
                          : commandNamed("ireeCompile", {source, "-o", module}),
                 stop, loweringLimit);
    return compiled.status.succeeded() ? "" : "IREE cannot compile it: " + firstComplaint(compiled);
  }

  Signature signature;
  std::optional<Stage> compiler;
  std::stop_token stop;
  TempFolder folder;
  std::string source, module = folder.path() / "module.vmfb";
  std::optional<std::string> refused;
};

} // namespace

bool hasIree() {
  return !commandNamed("ireeCompile").program.empty() && !commandNamed("ireeRun").program.empty();
}

std::string missingIreeRuntime() {
  return commandNamed("ireeRun").program.empty() ? routeNamed("ireeRun").at(0) : "";
}

std::unique_ptr<Runner> ireeRunner(std::string_view ir, const Signature &signature,
                                   const std::optional<Stage> &compiler, const std::stop_token &stop) {
  return std::make_unique<IreeRunner>(ir, signature, compiler, stop);
}

} // namespace lowerscope
