// Shows rich text. Every piece of the user's text must be escaped before it gets here.
#pragma once

#include "core/graph/Graph.h"

#include <QTextBrowser>
#include <functional>

namespace lowerscope {

/// Rich text that is made afresh whenever its content or the theme changes. It follows no link itself.
class Page : public QTextBrowser {
public:
  Page(const QString &name, std::function<QString()> compose);
  void refresh();
  /// The same for other content, which is read from its top.
  void turn();

protected:
  void changeEvent(QEvent *event) override;

private:
  std::function<QString()> compose;
};

/// Pieces of a page. Whatever takes plain text escapes it.
namespace html {

QString text(std::string_view plain);
QString code(std::string_view plain);
QString coloured(const QString &markup, const QColor &colour);
QString muted(std::string_view plain);
QString link(const QString &target, const QString &markup);
QString heading(std::string_view plain);
QString paragraph(const QString &markup);
QString row(const QStringList &cells);
/// Nothing for no rows.
QString table(const QString &rows);
/// Lines that went and lines that came, on a sunken ground.
QString edit(std::string_view removed, std::string_view added);
QString inset(const QString &markup);

/// A short type with its changed pieces marked.
QString type(const LabelLine &line);

} // namespace html

} // namespace lowerscope
