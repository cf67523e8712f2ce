// Shows the step's text against that of the step before, and keeps it in step with the selection.
#pragma once

#include "views/common/Panel.h"
#include "views/session/Session.h"
#include "views/text/CodeView.h"

namespace lowerscope {

class TextPanel : public Panel {
public:
  explicit TextPanel(Session &session);

  CodeView &view() const { return *text; }
  /// They choose how the text is set.
  const QList<QAction *> &styleActions() const { return switches; }
  /// From the definition of the value that was clicked through its uses, and round again.
  void goToNextUse(int direction);
  void goToDefinition();
  bool hasValue() const { return !value.lines.empty(); }

private:
  void addSwitch(const QString &name, const QString &tip, void (*set)(CodeView::Style &, bool));
  void showStep();
  void showSelection(std::optional<int> offset);
  void showValue(CodeView::Side side, int line, const QString &name);
  void visitValue(int index);

  Session &session;
  CodeView *text;
  QLabel *hint;
  QWidget *uses;
  QList<QAction *> switches;
  bool clicking = false;
  struct {
    CodeView::Side side = CodeView::Right;
    std::vector<int> lines; ///< Its definition, and then its uses.
    int visited = 0;
  } value;
};

} // namespace lowerscope
