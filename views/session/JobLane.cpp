#include "views/session/JobLane.h"

#include "core/support/Error.h"

#include <utility>

namespace lowerscope {

JobLane::JobLane(QObject *parent)
    : QObject(parent), thread([this](const std::stop_token &closing) { serve(closing); }) {}

JobLane::~JobLane() {
  cancel();
}

void JobLane::start(Job job) {
  cancel();
  stopper = {};
  uint64_t mine = ++generation;
  Post post = [this, mine](std::function<void()> call) {
    std::scoped_lock lock(mutex);
    posted.emplace_back(mine, std::move(call));
    QMetaObject::invokeMethod(this, "deliver", Qt::QueuedConnection);
  };
  std::scoped_lock lock(mutex);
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
  wake.notify_one();
}

void JobLane::deliver() {
  std::unique_lock lock(mutex);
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
  std::scoped_lock lock(mutex);
  waiting = nullptr;
}

void JobLane::serve(const std::stop_token &closing) {
  while (true) {
    std::unique_lock lock(mutex);
    if (!wake.wait(lock, closing, [this] { return waiting != nullptr; }))
      return;
    std::function<void()> job = std::exchange(waiting, nullptr);
    lock.unlock();
    job();
  }
}

} // namespace lowerscope
