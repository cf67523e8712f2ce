#include "views/steps/StepDelegate.h"

#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace lowerscope {

constexpr int indentWidth = 10;

static int numberWidth() {
  return scaled(41); // For four digits.
}

static int lineHeight() {
  return scaled(26);
}

std::vector<std::pair<std::string, int>> dialectsByUse(const OpCounts &counts) {
  std::vector<std::pair<std::string, int>> dialects(counts.byDialect.begin(), counts.byDialect.end());
  std::ranges::stable_sort(dialects, std::greater(), &std::pair<std::string, int>::second);
  return dialects;
}

static void paintMix(QPainter &painter, QRectF bar, const OpCounts &counts) {
  painter.setPen(Qt::NoPen);
  double x = bar.left();
  for (const auto &[dialect, count] : dialectsByUse(counts)) {
    double width = bar.width() * count / counts.total;
    painter.setBrush(theme().dialect(dialect));
    painter.drawRoundedRect(QRectF(x, bar.top(), std::max(1.0, width - 1), bar.height()), 1.5, 1.5);
    x += width;
  }
}

/// Null unless the results have been checked.
static const StepResult *resultOf(const Session &session, int step) {
  if (const std::map<int, StepResult> &live = session.findings.resultsSoFar();
      session.findings.checkProgress())
    return live.contains(step) ? &live.at(step) : nullptr;
  return session.findings.report() && session.findings.report()->execution
             ? &session.findings.report()->execution->steps[step]
             : nullptr;
}

static void paintVerdict(QPainter &painter, QRect line, const StepResult &result, bool isFinal) {
  bool agrees = result.verdict == Verdict::Agrees, differs = result.verdict == Verdict::Differs;
  painter.setPen(agrees && isFinal ? theme().added.ink : differs ? theme().removed.ink : theme().muted);
  painter.drawText(line, Qt::AlignVCenter,
                   agrees && !isFinal ? "agrees so far"
                                      : (agrees    ? "✓ "
                                         : differs ? "≠ "
                                                   : "– ") +
                                            qstr(verdictName(result.verdict)));
}

static QFont smaller(QFont font) {
  font.setPixelSize(scaled(11));
  return font;
}

QSize StepDelegate::sizeHint(const QStyleOptionViewItem &, const QModelIndex &index) const {
  return {120, model.rows()[index.row()].isTall ? scaled(44) : lineHeight()};
}

QString StepDelegate::countText(const Step &step) const {
  const ChangeCount *count = session.navigation.changeCount(step.number);
  if (step.isMissing)
    return "missing";
  if (step.status == StepStatus::Interrupted)
    return session.run.trace()->ending == Ending::Crashed ? "crashed" : "stopped";
  if (session.run.trace()->isComparison && step.pass.starts_with('B') && !step.changed)
    return "same as A";
  if (step.number > 0 && !step.changed)
    return step.status == StepStatus::Failed ? "failed" : "no change";
  if (!count)
    return qstr(counted(step.counts.total, "op"));
  if (count->added + count->removed == 0)
    return count->changed > 0 ? QString("~%1").arg(count->changed) : "reordered";
  return QString("+%1 −%2").arg(count->added).arg(count->removed);
}

void StepDelegate::paintStep(QPainter &painter, QRect line, const StepRow &row) const {
  const Step &step = session.run.trace()->steps[row.index];
  bool failed = step.status != StepStatus::Done, tall = row.isTall;
  QFont font = painter.font();
  painter.setFont(smaller(font));
  painter.setPen(failed ? theme().removed.ink : theme().muted);
  painter.drawText(QRect(0, line.top(), numberWidth() - 7, lineHeight()), Qt::AlignRight | Qt::AlignVCenter,
                   QString::number(step.number));
  // On a tall row the counts share the second line with the bar, which leaves the name its room.
  QString count = row.isContext ? "" : countText(step);
  int countWidth = painter.fontMetrics().horizontalAdvance(count) + 8;
  QRect second(line.left(), line.top() + scaled(23), line.width(), scaled(16));
  painter.drawText(tall ? second : line, Qt::AlignRight | Qt::AlignVCenter, count);
  if (const StepResult *result = resultOf(session, step.number); result && tall)
    paintVerdict(painter, second, *result, !session.findings.checkProgress());
  else if (tall)
    paintMix(painter,
             QRectF(line.left(), second.center().y() - 1, line.width() - std::max(countWidth, scaled(82)), 4),
             step.counts);

  font.setWeight(failed ? QFont::DemiBold : QFont::Normal);
  painter.setFont(font);
  painter.setPen(failed ? theme().removed.ink : tall ? theme().text : theme().muted);
  const Finding *finding = session.findings.finding();
  bool isBlamed = !failed && finding && finding->cause && finding->cause->step == step.number;
  if (isBlamed)
    painter.setPen(theme().changed.ink);
  QString name = QString(step.number == session.navigation.base() ? "⚑ " : "") +
                 (failed     ? "✕ "
                  : isBlamed ? "⚠ "
                             : "") +
                 qstr(row.text);
  painter.drawText(
      line, Qt::AlignVCenter,
      painter.fontMetrics().elidedText(name, Qt::ElideMiddle, line.width() - (tall ? 0 : countWidth)));
}

void StepDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                         const QModelIndex &index) const {
  const StepRow &row = model.rows()[index.row()];
  const Theme &colours = theme();
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setFont(option.font);
  QRect box = option.rect;
  if (row.kind == StepRow::Step && row.index == session.navigation.step()) {
    const Theme::Tone &tone =
        session.run.trace()->steps[row.index].status == StepStatus::Done ? colours.accent : colours.removed;
    painter->fillRect(box, tone.fill);
    painter->fillRect(box.x(), box.y(), 3, box.height(), tone.ink);
  } else if (option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus)) {
    painter->fillRect(box, colours.sunken);
  }
  if (const OpHistory *history = session.navigation.history(); history && row.kind == StepRow::Step)
    if (std::ranges::any_of(history->ancestry.steps, [&](const AncestryEntry &entry) {
          return entry.touched && entry.step == row.index;
        }))
      painter->fillRect(box.right() - 4, box.y() + 3, 4, box.height() - 6, colours.accent.ink);

  int left =
      row.kind == StepRow::PhaseFold ? indentWidth : numberWidth() + std::min(row.depth, 6) * indentWidth;
  QRect line(left, box.y(), box.width() - left - 12, lineHeight());
  if (row.kind == StepRow::Step) {
    paintStep(*painter, line, row);
  } else {
    QString text = row.steps.empty() ? qstr(row.text) : (row.isOpen ? "▾ " : "▸ ") + qstr(row.text);
    QString note = row.kind == StepRow::PhaseFold ? QString("%1–%2").arg(row.index).arg(row.steps.back())
                   : row.kind != StepRow::NotRun  ? ""
                   : session.run.isRunning()      ? "waiting"
                                                  : "not run";
    QFont font = option.font;
    font.setPixelSize(scaled(12));
    font.setBold(row.kind == StepRow::NextStage || row.kind == StepRow::PhaseFold);
    painter->setFont(font);
    painter->setPen(row.kind == StepRow::NotRun ? colours.faint : colours.muted);
    int room = line.width() - (note.isEmpty() ? 0 : scaled(52));
    if (row.kind == StepRow::IdleFold && painter->fontMetrics().horizontalAdvance(text) > room)
      text = QString(row.isOpen ? "▾ %1 unchanged" : "▸ %1 unchanged").arg(row.steps.size());
    painter->drawText(line, Qt::AlignVCenter, painter->fontMetrics().elidedText(text, Qt::ElideMiddle, room));
    painter->setFont(smaller(font));
    painter->drawText(line, Qt::AlignRight | Qt::AlignVCenter, note);
  }
  painter->restore();
}

bool StepDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &,
                             const QModelIndex &index) {
  if (!index.isValid())
    return false;
  const StepRow &row = model.rows()[index.row()];
  std::string tip = row.text;
  if (row.kind == StepRow::Step) {
    const Step &step = session.run.trace()->steps[row.index];
    const ChangeCount *count = session.navigation.changeCount(step.number);
    tip += concat(step.options.empty() ? "" : concat('{', step.options, '}'), '\n',
                  count ? count->sentence + '\n' : "", counted(step.counts.total, "op"));
    for (const char *joint = ": "; const auto &[dialect, ops] : dialectsByUse(step.counts))
      tip += concat(std::exchange(joint, ", "), ops, ' ', dialect);
    if (const StepResult *result = resultOf(session, row.index))
      tip += concat("\nResult: ", verdictName(result->verdict), result->note().empty() ? "" : ", ",
                    result->note());
  }
  for (int step : row.steps | std::views::take(30))
    tip += concat("\n  ", step, ' ', session.run.trace()->steps[step].pass);
  std::optional<Doc> doc =
      row.kind == StepRow::Step     ? session.docIndex().pass(session.run.trace()->steps[row.index].pass)
      : row.kind == StepRow::NotRun ? session.docIndex().pass(session.run.trace()->notRun[row.index].name)
                                    : std::nullopt;
  QToolTip::showText(event->globalPos(), plainTip(qstr(tip)) + (doc ? "<hr>" + docTip(*doc) : ""), view);
  return true;
}

} // namespace lowerscope
