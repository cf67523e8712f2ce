#pragma once

#include <QWidget>

namespace lowerscope {

/// What an empty window shows: the examples and the recent files.
class WelcomePage : public QWidget {
  Q_OBJECT
public:
  explicit WelcomePage(const QStringList &recentFiles);

signals:
  void exampleChosen(const QString &name);
  void fileChosen(const QString &path);
  void browseRequested();
};

} // namespace lowerscope
