#include "views/editor/CodeEditor.h"

#include "views/common/Panel.h"
#include "views/text/CodeText.h"

#include <QPainter>
#include <QTextBlock>
#include <QToolTip>

namespace lowerscope {
namespace {

/// The name, the type or the value at a column.
std::pair<int, int> wordAround(const QString &line, int column) {
  auto isInWord = [&](int at) {
    return at >= 0 && at < line.size() &&
           (line[at].isLetterOrNumber() || QStringView(u"_.%").contains(line[at]));
  };
  int begin = column, end = std::min<int>(column + 1, line.size());
  while (isInWord(begin) && isInWord(begin - 1))
    --begin;
  while (isInWord(end))
    ++end;
  return {begin, end};
}

} // namespace

CodeEditor::CodeEditor() : gutter(new QWidget(this)) {
  setAccessibleName("Editor");
  setFrameShape(QFrame::NoFrame);
  setLineWrapMode(NoWrap);
  useCodeFont(*this);
  gutter->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
  connect(this, &QPlainTextEdit::updateRequest, gutter, qOverload<>(&QWidget::update));
}

std::string CodeEditor::text() const {
  return document()->toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

QTextCursor CodeEditor::cursorAt(const SourcePoint &point) const {
  QTextBlock line = document()->findBlockByNumber(std::clamp(point.line, 1, blockCount()) - 1);
  QTextCursor cursor(line);
  // MLIR counts columns in bytes.
  cursor.setPosition(
      line.position() +
      std::min<int>(QString::fromUtf8(line.text().toUtf8().left(std::max(point.column - 1, 0))).size(),
                    line.length() - 1));
  return cursor;
}

void CodeEditor::setErrors(const std::vector<Diagnostic> &errors) {
  marks.clear();
  for (const Diagnostic &error : errors) {
    if (error.where.line == 0)
      continue;
    QTextCursor cursor = cursorAt(error.where);
    QTextBlock line = cursor.block();
    auto [begin, end] =
        wordAround(line.text(), std::max(0, std::min(cursor.positionInBlock(), line.length() - 2)));
    cursor.setPosition(line.position() + begin);
    cursor.setPosition(line.position() + end, QTextCursor::KeepAnchor);
    marks.push_back({cursor, qstr(error.message)});
  }
  showMarks();
}

void CodeEditor::showMarks() {
  QList<QTextEdit::ExtraSelection> selections;
  for (const Mark &mark : marks) {
    QTextEdit::ExtraSelection line{QTextCursor(mark.cursor.block()), {}}, word{mark.cursor, {}};
    line.format.setBackground(theme().removed.fill);
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(theme().removed.ink);
    selections << line << word;
  }
  setExtraSelections(selections);
  viewport()->update();
}

const CodeEditor::Mark *CodeEditor::markOn(const QTextBlock &line) const {
  auto found = std::ranges::find(marks, line, [](const Mark &mark) { return mark.cursor.block(); });
  return found == marks.end() ? nullptr : &*found;
}

void CodeEditor::goToPoint(const SourcePoint &point) {
  setTextCursor(cursorAt(point));
  centerCursor();
}

void CodeEditor::goToNextError() {
  auto next = std::ranges::find_if(
      marks, [&](const Mark &mark) { return mark.cursor.anchor() > textCursor().position(); });
  if (marks.empty())
    return;
  QTextCursor cursor = textCursor();
  cursor.setPosition((next == marks.end() ? marks.front() : *next).cursor.anchor());
  setTextCursor(cursor);
  centerCursor();
  setFocus();
}

void CodeEditor::placeGutter() {
  int width = fontMetrics().horizontalAdvance(QString(QString::number(blockCount()).size() + 4, '0'));
  setViewportMargins(width, 0, 0, 0);
  gutter->setGeometry(0, 0, width, height());
}

void CodeEditor::paintGutter() {
  QPainter painter(gutter);
  painter.setFont(font());
  for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
    QRectF box = blockBoundingGeometry(line).translated(contentOffset());
    if (box.top() > height())
      break;
    painter.setPen(markOn(line) ? theme().removed.ink : theme().faint);
    painter.drawText(QRectF(0, box.top(), gutter->width() - 4, box.height()), Qt::AlignRight | Qt::AlignTop,
                     QString::number(line.blockNumber() + 1) + (markOn(line) ? " ✕" : "  "));
  }
}

bool CodeEditor::eventFilter(QObject *watched, QEvent *event) {
  if (watched == gutter && event->type() == QEvent::Paint)
    paintGutter();
  return QPlainTextEdit::eventFilter(watched, event);
}

/// A QSyntaxHighlighter would go through the whole file whenever one is opened.
void CodeEditor::colourLinesInSight() {
  constexpr int mostColumns = 2000;
  int lines = (viewport()->height() / fontMetrics().height()) + 2;
  for (QTextBlock line = firstVisibleBlock(); line.isValid() && lines-- > 0; line = line.next()) {
    QList<QTextLayout::FormatRange> formats;
    for (const ColouredRun &run : highlightMlir(line.text(), mostColumns, theme())) {
      formats.append({run.begin, run.end - run.begin, {}});
      formats.back().format.setForeground(run.colour);
    }
    if (formats != line.layout()->formats()) {
      line.layout()->setFormats(formats);
      document()->markContentsDirty(line.position(), line.length());
    }
  }
}

void CodeEditor::paintEvent(QPaintEvent *event) {
  colourLinesInSight();
  QPlainTextEdit::paintEvent(event);
  QPainter painter(viewport());
  painter.setPen(theme().removed.ink);
  for (const Mark &mark : marks) {
    QTextCursor end = mark.cursor;
    end.movePosition(QTextCursor::EndOfBlock);
    QRect room = cursorRect(end).translated(24, 0);
    room.setRight(viewport()->width());
    if (markOn(end.block()) == &mark && room.width() > 100)
      painter.drawText(room, Qt::AlignVCenter,
                       fontMetrics().elidedText(mark.message, Qt::ElideRight, room.width()));
  }
}

bool CodeEditor::viewportEvent(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QPlainTextEdit::viewportEvent(event);
  auto *help = static_cast<QHelpEvent *>(event);
  QTextCursor cursor = cursorForPosition(help->pos());
  auto [begin, end] = wordAround(cursor.block().text(), cursor.positionInBlock());
  if (const Mark *mark = markOn(cursor.block()))
    QToolTip::showText(help->globalPos(), plainTip(mark->message), this);
  else
    emit wordHovered(cursor.block().text().mid(begin, end - begin), help->globalPos());
  return true;
}

void CodeEditor::resizeEvent(QResizeEvent *event) {
  QPlainTextEdit::resizeEvent(event);
  placeGutter();
}

void CodeEditor::changeEvent(QEvent *event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::FontChange) {
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    placeGutter();
  } else if (event->type() == QEvent::PaletteChange) {

    showMarks();
  }
}

void CodeEditor::keyPressEvent(QKeyEvent *event) {
  if (isReadOnly())
    return QPlainTextEdit::keyPressEvent(event);
  if (event->key() == Qt::Key_Tab && !textCursor().hasSelection()) {
    insertPlainText("  ");
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    QString before = textCursor().block().text().left(textCursor().positionInBlock());
    insertPlainText('\n' + before.left(std::ranges::find_if_not(before, [](QChar c) { return c.isSpace(); }) -
                                       before.begin()));
    ensureCursorVisible();
  } else if (event->key() != Qt::Key_Tab) {
    QPlainTextEdit::keyPressEvent(event);
  }
}

} // namespace lowerscope
