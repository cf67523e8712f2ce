// Runs work off the GUI thread. All lanes share one pool, whose threads exist only while there is work.
#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>

namespace lowerscope {

/// Runs one kind of job, one at a time. A new job stops and replaces the one before it, whose answer is
/// dropped. All members are for the GUI thread.
class JobLane : public QObject {
  Q_OBJECT

public:
  /// Hands a function to the GUI thread, where it runs unless the job has been replaced.
  using Post = std::function<void(std::function<void()>)>;
  using Job = std::function<void(const std::stop_token &, const Post &)>;

  explicit JobLane(QObject *parent) : QObject(parent) {}
  /// Waits for a job that is running.
  ~JobLane() override;

  void start(Job job);

  /// `work(stop)` runs in the pool, and `done(result)` on the GUI thread.
  template <typename Work, typename Done> void start(Work work, Done done) {
    start([work = std::move(work), done = std::move(done)](const std::stop_token &stop, const Post &post) {
      post([done, result = work(stop)]() mutable { done(std::move(result)); });
    });
  }

  /// Asks the job to end early. What it still hands over is delivered.
  void requestStop();
  /// Stops the job and drops its answer.
  void cancel();
  bool isBusy() const { return delivered != generation; }

signals:
  /// The job threw. The text is for the user.
  void failed(const QString &message);
  /// The latest job has ended, in whatever way.
  void ended();

private:
  static void serveNextLane();
  Q_INVOKABLE void deliver();

  uint64_t generation = 0, delivered = 0;
  std::stop_source stopper;
  /// The mutex that all lanes share guards these three.
  std::function<void()> waiting;
  bool isServed = false; ///< It is in the queue, or a thread is working for it.
  std::deque<std::pair<uint64_t, std::function<void()>>> posted; ///< With their jobs' generations.
};

} // namespace lowerscope
