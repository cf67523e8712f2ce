// Puts the list of passes, the catalogue and the docs together as the pipeline editor.
#pragma once

#include "passes/driver/Tool.h"
#include "views/session/Session.h"

#include <QComboBox>
#include <QSplitter>

namespace lowerscope {

class CataloguePanel;
class Page;
class PassListPanel;

/// The pipeline editor: the passes that are to run, those that the tool has, and the docs of either.
class PipelinePage : public QSplitter {
  Q_OBJECT
public:
  explicit PipelinePage(Session &session);

  /// Shows the stages of a recipe. Its tools are asked about their passes.
  void follow(const Recipe &typed);
  /// The text cannot be shown as a list. Until it can, no change to the list may replace it.
  void refuse(const QString &why);
  /// Once the tool has answered.
  void findChangingPasses();

signals:
  void edited(const lowerscope::Recipe &recipe);

private:
  void load();
  void takeEdit();
  void copy();
  void showDoc(const std::string &pass);

  Session &session;
  Recipe recipe;
  ToolPtr tool;
  QComboBox *stages;
  PassListPanel *passes;
  CataloguePanel *catalogue;
  Page *page;
  JobLane *lane;
  std::string shownPass;
  bool findsWhenLoaded = false;
};

} // namespace lowerscope
