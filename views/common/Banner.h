// Shows a problem without blocking the window.
#pragma once

#include <QFrame>
#include <QLabel>

namespace lowerscope {

/// A problem, shown above the views until it is dismissed. Unlike a dialog it leaves them usable.
class Banner : public QFrame {
public:
  Banner();
  /// An empty text hides it.
  void showProblem(const QString &text);

private:
  QLabel *label;
};

} // namespace lowerscope
