#include "views/session/JobLane.h"

#include "core/support/Error.h"

#include <utility>

#include <QThreadPool>

namespace lowerscope {

namespace {

/// Jobs and answers go by this mutex and not in Qt's own queues, where ThreadSanitizer cannot follow.
struct Pool {
  Pool() {
    // Most jobs wait for a compiler, and a few that take minutes must not hold up the next step. So this is
    // well above the number of cores.
    constexpr int mostThreads = 12, idleMilliseconds = 5000;
    threads.setMaxThreadCount(mostThreads);
    threads.setExpiryTimeout(idleMilliseconds);
  }

  QThreadPool threads;
  std::mutex mutex;
  std::condition_variable laneEnded;
  std::deque<JobLane *> queue;
};

Pool &pool() {
  static auto &shared = *new Pool;
  return shared;
}

} // namespace

JobLane::~JobLane() {
  cancel();
  std::unique_lock lock(pool().mutex);
  if (std::erase(pool().queue, this) == 0)
    pool().laneEnded.wait(lock, [this] { return !isServed; });
}

void JobLane::start(Job job) {
  cancel();
  stopper = {};
  uint64_t mine = ++generation;
  Post post = [this, mine](std::function<void()> call) {
    std::scoped_lock lock(pool().mutex);
    posted.emplace_back(mine, std::move(call));
    QMetaObject::invokeMethod(this, "deliver", Qt::QueuedConnection);
  };
  std::scoped_lock lock(pool().mutex);
  waiting = [this, job = std::move(job), post = std::move(post), stop = stopper.get_token()] {
    QString problem;
    try {
      job(stop, post);
    } catch (const Cancelled &) {
      problem.clear(); // Whoever stopped it knows.
    } catch (const std::exception &error) {
      problem = QString::fromUtf8(error.what());
    }
    post([this, problem] {
      delivered = generation;
      if (!problem.isEmpty())
        emit failed(problem);
      emit ended();
    });
  };
  if (!std::exchange(isServed, true)) {
    pool().queue.push_back(this);
    pool().threads.start(&JobLane::serveNextLane);
  }
}

void JobLane::deliver() {
  std::unique_lock lock(pool().mutex);
  auto [job, call] = std::move(posted.front());
  posted.pop_front();
  lock.unlock();
  if (job == generation)
    call();
}

void JobLane::requestStop() {
  stopper.request_stop();
}

void JobLane::cancel() {
  requestStop();
  delivered = ++generation;
  std::scoped_lock lock(pool().mutex);
  waiting = nullptr;
}

void JobLane::serveNextLane() {
  std::unique_lock lock(pool().mutex);
  if (pool().queue.empty()) // Its lane is gone.
    return;
  JobLane *lane = pool().queue.front();
  pool().queue.pop_front();
  while (lane->waiting) {
    std::function<void()> job = std::exchange(lane->waiting, nullptr);
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
  }
  lane->isServed = false;
  pool().laneEnded.notify_all();
}

} // namespace lowerscope
