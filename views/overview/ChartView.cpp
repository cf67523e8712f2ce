#include "views/overview/ChartView.h"

#include "core/support/Text.h"
#include "passes/overview/PassTimer.h"
#include "views/common/Theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace lowerscope {

constexpr double axisWidth = 58, captionHeight = 24, numbersHeight = 16;

ChartView::ChartView(Session &session) : session(session), lane(new JobLane(this)) {
  setAccessibleName("Chart");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  connect(lane, &JobLane::failed, this, [this](const QString &message) { whyUntimed = message; });
  connect(lane, &JobLane::ended, this, qOverload<>(&QWidget::update));
  connect(&session.navigation, &NavigationModel::stepRequested, this, qOverload<>(&QWidget::update));
  connect(&session.run, &RunModel::runStateChanged, this, &ChartView::measureTimes);
  connect(&session.run, &RunModel::traceChanged, this, [this] {
    const Trace &trace = *this->session.run.trace();
    lane->cancel();
    measured.clear();
    whyUntimed.clear();
    isTimed = false;
    hovered = none;
    dialects = dialectsOf(trace);
    mostOps = std::max(1, std::ranges::max(trace.steps | std::views::transform([](const Step &step) {
                                             return step.counts.total;
                                           })));
    measureTimes();
    update();
  });
}

void ChartView::showEvent(QShowEvent *) {
  measureTimes();
}

void ChartView::measureTimes() {
  if (!isVisible() || !session.run.trace() || session.run.isRunning() || std::exchange(isTimed, true))
    return;
  lane->start([this, trace = session.run.analysis()->tracePtr()](const std::stop_token &stop,
                                                                 const JobLane::Post &post) {
    timePasses(
        *trace,
        [&](int step, double seconds) {
          post([this, step, seconds] {
            measured[step] = seconds;
            update();
          });
        },
        stop);
  });
}

QRectF ChartView::opsArea() const {
  return {axisWidth, captionHeight + 4, width() - axisWidth - 12,
          (height() - captionHeight - numbersHeight - 12) * 0.68};
}

QRectF ChartView::timeArea() const {
  QRectF above = opsArea();
  return {QPointF(above.left(), above.bottom() + numbersHeight), QPointF(above.right(), height() - 6)};
}

QRectF ChartView::barOf(int step) const {
  QRectF area = opsArea();
  double stride = std::min(56.0, area.width() / session.run.trace()->steps.size());
  return {area.left() + (step * stride), area.top(), stride, area.height()};
}

int ChartView::stepAt(QPointF point) const {
  int step =
      session.run.trace() && point.x() >= axisWidth ? int((point.x() - axisWidth) / barOf(0).width()) : none;
  return step != none && step < session.run.trace()->steps.size() ? step : none;
}

/// It is the legend too: each dialect of the step, in its colour and with its count.
void ChartView::paintCaption(QPainter &painter, const Step &step) const {
  double x = 12;
  auto write = [&](const std::string &text, const QColor &colour) {
    painter.setPen(colour);
    painter.drawText(QRectF(x, 0, width(), captionHeight), Qt::AlignVCenter, qstr(text));
    x += painter.fontMetrics().horizontalAdvance(qstr(text));
  };
  write(concat(step.number, ' ', shorten(step.pass, 40),
               measured.contains(step.number) ? ", " + durationText(measured.at(step.number)) : "", "    "),
        theme().text);
  for (const std::string &dialect : dialects)
    if (auto count = step.counts.byDialect.find(dialect); count != step.counts.byDialect.end()) {
      write("■ ", theme().dialect(dialect));
      write(concat(dialect, ' ', count->second, "   "), theme().muted);
    }
}

void ChartView::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  const Theme &colours = theme();
  painter.fillRect(rect(), colours.panel);
  if (!session.run.trace())
    return;
  QFont small = font();
  small.setPixelSize(std::min(scaled(11), 14));
  painter.setFont(small);
  const std::vector<Step> &steps = session.run.trace()->steps;
  QRectF ops = opsArea(), time = timeArea();
  double longest = measured.empty() ? 0 : std::ranges::max(measured | std::views::values);
  int numberEvery = 1 + int(24 / barOf(0).width());
  for (const Step &step : steps) {
    QRectF bar = barOf(step.number);
    if (step.number == session.navigation.step() || step.number == hovered)
      painter.fillRect(QRectF(bar.topLeft(), QPointF(bar.right() + 1, time.bottom())),
                       step.number == session.navigation.step() ? colours.accent.fill : colours.sunken);
    painter.setPen(step.status == StepStatus::Done ? colours.muted : colours.removed.ink);
    if (step.number % numberEvery == 0 || step.status != StepStatus::Done)
      painter.drawText(QRectF(bar.center().x() - 20, ops.bottom(), 40, numbersHeight), Qt::AlignCenter,
                       step.status == StepStatus::Done ? QString::number(step.number) : "✕");
    bar.adjust(bar.width() * 0.12, 0, -bar.width() * 0.12, 0);
    bar.setWidth(std::max(1.0, bar.width()));
    double y = ops.bottom();
    for (const std::string &dialect : dialects)
      if (auto count = step.counts.byDialect.find(dialect); count != step.counts.byDialect.end()) {
        double share = ops.height() * count->second / mostOps;
        painter.fillRect(QRectF(bar.left(), y -= share, bar.width(), share), colours.dialect(dialect));
      }
    if (auto seconds = measured.find(step.number); seconds != measured.end() && longest > 0)
      painter.fillRect(QRectF(bar.left(), time.top(), bar.width(),
                              std::max(1.0, time.height() * seconds->second / longest)),
                       colours.muted);
  }
  painter.setPen(colours.muted);
  auto label = [&](const QRectF &area, Qt::Alignment where, const QString &text) {
    painter.drawText(QRectF(0, area.top(), axisWidth - 6, area.height()), Qt::AlignRight | where, text);
  };
  label(ops, Qt::AlignTop, QString::number(mostOps));
  label(ops, Qt::AlignBottom, "ops");
  label(time, Qt::AlignTop, "time");
  if (longest > 0)
    label(time, Qt::AlignBottom, qstr(durationText(longest)));
  else
    painter.drawText(time, Qt::AlignVCenter | Qt::TextWordWrap,
                     lane->isBusy() ? "Timing each pass…" : whyUntimed);
  paintCaption(painter,
               steps[hovered != none ? hovered : std::min<int>(session.navigation.step(), steps.size() - 1)]);
}

void ChartView::mousePressEvent(QMouseEvent *event) {
  session.navigation.goToStep(stepAt(event->position()));
}

void ChartView::mouseMoveEvent(QMouseEvent *event) {
  hovered = stepAt(event->position());
  update();
}

void ChartView::leaveEvent(QEvent *) {
  hovered = none;
  update();
}

void ChartView::keyPressEvent(QKeyEvent *event) {
  if (int direction = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left); direction != 0)
    session.navigation.goToStep(session.navigation.step() + direction);
  else
    QWidget::keyPressEvent(event);
}

} // namespace lowerscope
