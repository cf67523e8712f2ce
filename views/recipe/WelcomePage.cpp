#include "views/recipe/WelcomePage.h"

#include "core/source/CommandLine.h"
#include "passes/config/Resources.h"
#include "passes/tour/Tours.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QFileInfo>
#include <QPushButton>

namespace lowerscope {

WelcomePage::WelcomePage(const std::vector<Recipe> &recentRecipes, const QStringList &recentFiles) {
  setAccessibleName("Welcome");
  setFrameShape(QFrame::NoFrame);
  setWidgetResizable(true);
  setWidget(new QWidget);
  auto *column = new QVBoxLayout;
  column->setSpacing(6);
  auto *centred = new QHBoxLayout(widget());
  centred->addStretch();
  centred->addLayout(column);
  centred->addStretch();
  auto addHeading = [&](const char *text, int pixels) {
    QLabel *label = plainLabel(text);
    label->setStyleSheet(QString("font-weight: 600; font-size: %1px").arg(scaled(pixels)));
    column->addSpacing(10);
    column->addWidget(label);
  };
  auto addChoice = [&](const QString &text, const QString &note, const auto &action) {
    auto *button = new QPushButton(menuText(fontMetrics().elidedText(text, Qt::ElideMiddle, scaled(290))));
    button->setMinimumWidth(scaled(320));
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
  if (!recentFiles.isEmpty())
    addHeading("Recent", 14);
  constexpr size_t mostRecent = 4;
  for (const QString &path : recentFiles | std::views::take(mostRecent)) {
    auto ran = std::ranges::find(recentRecipes, path.toStdString(), &Recipe::input);
    if (ran == recentRecipes.end())
      addChoice(QFileInfo(path).fileName(), "Open it, from " + QFileInfo(path).path(),
                [this, path] { emit fileChosen(path); });
    else
      addChoice(QFileInfo(path).fileName(), "Run " + qstr(spellCommand({.stages = ran->stages})),
                [this, recipe = *ran] { emit recipeChosen(recipe); });
  }
  addHeading("Guided tours", 14);
  for (const Tour &tour : findTours().tours)
    addChoice(qstr(tour.title), qstr(tour.summary),
              [this, name = qstr(tour.name)] { emit tourChosen(name); });
  addHeading("Examples", 14);
  for (const Example &example : bundledExamples())
    addChoice(qstr(example.title), qstr(example.summary),
              [this, &example] { emit exampleChosen(qstr(example.name)); });
  column->addStretch(3);
}

} // namespace lowerscope
