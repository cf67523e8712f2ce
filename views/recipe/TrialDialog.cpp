#include "views/recipe/TrialDialog.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QDoubleValidator>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace lowerscope {
namespace {

std::vector<std::string> piecesOf(const QString &text, char separator) {
  std::vector<std::string> pieces;
  for (const QString &piece : text.split(separator))
    if (!piece.trimmed().isEmpty())
      pieces.push_back(piece.trimmed().toStdString());
  return pieces;
}

QLineEdit *toleranceField(std::optional<double> value) {
  auto *field = new QLineEdit(value ? qstr(shortNumber(*value)) : QString());
  auto *validator = new QDoubleValidator(field);
  validator->setBottom(0);
  validator->setLocale(QLocale::c());
  field->setValidator(validator);
  field->setPlaceholderText("By the element type");
  return field;
}

std::optional<double> numberIn(const QLineEdit &field) {
  return field.hasAcceptableInput() ? std::optional(field.text().toDouble()) : std::nullopt;
}

} // namespace

TrialDialog::TrialDialog(QWidget &parent, SnapshotPtr first, const TrialRequest &last)
    : QDialog(&parent), first(std::move(first)), last(last), entry(new QComboBox),
      signature(plainLabel({}, true)), inputs(new QPlainTextEdit(qstr(join(last.inputs, "\n")))),
      expected(new QPlainTextEdit(qstr(join(last.expected, "\n")))),
      shapes(new QLineEdit(qstr(join(last.shapes, " ")))), relative(toleranceField(last.tolerance.relative)),
      absolute(toleranceField(last.tolerance.absolute)) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Check results");
  for (OpId function : functionsOf(*this->first))
    entry->addItem(qstr(unquote(this->first->ops[function].symbol)));
  try {
    entry->setCurrentText(
        qstr(Signature::of(*this->first, entry->findText(qstr(last.entry)) < 0 ? "" : last.entry).entry));
  } catch (const UserError &) {
    entry->setCurrentIndex(0);
  }
  signature->setWordWrap(true);
  inputs->setPlaceholderText("A .npy file on each line. Without any, the values are random.");
  expected->setPlaceholderText("A .npy file on each line. Without any, the earliest step is the reference.");
  shapes->setPlaceholderText("For random values with dynamic sizes, such as 2x3x6 4");

  auto *form = new QFormLayout(this);
  auto *about =
      plainLabel("Runs every step on the same inputs, and finds the first that gives another answer.");
  form->addRow(about);
  auto add = [&](const QString &label, QWidget *field, QWidget *row) {
    field->setAccessibleName(label);
    form->addRow(label, row);
  };
  add("Function", entry, entry);
  form->addRow("", signature);
  add("Inputs", inputs, withBrowser(inputs));
  add("Shapes", shapes, shapes);
  add("Expected", expected, withBrowser(expected));
  add("Relative tolerance", relative, relative);
  add("Absolute tolerance", absolute, absolute);
  form->addRow(dialogButtons(*this, "Check"));
  connect(entry, &QComboBox::currentIndexChanged, this, &TrialDialog::describeEntry);
  connect(inputs, &QPlainTextEdit::textChanged, this, &TrialDialog::describeEntry);
  describeEntry();
  resize(680, sizeHint().height());
}

QWidget *TrialDialog::withBrowser(QPlainTextEdit *files) {
  files->setTabChangesFocus(true);
  files->setFixedHeight(76);
  auto *row = new QWidget;
  auto *add = new QPushButton("Add…");
  add->setAutoDefault(false);
  connect(add, &QPushButton::clicked, this, [this, files] {
    for (const QString &path :
         QFileDialog::getOpenFileNames(this, "Add arrays", {}, "NumPy arrays (*.npy);;All files (*)"))
      files->appendPlainText(path);
  });
  auto *layout = new QHBoxLayout(row);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(files);
  layout->addWidget(add, 0, Qt::AlignTop);
  return row;
}

void TrialDialog::describeEntry() try {
  Signature chosen = Signature::of(*first, entry->currentText().toStdString());
  auto list = [](const std::vector<Port> &ports) {
    return ports.empty() ? "nothing"
                         : shorten(join(ports | std::views::transform(
                                                    [](const Port &port) { return shortType(port.type); }),
                                        ", "),
                                   300);
  };
  signature->setText(qstr(concat("Takes ", list(chosen.arguments), ". Returns ", list(chosen.results), '.')));
  shapes->setEnabled(inputs->toPlainText().trimmed().isEmpty() &&
                     std::ranges::any_of(chosen.arguments, &Port::isDynamic));
} catch (const UserError &error) {
  signature->setText(error.what());
}

TrialRequest TrialDialog::request() const {
  return {entry->currentText().toStdString(),
          piecesOf(inputs->toPlainText(), '\n'),
          piecesOf(expected->toPlainText(), '\n'),
          piecesOf(shapes->isEnabled() ? shapes->text() : QString(), ' '),
          {numberIn(*relative), numberIn(*absolute)},
          last.seed,
          last.limits};
}

} // namespace lowerscope
