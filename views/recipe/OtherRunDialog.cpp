#include "views/recipe/OtherRunDialog.h"

#include "core/source/CommandLine.h"
#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace lowerscope {

static bool needsCommand(const Recipe &recipe) {
  return recipe.stages.size() > 1 || !recipe.stages[0].flags.empty();
}

OtherRunDialog::OtherRunDialog(QWidget &parent, const Recipe &first)
    : QDialog(&parent), first(first), file(new QLineEdit(qstr(first.input))),
      pipeline(new QLineEdit(qstr(needsCommand(first) ? spellCommand(first) : first.stages[0].pipeline))),
      tool(new QComboBox) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Compare with another run");
  tool->setEditable(true);
  for (const std::string &name : installedTools())
    tool->addItem(qstr(name));
  tool->setCurrentText(qstr(first.stages[0].tool));
  auto *browse = new QPushButton("Choose…");
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    if (QString path = QFileDialog::getOpenFileName(this, "Compare with"); !path.isEmpty())
      file->setText(path);
  });
  auto *fileRow = new QHBoxLayout;
  fileRow->addWidget(file);
  fileRow->addWidget(browse);
  file->setAccessibleName("File of B");
  tool->setAccessibleName("Tool of B");
  pipeline->setAccessibleName("Pipeline of B");

  auto *form = new QFormLayout(this);
  form->addRow(
      plainLabel("The open run is A. Change what is different in B, or choose a saved trace or a log."));
  form->addRow("File", fileRow);
  form->addRow("Tool", tool);
  form->addRow("Pipeline", pipeline);
  form->addRow(dialogButtons(*this, "Compare"));
  resize(720, sizeHint().height());
  tool->setFocus();
}

Recipe OtherRunDialog::recipe() const {
  std::string typed = pipeline->text().toStdString(), name = tool->currentText().trimmed().toStdString();
  Recipe other = file->text() == qstr(first.input) ? first : Recipe{.input = file->text().toStdString()};
  other.stages = looksLikeCommand(typed) ? parseCommand(typed).stages
                                         : std::vector<Stage>{{.tool = name, .pipeline = typed}};
  if (name != first.stages[0].tool)
    other.stages[0].tool = name;
  return other;
}

} // namespace lowerscope
