// Runs torch IR in PyTorch itself, which shares no code with any lowering.
#pragma once

#include "passes/execute/Runner.h"

#include <mutex>

namespace lowerscope {

/// One Python process for all runs, since importing PyTorch takes seconds. Safe from any thread.
class Framework {
public:
  /// It starts the first of the interpreters that has PyTorch and torch-mlir. Callers with the same share it.
  static std::shared_ptr<Framework> in(const std::vector<std::string> &interpreters);

  explicit Framework(std::vector<std::string> interpreters);
  ~Framework();

  /// Nothing where there is no PyTorch, and empty where it has died or taken too long.
  std::optional<std::string> ask(const std::string &request, Seconds limit, const std::stop_token &stop);

  /// How the message of a run starts where there is no PyTorch.
  static constexpr std::string_view missing = "no Python here has PyTorch and torch-mlir";

private:
  struct Server;

  std::timed_mutex mutex;
  std::vector<std::string> interpreters;
  std::unique_ptr<Server> server;
};

std::unique_ptr<Runner> frameworkRunner(std::shared_ptr<Framework> framework, std::string_view ir,
                                        const Signature &signature, bool isWide,
                                        const std::string &weightsFolder, const std::stop_token &stop);

} // namespace lowerscope
