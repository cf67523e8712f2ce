#include "views/model/ModelView.h"

#include "core/analysis/Selector.h"
#include "core/support/Text.h"
#include "views/common/Page.h"
#include "views/common/Theme.h"
#include "views/text/CodeView.h"

namespace lowerscope {

ModelView::ModelView(Session &session)
    : session(session), code(new CodeView("Model")),
      page(new Page("Ops of the line", [this] { return compose(); })), lane(new JobLane(this)) {
  addWidget(code);
  addWidget(page);
  setSizes({6400, 3600});
  setChildrenCollapsible(false);
  setFocusProxy(code);
  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(code, &CodeView::lineClicked, this, [this](CodeView::Side, int number) { showLine(number); });
  connect(page, &QTextBrowser::anchorClicked, this, &ModelView::follow);
  connect(&session.navigation, &NavigationModel::historyChanged, this, &ModelView::followHistory);
  connect(&session, &Session::sourceRootsChanged, this, [this] {
    if (!file.name.empty())
      showFrame({std::exchange(file.name, {}), line});
  });
  auto forget = [this] {
    lane->cancel();
    file = {};
    followed = none;
    code->clear("Select an op to see the line of the model that it came from.");
    page->refresh();
  };
  connect(&session.run, &RunModel::recipeChanged, this, forget);
  forget();
}

void ModelView::showEvent(QShowEvent *) {
  followHistory();
}

void ModelView::followHistory() {
  const OpHistory *history = session.navigation.history();
  if (!isVisible() || !history || history->ancestry.origins.empty())
    return;
  const InputOp &input = history->ancestry.origins[0].input;
  if (std::exchange(followed, input.op) == input.op)
    return;
  // An op that was chosen from the shown line leaves that line where it is.
  if (auto here = file.ops.find(line);
      here != file.ops.end() && std::ranges::count(here->second, input.op, &InputOp::op) > 0)
    return page->refresh();
  if (const SourcePoint *frame = modelFrame(input.stack))
    return showFrame(*frame);
  file = {};
  code->clear("This op has no source location. Export the model with debug info.");
  page->refresh();
}

void ModelView::showFrame(const SourcePoint &frame) {
  lane->start(
      [analysis = session.run.analysis(), roots = session.sourceRoots(),
       name = frame.file](const std::stop_token &) {
        File found{.name = name, .ops = opsByLineOf(*analysis, name)};
        if (std::optional<std::filesystem::path> path =
                findUnderRoots(name, withFolderOf(analysis->trace().recipe, roots))) {
          found.path = *path;
          found.text = verbatim(readText(*path));
        }
        return found;
      },
      [this, number = frame.line](File found) {
        file = std::move(found);
        if (file.text)
          code->showText(file.text, false);
        else
          code->clear(qstr(
              concat(std::filesystem::path(file.name).filename().string(), " is not under a source root.")));
        showLine(number);
      });
}

void ModelView::showLine(int number) {
  line = number;
  if (file.text) {
    code->setSelectedLines({{CodeView::Right, line, line}});
    code->reveal({CodeView::Right, line, line});
  }
  page->refresh();
}

void ModelView::follow(const QUrl &link) {
  QStringList parts = link.path().split('/');
  if (parts[0] == "op")
    session.navigation.selectFromInput(parts[1].toInt());
  else if (parts[0] == "line")
    showLine(parts[1].toInt());
  else if (parts[0] == "edit")
    emit editorRequested({file.path, line});
  else
    emit sourceRootRequested();
}

QString ModelView::compose() const {
  if (file.name.empty())
    return {};
  constexpr size_t mostOps = 500;
  QString markup =
      "<b>" + html::text(shortPlace({file.name, line})) + "</b>&nbsp; " +
      (file.text ? html::link("edit", "Open in the editor") : html::link("root", "Add a source root…"));
  auto here = file.ops.find(line);
  markup += html::heading(here == file.ops.end() ? "No op comes from this line"
                                                 : counted(here->second.size(), "op") + " of the input");
  QString rows;
  if (here != file.ops.end())
    for (const InputOp &op : here->second | std::views::take(mostOps))
      rows += html::row(
          {html::link(QString("op/%1").arg(op.op),
                      op.op == followed ? "<b>" + html::code(op.name) + "</b>" : html::code(op.name)),
           html::muted(concat(op.where.line))});
  QStringList lines;
  for (int number : file.ops | std::views::keys)
    lines << html::link(QString("line/%1").arg(number), QString::number(number));
  return markup + html::table(rows) + html::heading("Lines with ops") + lines.join(" &nbsp;");
}

} // namespace lowerscope
