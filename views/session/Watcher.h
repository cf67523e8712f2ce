// Notices that the input or a tool has changed. It polls, since editors and linkers replace a file, which
// ends a watch by the kernel.
#pragma once

#include "views/session/Session.h"

#include <QDateTime>
#include <QTimer>

namespace lowerscope {

/// Notices when the input, or a tool, a plugin or a shared library of the last run has been written anew.
class Watcher : public QObject {
  Q_OBJECT
public:
  explicit Watcher(Session &session);

  void setOn(bool isOn);
  bool isOn() const { return timer.isActive(); }

signals:
  /// Once the files are all there, and no longer growing.
  void changed(bool isRebuilt);

private:
  struct Stamp {
    QDateTime time;
    qint64 size = 0;
    bool operator==(const Stamp &) const = default;
  };
  using Stamps = std::map<QString, Stamp>;

  static Stamp stampOf(const QString &file);
  void noteRun();
  void noteProgram();
  void noteLibraries();
  void look();

  Session &session;
  /// Editors and linkers replace a file, which ends a watch by the kernel, and network mounts have none.
  QTimer timer;
  /// By input, since a run can be left for its reduction and returned to.
  std::map<std::string, Stamps> ran;
  Stamps seen;
  QDateTime began;
  JobLane *listing = new JobLane(this);
};

} // namespace lowerscope
