#include "views/common/Theme.h"

#include "core/opinfo/Registry.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"

#include <QApplication>
#include <QPalette>
#include <QStyle>
#include <QWidget>
#include <array>

namespace lowerscope {

const Theme &Theme::light() {
  static const Theme colours{.window = 0xf3f4f7,
                             .panel = 0xffffff,
                             .sunken = 0xf4f5f8,
                             .border = 0xd9dde5,
                             .text = 0x1d2330,
                             .muted = 0x626b7c,
                             .faint = 0x8d95a3,
                             .accent = {0x2261d6, 0xe3ecfd},
                             .added = {0x1a7f45, 0xe2f5e9},
                             .removed = {0xc62832, 0xfde9e9},
                             .changed = {0x9a6400, 0xfff3d1},
                             .moved = {0x0b7285, 0xe0f4f7},
                             .rewrite = 0x7c4fe0,
                             .keyword = 0x6f3cc3,
                             .value = 0x1f5bb5,
                             .type = 0x0b6e75,
                             .number = 0xa3540a,
                             .string = 0x2f7a32};
  return colours;
}

const Theme &Theme::dark() {
  static const Theme colours{.isDark = true,
                             .window = 0x14171d,
                             .panel = 0x1d2129,
                             .sunken = 0x181b22,
                             .border = 0x363c49,
                             .text = 0xe3e7ee,
                             .muted = 0xa1a9b8,
                             .faint = 0x7a8394,
                             .accent = {0x6ea2ff, 0x233554},
                             .added = {0x5fd08b, 0x1b3528},
                             .removed = {0xff8189, 0x432329},
                             .changed = {0xefbd54, 0x41361a},
                             .moved = {0x58c8da, 0x1a353c},
                             .rewrite = 0xb697ff,
                             .keyword = 0xc7a6ff,
                             .value = 0x8fb9ff,
                             .type = 0x68cfd0,
                             .number = 0xf0ad6b,
                             .string = 0x9bd68f};
  return colours;
}

QColor Theme::dialect(std::string_view name) const {
  if (std::optional<uint32_t> own = dialectInfo(name).colour)
    return *own;
  return QColor::fromHsl(int(hashText(name) % 360), 120, 135);
}

const Theme &theme() {
  return QGuiApplication::palette().color(QPalette::Base) == Theme::dark().panel ? Theme::dark()
                                                                                 : Theme::light();
}

QFont codeFont(int pixels) {
  QFont font;
  font.setFamilies({"DejaVu Sans Mono", "monospace"});
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(pixels);
  // Unhinted, a character is as wide at every zoom as the layout assumed.
  font.setHintingPreference(QFont::PreferVerticalHinting);
  return font;
}

QFont graphFont() {
  return codeFont(12);
}

void useCodeFont(QWidget &widget) {
  widget.setFont(codeFont());
  widget.setProperty("code", true);
}

int scaled(int pixels) {
  int size = QGuiApplication::font().pixelSize();
  return size <= 0 ? pixels : qRound(double(pixels * size) / usualTextSize);
}

static QString styleSheet(const Theme &t) {
  QString sheet = R"(
    QWidget { font-size: @usualpx; }
    QWidget[code=true] { font-size: @codepx; }
    #guide { background: @accentFill; border: 1px solid @accent; border-radius: 5px; }
    #sentence { padding: 4px 12px; border: none; border-bottom: 1px solid @border; }
    QPushButton:checked { background: @accentFill; border-color: @accent; color: @accent; }
    #panel { background: @panel; border: 1px solid @border; }
    #dockHeader { background: @panel; border: 1px solid @border; border-bottom: none; }
    QMainWindow::separator { background: @window; width: 5px; height: 5px; }
    #panelHeader { background: transparent; border-bottom: 1px solid @border; }
    #panelTitle { font-weight: 600; }
    QLabel[muted=true] { color: @muted; }
    #notice { background: @changedFill; color: @text; padding: 5px 12px; }
    #banner { background: @removedFill; border: 1px solid @removed; border-radius: 5px; }
    QLineEdit, QComboBox, QPushButton { background: @panel; border: 1px solid @border; border-radius: 5px; padding: 4px 9px; min-height: 19px; }
    QLineEdit:focus, QComboBox:focus, QPushButton:focus { border-color: @accent; }
    QComboBox::drop-down { border: none; width: 18px; }
    QComboBox::down-arrow { image: url("@arrow"); width: 9px; height: 9px; }
    QPushButton { padding: 4px 13px; }
    QPushButton:hover { background: @accentFill; }
    QPushButton:disabled { color: @faint; background: @sunken; }
    QPushButton::menu-indicator { width: 0; image: none; }
    QPushButton[primary=true]:enabled { background: #2261d6; border-color: #2261d6; color: white; font-weight: 600; }
    QPushButton[primary=true]:focus { border-color: @text; }
    QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 2px 6px; color: @muted; }
        #dockButton { padding: 2px 0; max-width: 18px; }
    QToolButton:hover { background: @sunken; color: @text; }
    QToolButton:focus { border-color: @faint; }
    QToolButton:checked { background: @accentFill; border-color: @accent; color: @accent; }
    QToolButton:disabled { color: @border; }
    QTabBar::tab { background: transparent; color: @muted; padding: 4px 9px; border-bottom: 2px solid transparent; }
    QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
    QHeaderView::section { background: @panel; color: @muted; border: none; border-bottom: 1px solid @border; padding: 4px 6px; }
    QTreeView[roomy=true]::item { padding: 3px 2px; }
    QTreeView[roomy=true]::item:selected { background: @accentFill; color: @text; }
    QSplitter::handle { background: @window; }
    QStatusBar::item { border: none; }
    QScrollBar { background: transparent; border: none; }
    QScrollBar:vertical { width: 11px; }
    QScrollBar:horizontal { height: 11px; }
    QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
    QScrollBar::handle:vertical { min-width: 0; }
    QScrollBar::handle:horizontal { min-height: 0; }
    QScrollBar::handle:hover { background: @faint; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
    QAbstractScrollArea::corner { background: transparent; }
    QProgressBar { background: @border; border: none; border-radius: 3px; max-height: 6px; }
    QProgressBar::chunk { background: @accent; border-radius: 3px; }
  )";
  for (const auto &[name, colour] :
       std::initializer_list<std::pair<const char *, QColor>>{{"@accentFill", t.accent.fill},
                                                              {"@removedFill", t.removed.fill},
                                                              {"@changedFill", t.changed.fill},
                                                              {"@accent", t.accent.ink},
                                                              {"@removed", t.removed.ink},
                                                              {"@panel", t.panel},
                                                              {"@border", t.border},
                                                              {"@muted", t.muted},
                                                              {"@faint", t.faint},
                                                              {"@sunken", t.sunken},
                                                              {"@window", t.window},
                                                              {"@text", t.text}})
    sheet.replace(name, colour.name());
  sheet.replace("@usual", QString::number(scaled(usualTextSize)))
      .replace("@code", QString::number(scaled(12)));
  return sheet.replace("@arrow", qstr(bundledFile("arrow.svg").string()).replace('"', "\\\""));
}

void applyTheme(const Theme &chosen, int textPixels) {
  QApplication::setStyle("Fusion");
  QPalette palette(chosen.panel, chosen.window);
  for (const auto &[role, colour] : std::initializer_list<std::pair<QPalette::ColorRole, QColor>>{
           {QPalette::Base, chosen.panel},
           {QPalette::AlternateBase, chosen.sunken},
           {QPalette::Text, chosen.text},
           {QPalette::WindowText, chosen.text},
           {QPalette::ButtonText, chosen.text},
           {QPalette::PlaceholderText, chosen.faint},
           {QPalette::Highlight, chosen.isDark ? QColor(0x35578f) : QColor(0xc5d8fb)},
           {QPalette::HighlightedText, chosen.text},
           {QPalette::Link, chosen.accent.ink},
           {QPalette::ToolTipBase, chosen.panel},
           {QPalette::ToolTipText, chosen.text}})
    palette.setColor(role, colour);
  for (QPalette::ColorRole role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
    palette.setColor(QPalette::Disabled, role, chosen.faint);
  QApplication::setPalette(palette);

  QFont font = QApplication::font();
  font.setFamilies({"Inter", font.family()});
  font.setPixelSize(textPixels);
  QApplication::setFont(font);
  qApp->setStyleSheet(styleSheet(chosen));
}

} // namespace lowerscope
