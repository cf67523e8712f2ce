#include "views/inspector/HistoryMarkup.h"

#include "core/graph/Labels.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"
#include "views/common/Page.h"
#include "views/common/Theme.h"

namespace lowerscope {
namespace {

constexpr size_t mostRows = 60;

QString stepCell(const Trace &trace, int step) {
  return html::muted(concat(step, ' ', shorten(trace.steps[step].pass, 26)));
}

QString hedge(Evidence evidence) {
  return evidence == Evidence::Inferred ? " <i>" + html::muted("inferred") + "</i>" : "";
}

QString composeOrigin(const std::vector<Origin> &origins) {
  if (origins.empty())
    return {};
  const InputOp &input = origins[0].input;
  QString markup = html::heading("Origin") + html::code(input.name) + "&nbsp; " +
                   html::link("source", html::text(shortPlace(input.where))) + hedge(origins[0].evidence);
  if (const SourcePoint *frame = modelFrame(input.stack))
    markup +=
        "<br>" + html::muted("from the model's ") + "<b>" +
        html::link(QString("frame/%1").arg(frame - input.stack.data()), html::text(shortPlace(*frame))) +
        "</b>";
  if (origins.size() > 1)
    markup += "<br>" + html::link("source", html::text(concat("and ", counted(origins.size() - 1, "other op"),
                                                              " of the input")));
  return markup;
}

QString composeHistory(const Trace &trace, const Ancestry &ancestry) {
  std::string kernel;
  QString rows;
  for (const AncestryEntry &entry : ancestry.steps) {
    if (!entry.touched)
      continue;
    QString what = entry.principal == none
                       ? html::muted("removed")
                       : opLink({entry.step, entry.principal}, html::code(entry.name), "go");
    if (entry.chiefOps.size() > 1)
      what += html::muted(concat(" +", entry.chiefOps.size() - 1));
    if (!entry.kernel.empty() && std::exchange(kernel, entry.kernel) != entry.kernel)
      what += html::muted(" in @" + entry.kernel);
    what += hedge(entry.evidence);
    if (!entry.type.empty())
      what += "&nbsp; " + html::code(replaceAll(shortType(entry.type), " ", "\u00a0")) +
              (entry.typeIsGuessed ? html::muted(guessMark) : "");
    rows += html::row({stepCell(trace, entry.step), what});
  }
  return html::heading("History") + html::table(rows);
}

QString composeTypes(const Trace &trace, const std::vector<TypeStage> &stages) {
  if (stages.size() < 2)
    return {};
  QString rows;
  for (size_t i = 0; i < stages.size(); ++i) {
    const TypeStage &stage = stages[i];
    Type type = parseType(stage.type);
    QString cell =
        html::type(typeLine(stage.type, i == 0 ? "" : stages[i - 1].type, false, stage.aliasNames));
    if (type.isShaped() && type.container != Container::MemRef && type.container != Container::Vector)
      cell = html::code(concat(type.containerName(), ' ')) + cell;
    if (stage.isGuessed)
      cell += html::muted(guessMark);
    if (stage.verdict > TypeVerdict::Converted)
      cell += "<br>" + html::coloured(html::text(concat(verdictName(stage.verdict), ": ",
                                                        describeTypeChange(stages[i - 1].type, stage.type))),
                                      stage.verdict == TypeVerdict::Refined ? theme().added.ink
                                      : stage.verdict == TypeVerdict::Lost  ? theme().changed.ink
                                                                            : theme().removed.ink);
    rows += html::row({opLink({stage.step, stage.op}, stepCell(trace, stage.step), "go"), cell});
  }
  return html::heading("Type") + html::table(rows);
}

QString composeCasts(const CastsInStep &found) {
  QString rows;
  for (const Cast &cast : found.chain.casts | std::views::take(mostRows))
    rows += html::row({opLink({found.step, cast.op}, html::text(concat("line ", cast.line)), "go"),
                       html::coloured(html::text(cast.note), cast.isImpossible      ? theme().removed.ink
                                                             : cast.assumes.empty() ? theme().muted
                                                                                    : theme().changed.ink)});
  return html::heading(concat("Casts in step ", found.step)) + html::code(found.chain.text) +
         html::table(rows);
}

} // namespace

QString opLink(OpRef op, const QString &markup, const char *verb) {
  return op ? html::link(QString("%1/%2/%3").arg(verb).arg(op.step).arg(op.op), markup) : markup;
}

QString composeHistory(const Trace &trace, const OpHistory *history) {
  if (!history)
    return html::heading("History") + html::muted("Following the op through the steps…");
  QString markup = composeOrigin(history->ancestry.origins) + composeHistory(trace, history->ancestry) +
                   composeTypes(trace, history->types);
  for (const CastsInStep &found : history->casts)
    markup += composeCasts(found);
  return markup;
}

QString composeCallStack(const OpHistory *history) {
  if (!history || history->ancestry.origins.empty())
    return {};
  const std::vector<SourcePoint> &stack = history->ancestry.origins[0].input.stack;
  QStringList lines;
  for (const SourcePoint &frame : stack | std::views::take(mostRows)) {
    QString place = isFrameworkFile(frame.file) ? html::coloured(html::text(shortPlace(frame)), theme().muted)
                                                : html::text(shortPlace(frame));
    QString line = html::link(QString("frame/%1").arg(lines.size()),
                              &frame == modelFrame(stack) ? "<b>" + place + "</b>" : place);
    lines << line + "&nbsp; " +
                 html::coloured(html::text(std::filesystem::path(frame.file).parent_path().string()),
                                theme().faint);
  }
  return lines.isEmpty() ? "" : html::heading("Call stack, innermost first") + lines.join("<br>");
}

} // namespace lowerscope
