// Edits the passes of one stage as a list.
#pragma once

#include "core/docs/Reference.h"
#include "core/pipeline/PassList.h"
#include "core/trace/Recipe.h"
#include "views/common/Panel.h"
#include "views/session/JobLane.h"

#include <QLineEdit>
#include <QTreeWidget>
#include <set>

class QPushButton;

namespace lowerscope {

/// The passes of one stage, to be reordered, switched off, expanded and given options.
class PassListPanel : public Panel {
  Q_OBJECT
public:
  PassListPanel();

  /// `stage` says which tool to ask.
  void follow(const Stage &stage, const std::vector<PlannedPass> &passes, const Docs &docs);
  /// After the current pass, nested as the tool needs it.
  void add(const std::string &pass);
  std::string text() const { return list.text(); }
  QHBoxLayout &headerRow() const { return *header; }

signals:
  void edited();
  void passChosen(const std::string &name);
  void problem(const QString &message);

private:
  QLayout *buildButtons();
  int current() const { return tree->indexOfTopLevelItem(tree->currentItem()); }
  void move(int from, int to);
  void remove();
  void expand();
  void takeFields();
  void showList(int row);
  void showCurrent();

  Stage stage;
  PassList list;
  std::set<std::string> pipelines;
  QTreeWidget *tree;
  QLineEdit *anchor, *options;
  QPushButton *expandButton = nullptr;
  JobLane *lane;
};

} // namespace lowerscope
