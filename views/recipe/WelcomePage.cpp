#include "views/recipe/WelcomePage.h"

#include "passes/driver/Bundle.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QFileInfo>
#include <QPushButton>

namespace lowerscope {

WelcomePage::WelcomePage(const QStringList &recentFiles) {
  auto *column = new QVBoxLayout;
  column->setSpacing(6);
  auto *centred = new QHBoxLayout(this);
  centred->addStretch();
  centred->addLayout(column);
  centred->addStretch();
  auto addHeading = [&](const char *text, int pixels) {
    QLabel *label = plainLabel(text);
    label->setStyleSheet(QString("font-weight: 600; font-size: %1px").arg(pixels));
    column->addSpacing(16);
    column->addWidget(label);
  };
  auto addChoice = [&](const QString &text, const QString &note, const auto &action) {
    auto *button = new QPushButton(fontMetrics().elidedText(text, Qt::ElideMiddle, 240).replace('&', "&&"));
    button->setFixedWidth(270);
    button->setAutoDefault(true);
    connect(button, &QPushButton::clicked, this, action);
    auto *row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(button);
    row->addWidget(plainLabel(fontMetrics().elidedText(note, Qt::ElideMiddle, 620), true), 1);
    column->addLayout(row);
    return button;
  };

  column->addStretch(2);
  addHeading("Lowerscope", 26);
  column->addWidget(plainLabel("See what each pass of an MLIR lowering did, and why it failed.", true));
  column->addSpacing(12);
  addChoice("Open a file…",
            "IR, a lit test, a dump log or a saved trace. Or drop one here, or paste a command above.",
            [this] { emit browseRequested(); })
      ->setProperty("primary", true);
  addHeading("Examples", 14);
  for (const Example &example : bundledExamples())
    addChoice(qstr(example.title), qstr(example.summary),
              [this, &example] { emit exampleChosen(qstr(example.name)); });
  if (!recentFiles.isEmpty())
    addHeading("Recent files", 14);
  for (const QString &path : recentFiles.mid(0, 5))
    addChoice(QFileInfo(path).fileName(), QFileInfo(path).path(), [this, path] { emit fileChosen(path); });
  column->addStretch(3);
}

} // namespace lowerscope
