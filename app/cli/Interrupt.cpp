#include "app/cli/Interrupt.h"

#include <csignal>
#include <semaphore.h>

namespace lowerscope {

/// Posting to it is one of the few things that a signal handler may do.
static sem_t signalled;

Interrupt::Interrupt() {
  sem_init(&signalled, 0, 0);
  watcher = std::jthread([this](const std::stop_token &closing) {
    while (sem_wait(&signalled) != 0)
      continue;
    if (!closing.stop_requested())
      source.request_stop();
  });
  struct sigaction action = {};
  action.sa_handler = [](int) { sem_post(&signalled); };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    sigaction(signal, &action, nullptr);
}

Interrupt::~Interrupt() {
  watcher.request_stop();
  sem_post(&signalled);
}

} // namespace lowerscope
