#include "views/findings/PatternMarkup.h"

#include "core/patterns/ActionLog.h"
#include "views/common/Page.h"

namespace lowerscope {

QString patternMarkup(const std::vector<PatternSource> &patterns) {
  QString markup;
  for (const PatternSource &source : patterns) {
    if (!source.place)
      continue;
    const auto &place = *source.place;
    auto link = [file = QString(QByteArray::fromStdString(place.file).toHex())](int line,
                                                                                const std::string &text) {
      return html::link(QString("code?%1-%2").arg(line).arg(file), html::text(text));
    };
    QString rows;
    for (const FailureMessage &failure : source.failures)
      rows += html::row({link(failure.line, concat(failure.line)), html::text(failure.text)});
    markup += html::paragraph(html::code(patternTitle(source.spelled)) + " is at " +
                              link(place.line, shortPlace(place)) +
                              (rows.isEmpty() ? "" : ", and can decline with:")) +
              html::table(rows);
  }
  return markup;
}

std::optional<SourcePoint> placeOfLink(const QUrl &link) {
  if (link.path() != "code")
    return std::nullopt;
  return SourcePoint{QByteArray::fromHex(link.query().section('-', 1).toLatin1()).toStdString(),
                     link.query().section('-', 0, 0).toInt()};
}

} // namespace lowerscope
