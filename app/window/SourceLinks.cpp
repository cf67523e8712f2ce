#include "app/window/SourceLinks.h"

#include "app/window/Settings.h"
#include "core/support/Error.h"
#include "passes/editor/ExternalEditor.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QInputDialog>

namespace lowerscope {

SourceLinks::SourceLinks(QWidget &window, Session &session)
    : QObject(&window), window(window), session(session) {}

void SourceLinks::start(const std::vector<std::string> &moreRoots) {
  SourceRoots roots(moreRoots.begin(), moreRoots.end());
  for (const QString &folder : settings::sourceRoots())
    roots.emplace_back(folder.toStdString());
  session.setSourceRoots(std::move(roots));
}

void SourceLinks::addRoot() {
  QString folder =
      QFileDialog::getExistingDirectory(&window, "A folder with the model's or the compiler's sources");
  if (folder.isEmpty())
    return;
  QStringList remembered = settings::sourceRoots() << folder;
  remembered.removeDuplicates();
  settings::setSourceRoots(remembered);
  SourceRoots roots = session.sourceRoots();
  roots.emplace(roots.begin(), folder.toStdString());
  session.setSourceRoots(std::move(roots));
}

void SourceLinks::forgetRoots() {
  settings::setSourceRoots({});
  session.setSourceRoots({});
}

void SourceLinks::chooseEditor() {
  bool accepted = false;
  QString command = QInputDialog::getText(&window, "Editor command",
                                          "Such as: code -g {file}:{line}\nLeave it empty for the program "
                                          "that the desktop chooses, which cannot be told the line.",
                                          QLineEdit::Normal, settings::editor(), &accepted);
  if (accepted)
    settings::setEditor(command.trimmed());
}

void SourceLinks::openInEditor(const SourcePoint &place) try {
  if (QString command = settings::editor(); !command.isEmpty())
    startEditor(command.toStdString(), place);
  else if (!QDesktopServices::openUrl(
               QUrl::fromLocalFile(QFileInfo(QString::fromStdString(place.file)).absoluteFilePath())))
    throw UserError(
        "The desktop has no program for this file. Name your editor under File > Editor Command.");
} catch (const UserError &error) {
  emit session.problem(error.what());
}

} // namespace lowerscope
