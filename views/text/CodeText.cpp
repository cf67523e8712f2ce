#include "views/text/CodeText.h"

#include "core/ir/IrText.h"
#include "core/ir/Scan.h"

#include <QLocale>

namespace lowerscope {

QString displayText(std::string_view line) {
  constexpr size_t longestConstant = 120, keptOfConstant = 32, longestLine = 20000;
  std::string shown;
  for (size_t at; line.size() > longestConstant && (at = line.find("dense<")) != npos;) {
    size_t open = at + 5;
    // Hexadecimal data runs to megabytes, and holds no bracket.
    size_t end = line.substr(open).starts_with("<\"") ? line.find('>', open) : skipBrackets(line, open) - 1;
    end = std::min(end, line.size());
    bool isHuge = end - open > longestConstant;
    shown += line.substr(0, isHuge ? open + keptOfConstant : end);
    if (isHuge)
      shown += concat("… ", QLocale::c().formattedDataSize(qint64(end - open), 1).toStdString());
    line.remove_prefix(end);
  }
  shown += shorten(line, longestLine);
  return qstr(stripLocations(shown)).replace('\t', "    ");
}

static QColor colourOfWord(QStringView word, QChar next, const Theme &colours) {
  bool isScalar = word == u"index" ||
                  (word.size() <= 5 && word.back().isDigit() && QStringView(u"ifsub").contains(word[0]));
  if (isScalar || word == u"tensor" || word == u"memref" || word == u"vector")
    return colours.type;
  if (next != '<' && (word.contains('.') || word == u"return" || word == u"module" || word == u"call"))
    return colours.keyword;
  return colours.text;
}

std::vector<ColouredRun> highlightMlir(const QString &line, int limit, const Theme &colours) {
  std::vector<ColouredRun> runs;
  int size = line.size(), typeEnd = 0;
  auto skip = [&](int at, bool dashes) {
    while (at < size && (line[at].isLetterOrNumber() || QStringView(u"_.$").contains(line[at]) ||
                         (dashes && line[at] == '-')))
      ++at;
    return at;
  };
  for (int at = 0; at < std::min(size, limit);) {
    QChar c = line[at];
    int end = at + 1;
    QColor colour = colours.muted;
    if (c == '/' && end < size && line[end] == '/') {
      end = size;
    } else if (c == '"') {
      while (end < size && line[end] != '"')
        end += line[end] == '\\' ? 2 : 1;
      end = std::min(end + 1, size);
      colour = end < size && line[end] == '(' ? colours.keyword : colours.string;
    } else if (c == '%' || c == '^' || c == '@') {
      end = skip(end, true);
      colour = c == '@' ? colours.string : colours.value;
    } else if (c.isDigit()) {
      end = skip(end, false);
      colour = colours.number;
    } else if (c.isLetter() || c == '!' || c == '#') {
      end = skip(end, false);
      QChar next = end < size ? line[end] : QChar();
      colour = c == '!'   ? colours.type
               : c == '#' ? colours.text
                          : colourOfWord(QStringView(line).sliced(at, end - at), next, colours);
      if (colour == colours.type && next == '<')
        typeEnd = std::max<int>(typeEnd, line.indexOf('>', end) + 1);
    }
    if (at < typeEnd)
      colour = colours.type;
    if (!runs.empty() && (runs.back().colour == colour || c == ' '))
      runs.back().end = end;
    else
      runs.push_back({at, end, colour});
    at = end;
  }
  return runs;
}

} // namespace lowerscope
