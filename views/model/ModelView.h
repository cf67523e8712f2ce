// Shows the line of the model that the selected op came from.
#pragma once

#include "views/session/Session.h"

#include <QSplitter>

namespace lowerscope {

class CodeView;
class Page;

/// The model's own source at the picked op's line, beside all the ops that came from that line.
class ModelView : public QSplitter {
  Q_OBJECT
public:
  explicit ModelView(Session &session);
  void showFrame(const SourcePoint &frame);

signals:
  void sourceRootRequested();
  void editorRequested(const lowerscope::SourcePoint &place);

protected:
  void showEvent(QShowEvent *) override;

private:
  struct File {
    std::string name; ///< As the locations have it.
    std::string path; ///< Empty where it was not found.
    IrTextPtr text;
    std::map<int, std::vector<InputOp>> ops;
  };

  void followHistory();
  void showLine(int number);
  void follow(const QUrl &link);
  QString compose() const;

  Session &session;
  CodeView *code;
  Page *page;
  JobLane *lane;
  File file;
  int line = 0;
  OpId followed = none; ///< The input op whose frame was last shown.
};

} // namespace lowerscope
