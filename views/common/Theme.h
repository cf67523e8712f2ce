// Defines the colours and fonts of the light and the dark theme.
#pragma once

#include <QColor>
#include <QFont>
#include <QString>
#include <string_view>

class QWidget;

namespace lowerscope {

struct Theme {
  /// A colour for text and lines, and a pale one to put behind them.
  struct Tone {
    QColor ink, fill;
  };

  bool isDark = false;
  QColor window, panel, sunken, border, text, muted, faint;
  Tone accent, added, removed, changed, moved;
  QColor rewrite;
  QColor keyword, value, type, number, string;

  QColor dialect(std::string_view name) const;

  static const Theme &light();
  static const Theme &dark();
};

/// The theme that the application's palette was last set from.
const Theme &theme();

/// Sets the palette, fonts and style sheet of the application. Widgets get a PaletteChange.
void applyTheme(const Theme &chosen, int textPixels);

inline constexpr int usualTextSize = 13, smallestTextSize = 10, largestTextSize = 22;

/// A length that suits text of the usual size, for text of the size that the user chose.
int scaled(int pixels);

/// Fixed width, sized in pixels before scaling for the display.
QFont codeFont(int pixels = scaled(12));
/// The same at one size, since a graph has a zoom of its own.
QFont graphFont();
/// It then follows the size of the text.
void useCodeFont(QWidget &widget);

inline QString qstr(std::string_view text) {
  return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

} // namespace lowerscope
