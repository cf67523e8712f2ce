// Holds the tabs under the graph.
#pragma once

#include "views/common/Panel.h"
#include "views/session/Session.h"
#include "views/text/CodeView.h"

#include <QStackedWidget>
#include <QTabBar>

namespace lowerscope {

/// The tabs under the graph: the step's text, its type changes, the input file, the tool's output, the pass's
/// rewrites, the model's source, the dispatches, the ops that cannot be lowered, the search, the chart and
/// the editor.
class TextPanel : public Panel {
public:
  enum Tab { Text, Types, Source, Output, Rewrites, Model, Dispatches, Unsupported, Search, Chart, Edit };

  /// `views` has the page of each tab that is not text.
  TextPanel(Session &session, const std::map<Tab, QWidget *> &views);

  void showTab(Tab tab);
  void openFind();
  void markUnsaved(bool isUnsaved);
  FindBar &findBar() const { return *finder; }

private:
  void showStep();
  void showSelection(std::optional<int> offset);
  void showTrace();
  void showOrigin();
  void selectSourceLine(int line);
  Searchable *searched() const;

  Session &session;
  QTabBar *tabs;
  QStackedWidget *pages;
  CodeView *text, *source, *output;
  QLabel *hint;
  FindBar *finder;

  JobLane *lane;
  IrTextPtr shownSource;
  bool clicking = false;
};

} // namespace lowerscope
