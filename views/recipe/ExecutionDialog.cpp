#include "views/recipe/ExecutionDialog.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleValidator>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpressionValidator>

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
  field->setPlaceholderText("By the reference's own error");
  return field;
}

QLineEdit *limitField(const std::string &value, const char *pattern) {
  auto *field = new QLineEdit(qstr(value));
  field->setValidator(new QRegularExpressionValidator(QRegularExpression(pattern), field));
  return field;
}

constexpr const char *countPattern = "[1-9][0-9]{0,7}",
                     *secondsPattern = R"([1-9][0-9]{0,5}(\.[0-9]{1,3})?|0\.[0-9]{0,2}[1-9])";

std::optional<double> numberIn(const QLineEdit &field) {
  return field.hasAcceptableInput() ? std::optional(field.text().toDouble()) : std::nullopt;
}

} // namespace

ExecutionDialog::ExecutionDialog(QWidget &parent, SnapshotPtr first, const ExecutionRequest &last)
    : QDialog(&parent), first(std::move(first)), entry(new QComboBox), signature(plainLabel({}, true)),
      inputs(new QPlainTextEdit(qstr(join(last.inputs, "\n")))),
      expected(new QPlainTextEdit(qstr(join(last.expected, "\n")))),
      shapes(new QLineEdit(qstr(join(last.shapes, " ")))), relative(toleranceField(last.tolerance.relative)),
      absolute(toleranceField(last.tolerance.absolute)), seed(limitField(concat(last.seed), "[0-9]{1,19}")),
      trials(limitField(concat(last.limits.trials), countPattern)),
      budget(limitField(shortNumber(last.limits.budget), secondsPattern)),
      seconds(limitField(shortNumber(last.limits.seconds), secondsPattern)),
      megabytes(limitField(concat(last.limits.megabytes), countPattern)),
      trust(new QCheckBox("Let it call any C function, beyond memory, maths and printing")) {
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
  inputs->setPlaceholderText("A .npy file on each line. Without any, inputs are searched for.");
  expected->setPlaceholderText("A .npy file on each line. Without any, the earliest step is the reference.");
  shapes->setPlaceholderText("Such as 2x3x6 4. Without any, many shapes are tried.");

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
  using Field = std::pair<const char *, QLineEdit *>;
  for (const std::vector<Field> &fields :
       {std::vector<Field>{{"Relative tolerance", relative}, {"Absolute tolerance", absolute}},
        {{"Seed", seed}, {"Trials", trials}, {"Budget (s)", budget}},
        {{"Time for a run (s)", seconds}, {"Memory (MB)", megabytes}}}) {
    auto *row = new QHBoxLayout;
    for (auto [label, field] : fields) {
      field->setAccessibleName(label);
      if (row->count() > 0)
        row->addWidget(plainLabel(label));
      row->addWidget(field);
    }
    form->addRow(fields[0].first, row);
  }
  form->addRow("", trust);
  form->addRow(dialogButtons(*this, "Check"));
  connect(entry, &QComboBox::currentIndexChanged, this, &ExecutionDialog::describeEntry);
  connect(inputs, &QPlainTextEdit::textChanged, this, &ExecutionDialog::describeEntry);
  describeEntry();
  resize(680, sizeHint().height());
}

QWidget *ExecutionDialog::withBrowser(QPlainTextEdit *files) {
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

void ExecutionDialog::describeEntry() try {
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

ExecutionRequest ExecutionDialog::request() const {
  RunLimits usual;
  return {.entry = entry->currentText().toStdString(),
          .inputs = piecesOf(inputs->toPlainText(), '\n'),
          .expected = piecesOf(expected->toPlainText(), '\n'),
          .shapes = piecesOf(shapes->isEnabled() ? shapes->text() : QString(), ' '),
          .tolerance = {numberIn(*relative), numberIn(*absolute)},
          .seed = seed->text().toULongLong(),
          .limits = {.seconds = numberIn(*seconds).value_or(usual.seconds),
                     .megabytes = int(numberIn(*megabytes).value_or(usual.megabytes)),
                     .budget = numberIn(*budget).value_or(usual.budget),
                     .trials = int(numberIn(*trials).value_or(usual.trials)),
                     .mayCallAnything = trust->isChecked()}};
}

} // namespace lowerscope
