// Edits MLIR text, and marks the tool's errors in it.
#pragma once

#include "core/trace/Diagnostic.h"

#include <QPlainTextEdit>

namespace lowerscope {

/// MLIR text that can be changed, with colours, line numbers, and errors on their lines.
class CodeEditor : public QPlainTextEdit {
  Q_OBJECT
public:
  CodeEditor();

  /// Exactly as it was typed, where `toPlainText` would change some spaces.
  std::string text() const;
  /// They stay with their text while it is edited around them.
  void setErrors(const std::vector<Diagnostic> &errors);
  void goToPoint(const SourcePoint &point);
  void goToNextError();

signals:
  /// The pointer rests on a word that has no error.
  void wordHovered(const QString &word, QPoint globalPoint);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;
  bool viewportEvent(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void changeEvent(QEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  struct Mark {
    QTextCursor cursor;
    QString message;
  };

  QTextCursor cursorAt(const SourcePoint &point) const;
  const Mark *markOn(const QTextBlock &line) const;
  void placeGutter();
  void paintGutter();
  void showMarks();
  void colourLinesInSight();

  QWidget *gutter;

  std::vector<Mark> marks;
};

} // namespace lowerscope
