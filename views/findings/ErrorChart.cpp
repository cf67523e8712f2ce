#include "views/findings/ErrorChart.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <cmath>

namespace lowerscope {
namespace {

using Bar = ErrorChart::Bar;

int captionHeight() {
  return scaled(18);
}
int rowHeight() {
  return scaled(52);
}
constexpr int margin = 12;

/// From a sliver for the rounding of an f32 to the whole height for an error as large as the value.
double shareOf(double error) {
  constexpr double decades = 9;
  return error == 0 ? 0 : std::clamp(1 + (std::log10(error) / decades), 0.08, 1.0);
}

QString captionOf(const Bar &bar) {
  return qstr(bar.label) + ": " +
         (!bar.hasRun             ? "not run"
          : bar.error == 0        ? "no error"
          : std::isinf(bar.error) ? "no number to compare"
                                  : "error " + QString::number(bar.error, 'g', 2));
}

std::vector<std::vector<Bar>> barsOf(const Analysis &analysis, const Execution &execution) {
  std::vector<std::vector<Bar>> rows(1);
  for (const Step &step : analysis.trace().steps) {
    const StepResult &result = execution.steps[step.number];
    rows[0].push_back({.place = {step.number},
                       .label = concat(step.number, ' ', step.pass),
                       .error = result.stoppedRun() ? INFINITY : result.error,
                       .hasRun = result.verdict != Verdict::NotRun,
                       .isFaulty = result.verdict == Verdict::Differs});
  }
  if (const std::optional<Diagnosis> &found = execution.diagnosis; found && !found->errors.empty()) {
    SnapshotPtr before = analysis.plainSnapshot(found->op.step);
    rows.emplace_back();
    for (const OpError &error : found->errors)
      rows[1].push_back({.place = {found->op.step, error.op},
                         .label = concat(before->ops[error.op].name, ", line ", before->ops[error.op].line,
                                         " of step ", found->op.step),
                         .error = error.error,
                         .hasRun = true,
                         .isFaulty = error.op == found->op.op});
  }
  return rows;
}

} // namespace

ErrorChart::ErrorChart(Session &session) : session(session) {
  setAccessibleName("Error chart");
  setToolTip("The largest error as a share of the largest value, from 1e-9 to 1");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  session.observe(this, &ErrorChart::reload, &FindingsModel::reportChanged, &RunModel::runStateChanged);
  connect(&session.navigation, &NavigationModel::stepRequested, this, qOverload<>(&QWidget::update));
  hide();
}

void ErrorChart::reload() {
  std::shared_ptr<const Execution> now = session.findings.report() && !session.findings.checkProgress()
                                             ? session.findings.report()->execution
                                             : nullptr;
  if (std::exchange(execution, now) == now)
    return;
  naming->cancel();
  show({});
  if (now)
    naming->start(
        [analysis = session.run.analysis(), now](const std::stop_token &) { return barsOf(*analysis, *now); },
        [this](std::vector<std::vector<Bar>> rows) { show(std::move(rows)); });
}

void ErrorChart::show(std::vector<std::vector<Bar>> rows) {
  bars = std::move(rows);
  current = {};
  hovered = {none, none};
  setFixedHeight((int(bars.size()) * rowHeight()) + 4);
  setVisible(!bars.empty());
  update();
}

QRectF ErrorChart::areaOf(int row, int bar) const {
  double stride = std::min<double>(scaled(30), double(width() - (2 * margin)) / bars[row].size());
  return {margin + (bar * stride), double((row * rowHeight()) + captionHeight()), stride,
          double(rowHeight() - captionHeight() - 2)};
}

QPoint ErrorChart::barAt(QPointF point) const {
  int row = int(point.y()) / rowHeight();
  int bar = row >= 0 && row < bars.size() && point.x() >= margin
                ? int((point.x() - margin) / areaOf(row, 0).width())
                : none;
  return bar != none && bar < bars[row].size() ? QPoint(bar, row) : QPoint(none, none);
}

void ErrorChart::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  const Theme &colours = theme();
  painter.fillRect(rect(), colours.panel);
  QFont small = font();
  small.setPixelSize(scaled(11));
  painter.setFont(small);
  for (int row = 0; row < bars.size(); ++row) {
    auto faulty = std::ranges::find(bars[row], true, &Bar::isFaulty);
    const Bar *named =
        &*(faulty != bars[row].end() ? faulty : std::ranges::max_element(bars[row], {}, &Bar::error));
    for (int i = 0; const Bar &bar : bars[row]) {
      QPoint at(i, row);
      QRectF area = areaOf(row, i++);
      bool isPointedAt = at == hovered || (hasFocus() && at == current && hovered.y() != row);
      named = isPointedAt ? &bar : named;
      if (isPointedAt || (!bar.place && bar.place.step == session.navigation.step()))
        painter.fillRect(area, isPointedAt ? colours.sunken : colours.accent.fill);
      double height = std::max(2.0, shareOf(bar.error) * area.height()), gap = area.width() * 0.12;
      painter.fillRect(
          QRectF(area.left() + gap, area.bottom() - height, std::max(1.0, area.width() - (2 * gap)), height),
          bar.isFaulty ? colours.removed.ink
          : bar.hasRun ? colours.muted
                       : colours.border);
    }
    painter.setPen(colours.muted);
    QRect line(margin, row * rowHeight(), width() - (2 * margin), captionHeight());
    painter.drawText(
        line, Qt::AlignVCenter,
        painter.fontMetrics().elidedText((row == 0 ? "By step · " : "By op · ") + captionOf(*named),
                                         Qt::ElideMiddle, line.width()));
  }
}

void ErrorChart::choose(QPoint bar) {
  if (bar.y() < 0 || bar.y() >= bars.size() || bar.x() < 0)
    return;
  current = {std::min<int>(bar.x(), bars[bar.y()].size() - 1), bar.y()};
  OpRef place = bars[current.y()][current.x()].place;
  place ? session.navigation.select(place) : session.navigation.goToStep(place.step);
  update();
}

void ErrorChart::mousePressEvent(QMouseEvent *event) {
  choose(barAt(event->position()));
}

void ErrorChart::mouseMoveEvent(QMouseEvent *event) {
  hovered = barAt(event->position());
  update();
}

void ErrorChart::leaveEvent(QEvent *) {
  hovered = {none, none};
  update();
}

void ErrorChart::keyPressEvent(QKeyEvent *event) {
  int key = event->key();
  if (QPoint move((key == Qt::Key_Right) - (key == Qt::Key_Left),
                  (key == Qt::Key_Down) - (key == Qt::Key_Up));
      !move.isNull())
    choose(current + move);
  else
    QWidget::keyPressEvent(event);
}

} // namespace lowerscope
