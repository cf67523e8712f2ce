// Lets the user find any menu entry by typing words of its name.
#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QTreeWidget>
#include <functional>

class QMenuBar;

namespace lowerscope {

/// Something that the user can do, and how it is reached.
struct Choice {
  QString menu, name, keys;
  std::function<void()> action;
};

/// Every entry of the menus and their submenus that can be chosen now.
std::vector<Choice> choicesIn(const QMenuBar &bar);

/// Finds a choice by any words of its name, and carries it out.
class CommandPalette : public QDialog {
public:
  CommandPalette(QWidget &window, std::vector<Choice> choices);

private:
  void filter();
  void choose();

  std::vector<Choice> choices;
  QLineEdit *field;
  QTreeWidget *list;
};

} // namespace lowerscope
