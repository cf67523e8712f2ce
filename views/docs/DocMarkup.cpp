#include "views/docs/DocMarkup.h"

#include "core/ir/Accessors.h"
#include "core/support/Text.h"
#include "views/common/Page.h"
#include "views/common/Theme.h"

#include <QRegularExpression>
#include <QToolTip>

namespace lowerscope {
namespace {

QString inlineMarkup(std::string_view markdown) {
  static const QRegularExpression link(R"(\[([^\]]+)\]\((http|\.\./|#|[\w./]+\.md)[^)\s]*\))");
  std::string unlinked = qstr(markdown).replace(link, "\\1").toStdString();
  std::string_view text = unlinked;
  QString markup;
  for (bool isCode = false; !text.empty(); isCode = !isCode) {
    std::string_view piece = text.substr(0, text.find('`'));
    markup += isCode ? html::code(piece) : html::text(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return markup;
}

QString titleMarkup(const Doc &doc) {
  return "<p style='margin:0'><b>" + html::code(doc.name) + "</b></p>" +
         (doc.summary.empty() ? "" : html::paragraph(inlineMarkup(doc.summary)));
}

QString fieldsMarkup(std::string_view title, std::span<const DocField> fields, bool isBrief) {
  constexpr size_t mostBrief = 6;
  QString markup = html::heading(title);
  for (const DocField &field : fields | std::views::take(isBrief ? mostBrief : fields.size())) {
    markup += "<p style='margin-top:3px; margin-bottom:0'>" + html::code(field.name) + "&nbsp; " +
              html::muted(isBrief ? shorten(field.type, 70) : field.type) + "</p>";
    QStringList lines;
    if (!field.summary.empty())
      lines << inlineMarkup(field.summary);
    for (const DocField &choice : field.choices)
      lines << html::code('=' + choice.name) + "&nbsp; " + html::muted(choice.summary);
    if (!isBrief && !lines.isEmpty())
      markup += "<p style='margin:0; margin-left:12px'>" + lines.join("<br>") + "</p>";
  }
  return isBrief && fields.size() > mostBrief
             ? markup + html::muted(concat("and ", fields.size() - mostBrief, " more"))
             : markup;
}

} // namespace

QString proseMarkup(std::string_view markdown) {
  QString markup;
  std::string prose;
  auto endParagraph = [&] {
    if (!prose.empty())
      markup += html::paragraph(inlineMarkup(std::exchange(prose, {})));
  };
  while (!markdown.empty()) {
    std::string_view line = trim(takeLine(markdown));
    if (line.empty() || line.starts_with("```") || line.starts_with("- ") || line.starts_with("* ") ||
        line.starts_with('|') || line.starts_with('#') ||
        (isDigit(line[0]) && line.substr(1).starts_with(". ")))
      endParagraph();
    if (line.starts_with("```")) {
      QStringList code;
      while (!markdown.empty() && !trim(line = takeLine(markdown)).starts_with("```"))
        code << html::code(line);
      markup += html::inset(code.join("<br>"));
    } else if (line.starts_with('#')) {
      markup += html::heading(trim(line.substr(std::min(line.find(' '), line.size()))));
    } else if (!line.empty()) {
      prose += concat(line, ' ');
    }
  }
  endParagraph();
  return markup;
}

QString docMarkup(const Doc &doc) {
  // Options are long, and say little without the description.
  QString description = proseMarkup(doc.description), fields;
  for (auto [title, list] : doc.sections())
    fields += fieldsMarkup(title, list, false);
  return titleMarkup(doc) +
         (doc.options.empty() && !description.isEmpty() ? fields + html::heading("Description") + description
                                                        : description + fields) +
         html::paragraph(html::muted(concat("From ", doc.source, '.')));
}

QString docTip(const Doc &doc) {
  QString markup = titleMarkup(doc);
  for (auto [title, list] : doc.sections())
    markup += fieldsMarkup(title, list, true);
  std::string_view opening = doc.description;
  return "<table width='400'><tr><td>" + markup +
         proseMarkup(shorten(opening.substr(0, std::min(opening.find("\n\n"), opening.find("```"))), 360)) +
         "</td></tr></table>";
}

void showOpTip(const DocIndex &book, std::string_view op, QPoint globalPoint, QWidget &widget,
               const QString &aliases) {
  std::optional<Doc> doc = book.op(op);
  QToolTip::showText(
      globalPoint,
      (aliases.isEmpty() ? "" : "<table width='560'><tr><td>" + aliases + "</td></tr></table>") +
          (doc ? docTip(*doc) : ""),
      &widget);
}

QString aliasesOf(const Snapshot &snapshot, OpId op) {
  if (op == none || !snapshot.aliasNames)
    return {};
  constexpr size_t mostShown = 12;
  std::vector<std::string> definitions =
      snapshot.aliasNames->definitionsFor(snapshot.aliasNames->shorten(oneLineText(snapshot, op)));
  QString markup;
  // Each stands before those that it is made of.
  for (const std::string &definition : definitions | std::views::reverse | std::views::take(mostShown))
    markup += "<p style='margin-top:3px; margin-bottom:0'>" + html::code(shorten(definition, 400)) + "</p>";
  return markup.isEmpty() ? markup : html::heading("Aliases") + markup;
}

} // namespace lowerscope
