#include "passes/execute/Framework.h"

#include "core/support/BundledFile.h"
#include "core/values/Npy.h"
#include "passes/execute/NamedPipe.h"

#include <nlohmann/json.hpp>

#include <poll.h>
#include <thread>

using namespace std::chrono_literals;

namespace lowerscope {

struct Framework::Server {
  /// A process ends with the thread that started it, and callers come and go.
  explicit Server(const std::string &python)
      : owner([this, python](const std::stop_token &stop) { serve(python, stop); }) {}

  void serve(const std::string &python, const std::stop_token &stop) try {
    Process process(
        {.program = python, .arguments = {bundledFile("python/run.py"), "reference", folder.path()}},
        "/dev/null", "/dev/null");
    while (!stop.stop_requested() && !hasEnded)
      hasEnded = process.wait(10ms);
  } catch (const UserError &) {
    hasEnded = true;
  }

  /// Empty if it ends first, or takes too long.
  std::string readLine(Seconds limit, const std::stop_token &stop) const {
    auto deadline = std::chrono::steady_clock::now() + limit;
    std::string line;
    for (pollfd ready{replies.descriptor, POLLIN}; !line.ends_with('\n');) {
      if (char c = 0; poll(&ready, 1, 10) > 0 && read(replies.descriptor, &c, 1) == 1)
        line += c;
      else if (hasEnded || stop.stop_requested() || std::chrono::steady_clock::now() > deadline)
        return {};
    }
    return line;
  }

  TempFolder folder;
  NamedPipe requests{folder.path() / "requests"}, replies{folder.path() / "replies"};
  std::atomic<bool> hasEnded = false;
  bool isReady = false;
  std::jthread owner;
};

Framework::Framework(std::vector<std::string> candidates)
    : interpreters(std::move(candidates)),
      server(interpreters.empty() ? nullptr : std::make_unique<Server>(interpreters[0])) {}

Framework::~Framework() = default;

std::shared_ptr<Framework> Framework::in(const std::vector<std::string> &interpreters) {
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::weak_ptr<Framework>> all;
  std::scoped_lock lock(mutex);
  std::shared_ptr<Framework> found = all[interpreters].lock();
  if (!found)
    all[interpreters] = found = std::make_shared<Framework>(interpreters);
  return found;
}

std::optional<std::string> Framework::ask(const std::string &request, Seconds limit,
                                          const std::stop_token &stop) {
  std::unique_lock lock(mutex, std::defer_lock);
  while (!lock.try_lock_for(20ms))
    throwIfStopped(stop);
  while (!interpreters.empty() && (!server || !server->isReady)) {
    if (!server)
      server = std::make_unique<Server>(interpreters[0]);
    server->isReady = !server->readLine(loweringLimit, stop).empty();
    throwIfStopped(stop);
    if (!server->isReady) {
      interpreters.erase(interpreters.begin());
      server.reset();
    }
  }
  if (!server)
    return std::nullopt;
  std::string reply = write(server->requests.descriptor, request.data(), request.size()) == request.size()
                          ? server->readLine(limit, stop)
                          : "";
  if (reply.empty())
    server.reset();
  throwIfStopped(stop);
  return reply;
}

namespace {

class FrameworkRunner : public Runner {
public:
  FrameworkRunner(std::shared_ptr<Framework> framework, std::string_view ir, const Signature &signature,
                  bool isWide, const std::string &weights, std::stop_token stop)
      : framework(std::move(framework)), results(signature.results), stop(std::move(stop)) {
    folder.add("step.mlir", ir);
    std::vector<bool> scalars;
    scalars.reserve(signature.arguments.size());
    for (const Port &port : signature.arguments)
      scalars.push_back(port.kind == Port::Scalar);
    for (Port &port : results)
      port.element = isWide ? port.element.widened() : port.element;
    request = nlohmann::json{{"folder", folder.path().string()},
                             {"weights", weights},
                             {"entry", signature.entry},
                             {"scalars", scalars},
                             {"wide", isWide}}
                  .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
              '\n';
  }

  std::string refusal() override { return refused; }

  ProgramRun run(const Inputs &inputs, const RunOptions &options) override {
    for (size_t i = 0; i < inputs.size() && refused.empty(); ++i)
      folder.add(concat("in", i, ".npy"), writeNpy(inputs[i]));
    // Its first run reads the IR too.
    constexpr double toRead = 30;
    std::optional<std::string> reply =
        refused.empty() ? framework->ask(request, Seconds(options.seconds + toRead), stop) : "";
    if (!reply || reply->empty())
      return {.message = refused = !refused.empty() ? refused
                                   : reply          ? "PyTorch did not answer"
                                                    : std::string(Framework::missing)};
    nlohmann::json answer = nlohmann::json::parse(*reply);
    if (answer.at("state") != "finished") {
      std::string message = "PyTorch cannot run it: " + shorten(answer.at("message").get<std::string>(), 200);
      refused = answer.at("state") == "unsupported" ? message : "";
      return {.stop = answer.at("state") == "unspecified" ? ProgramRun::Undefined : ProgramRun::Crash,
              .message = message};
    }
    ProgramRun run{.state = ProgramRun::Finished, .seconds = answer.at("seconds")};
    for (size_t i = 0; i < results.size(); ++i) {
      Array output = readNpy(readFile(folder.path() / concat("out", i, ".npy")), "PyTorch's result");
      run.outputs.push_back(output.type == results[i].element ? std::move(output)
                                                              : output.convertedTo(results[i].element));
    }
    return run;
  }

private:
  std::shared_ptr<Framework> framework;
  std::vector<Port> results;
  std::stop_token stop;
  TempFolder folder;
  std::string request, refused;
};

} // namespace

std::unique_ptr<Runner> frameworkRunner(std::shared_ptr<Framework> framework, std::string_view ir,
                                        const Signature &signature, bool isWide,
                                        const std::string &weightsFolder, const std::stop_token &stop) {
  return std::make_unique<FrameworkRunner>(std::move(framework), ir, signature, isWide, weightsFolder, stop);
}

} // namespace lowerscope
