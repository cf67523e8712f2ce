#include "views/common/Page.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <QEvent>
#include <QScrollBar>
#include <QTimer>

namespace lowerscope {

Page::Page(const QString &name, std::function<QString()> compose) : compose(std::move(compose)) {
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  setContextMenuPolicy(Qt::NoContextMenu); // The window has one for it.
  document()->setDocumentMargin(12);
}

void Page::refresh() {
  int place = verticalScrollBar()->value();
  setHtml(compose());
  verticalScrollBar()->setValue(place);
}

void Page::turn() {
  verticalScrollBar()->setValue(0);
  refresh();
}

void Page::changeEvent(QEvent *event) {
  QTextBrowser::changeEvent(event);
  if ((event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) &&
      !document()->isEmpty() && !property("isStale").toBool()) {
    // One change of the theme comes as a dozen such events.
    setProperty("isStale", true);
    QTimer::singleShot(0, this, [this] {
      setProperty("isStale", false);
      refresh();
    });
  }
}

namespace html {

QString text(std::string_view plain) {
  return qstr(plain).toHtmlEscaped();
}

QString code(std::string_view plain) {
  return "<span style=\"font-family:'DejaVu Sans Mono',monospace; font-size:" + QString::number(scaled(12)) +
         "px\">" + text(plain) + "</span>";
}

QString coloured(const QString &markup, const QColor &colour) {
  return "<span style='color:" + colour.name() + "'>" + markup + "</span>";
}

QString muted(std::string_view plain) {
  return coloured(text(plain), theme().muted);
}

QString link(const QString &target, const QString &markup) {
  return "<a href='" + target +
         "' style='text-decoration:none; white-space:nowrap; color:" + theme().accent.ink.name() + "'>" +
         markup + "</a>";
}

QString heading(std::string_view plain) {
  return "<p style='margin-top:10px; margin-bottom:3px; font-weight:600'>" + muted(plain) + "</p>";
}

QString paragraph(const QString &markup) {
  return "<p style='margin-top:7px; margin-bottom:7px'>" + markup + "</p>";
}

QString row(const QStringList &cells) {
  QString markup = "<tr>";
  for (const QString &cell : cells)
    markup += "<td style='padding-right:6px; padding-bottom:2px'>" + cell + "</td>";
  return markup + "</tr>";
}

QString table(const QString &rows) {
  return rows.isEmpty() ? rows : "<table width='100%' cellspacing='0'>" + rows + "</table>";
}

QString inset(const QString &markup) {
  return "<table width='100%' cellpadding='7' cellspacing='0' bgcolor='" + theme().sunken.name() +
         "'><tr><td style='white-space:pre-wrap'>" + markup + "</td></tr></table>";
}

QString edit(std::string_view removed, std::string_view added) {
  constexpr size_t mostLines = 200;
  QStringList lines;
  for (auto [text, sign, ink] :
       {std::tuple(removed, "- ", theme().removed.ink), std::tuple(added, "+ ", theme().added.ink)}) {
    std::vector<std::string_view> all = splitLines(text);
    for (std::string_view line : all | std::views::take(mostLines))
      lines << coloured(code(concat(sign, line)), ink);
    if (all.size() > mostLines)
      lines << muted(concat("and ", all.size() - mostLines, " more lines"));
  }
  return lines.isEmpty() ? "" : inset(lines.join("<br>"));
}

QString type(const LabelLine &line) {
  QString markup;
  for (const LabelPiece &piece : line)
    markup += piece.role == TextRole::ChangedType
                  ? "<b style='text-decoration:underline; background:" + theme().changed.fill.name() + "'>" +
                        coloured(code(piece.text), theme().changed.ink) + "</b>"
                  : code(piece.text);
  return markup;
}

} // namespace html

} // namespace lowerscope
