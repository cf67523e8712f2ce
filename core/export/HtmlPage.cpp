#include "core/export/HtmlPage.h"

#include "core/diff/TextRows.h"

#include "core/execute/Execution.h"
#include "core/report/FindingText.h"
#include "core/report/PlainText.h"
#include "core/support/Paths.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

constexpr std::string_view style = R"css(
:root { color-scheme: light dark; --ink: #1f2430; --paper: #fff; --sunken: #f4f5f8; --line: #d5d9e2; --muted: #5d6678;
  --bad: #b3261e; --warn: #8a5a00; --gone: #fde7e5; --new: #e2f5e6; --mark: #ffd97a; --link: #2456c4 }
@media (prefers-color-scheme: dark) { :root { --ink: #dde1ea; --paper: #191c23; --sunken: #22262f; --line: #39404e;
  --muted: #9aa3b5; --bad: #ff8d85; --warn: #eebc5c; --gone: #46262a; --new: #1f3b29; --mark: #6b5316; --link: #8fb2ff } }
body { margin: 0; display: grid; grid-template-columns: 19rem minmax(0, 1fr); font: 14px/1.45 Inter, system-ui, sans-serif;
  color: var(--ink); background: var(--paper) }
nav { position: sticky; top: 0; height: 100vh; overflow: auto; box-sizing: border-box; padding: 1rem; background: var(--sunken) }
nav a, nav span.idle { display: block; padding: 2px 0; overflow-wrap: anywhere; text-decoration: none }
main { padding: 1rem 1.5rem } h1 { font-size: 1.25rem; margin: 0 } h2 { font-size: 1.05rem; margin: 1.4rem 0 .5rem }
a { color: var(--link) } .idle, small, td.n { color: var(--muted) } .error { color: var(--bad) } .warning { color: var(--warn) }
pre, table.diff { font: 12px/1.4 'DejaVu Sans Mono', monospace; white-space: pre-wrap; overflow-wrap: anywhere }
pre { padding: .7rem; background: var(--sunken); border-radius: 6px }
figure { margin: 0; max-height: 80vh; overflow: auto; border: 1px solid var(--line); border-radius: 6px }
details { border-top: 1px solid var(--line); padding: .35rem 0 } summary { cursor: pointer }
table.diff { width: 100%; border-collapse: collapse; table-layout: fixed; margin: .4rem 0 }
table.diff td { vertical-align: top; padding: 0 .4rem } col.n { width: 4.6rem } td.n { text-align: right }
.gone { background: var(--gone) } .new { background: var(--new) } mark { color: inherit; background: var(--mark) }
td.faulty { outline: 2px solid var(--bad) } td.gap { text-align: center; background: var(--sunken); color: var(--muted) }
@media (max-width: 50rem) { body { display: block } nav { position: static; height: auto } }
)css";

std::string escaped(std::string_view text) {
  return replaceAll(replaceAll(replaceAll(replaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"",
                    "&quot;");
}

std::string plain(std::string_view text) {
  return escaped(withoutSecrets(text));
}

std::string shownLine(std::string_view line) {
  constexpr int longestLine = 600;
  return shorten(withoutSecrets(line), longestLine);
}

std::string cells(int number, const std::string &line, LineStatus status, const std::string &other,
                  bool isLater, bool isFaulty) {
  if (number == 0)
    return "<td></td><td></td>";
  std::string markup;
  size_t copied = 0;
  for (Span span : status == LineStatus::Changed ? differingTokens(line, other) : std::vector<Span>()) {
    markup += concat(escaped(line.substr(copied, span.begin - copied)), "<mark>",
                     escaped(line.substr(span.begin, span.size())), "</mark>");
    copied = span.end;
  }
  bool differs = status != LineStatus::Same;
  return concat("<td class=n>",
                isFaulty   ? "✕ "
                : !differs ? ""
                : isLater  ? "+ "
                           : "− ",
                number, "</td><td class='",
                !differs  ? ""
                : isLater ? "new"
                          : "gone",
                isFaulty ? " faulty" : "", "'>", markup, escaped(line.substr(copied)), "</td>");
}

/// The changed rows and the faulty one, with a few around each. Of too many, those from the faulty one on.
std::string diffTable(const StepDiff &diff, int faultyLine) {
  constexpr int context = 3, mostRows = 400;
  std::vector<TextRow> rows = alignText(diff);
  std::vector<std::string_view> before = splitLines(diff.before->text()),
                                after = splitLines(diff.after->text());
  std::vector<int> shown;
  for (int i = 0; i < rows.size(); ++i)
    if (rows[i].beforeStatus != LineStatus::Same || rows[i].afterStatus != LineStatus::Same ||
        (faultyLine > 0 && rows[i].after == faultyLine) || diff.from == diff.to)
      for (int near = std::max(i - context, shown.empty() ? 0 : shown.back() + 1);
           near <= i + context && near < rows.size(); ++near)
        shown.push_back(near);
  auto faulty =
      std::ranges::find_if(shown, [&](int i) { return faultyLine > 0 && rows[i].after == faultyLine; });
  int first = faulty == shown.end() ? 0 : std::max<int>(0, faulty - shown.begin() - (mostRows / 2));

  std::string markup = "<table class=diff><col class=n><col><col class=n><col>";
  int previous = -1;
  auto skipTo = [&](int row) {
    if (row > previous + 1)
      markup +=
          concat("<tr><td class=gap colspan=4>", counted(row - previous - 1, "line"), " left out</td></tr>");
    previous = row;
  };
  for (int i : shown | std::views::drop(first) | std::views::take(mostRows)) {
    const TextRow &row = rows[i];
    std::string left = row.before ? shownLine(before[row.before - 1]) : "",
                right = row.after ? shownLine(after[row.after - 1]) : "";
    skipTo(i);
    markup +=
        concat("<tr>", cells(row.before, left, row.beforeStatus, right, false, false),
               cells(row.after, right, row.afterStatus, left, true, row.after == faultyLine), "</tr>\n");
  }
  skipTo(rows.size());
  return markup + "</table>";
}

class Writer {
public:
  Writer(const PageContent &content, std::stop_token stop)
      : content(content), analysis(content.analysis), trace(analysis.trace()), stop(std::move(stop)) {}

  std::string run() {
    std::string title = plain(
        concat(std::filesystem::path(trace.recipe.input).filename().string(), ": ", describeOutcome(trace)));
    for (const Step &step : trace.steps)
      addStep(step);
    for (const PlannedPass &pass : trace.notRun)
      list += concat("<span class=idle>", plain(pass.name), " <small>not run</small></span>\n");
    std::string page = concat("<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                              "content='width=device-width'>\n"
                              "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                              "style-src 'unsafe-inline'\">\n<title>",
                              title, "</title><style>", style, "</style>\n<body><nav><b>Steps</b>\n", list,
                              "</nav><main><h1>", title, "</h1>\n");
    for (const Finding &finding : content.report.findings)
      page += findingMarkup(finding);
    if (size_t svg = content.graph.find("<svg"); svg != npos)
      page += concat("<h2>The graph of step ", content.step, "</h2><figure>",
                     withoutPaths(content.graph.substr(svg)), "</figure>\n");
    if (content.reproducer)
      page += concat("<h2>To reproduce</h2><pre>",
                     escaped(describeReproducer(*content.reproducer,
                                                portableCommand(*content.reproducer, "input.mlir"))),
                     "</pre><details><summary>input.mlir</summary><pre>", escaped(content.reproducer->ir),
                     "</pre></details>\n");
    return concat(page, "<h2>What each pass did</h2>\n", diffs,
                  "<p><small>Made with Lowerscope.</small></main></html>\n");
  }

private:
  std::string findingMarkup(const Finding &finding) const {
    bool isError = finding.severity == Severity::Error;
    std::string text = findingText(analysis, finding);
    return concat("<h2 class=", isError ? "error>✕ " : "warning>⚠ ", plain(finding.explanation.headline),
                  "</h2><a href='#step", finding.step, "'>Step ", finding.step, ", ",
                  plain(trace.steps[finding.step].pass), "</a><pre>", plain(text.substr(text.find('\n') + 1)),
                  "</pre>\n");
  }

  void addStep(const Step &step) {
    // A trace of hundreds of steps would make a page that nobody can open.
    constexpr size_t budget = size_t(8) << 20;
    auto finding = std::ranges::find(content.report.findings, step.number, &Finding::step);
    bool matters = finding != content.report.findings.end() || step.number == content.step;
    std::string name = concat(step.number, step.parent == none ? " " : " ↳ ", plain(step.pass));
    if (!matters && (step.isMissing || (step.number > 0 && !step.changed) || diffs.size() > budget)) {
      list += concat("<span class=idle>", name, " <small>", step.changed ? "left out" : "no change",
                     "</small></span>\n");
      return;
    }
    StepDiffPtr diff = analysis.diff(step.number, stop);
    std::string label =
        concat(name, " <small>", counted(step.counts.total, "op"),
               step.changed ? concat(", +", diff->added, " −", diff->removed) : "", "</small>",
               step.status == StepStatus::Done ? "" : " <b class=error>✕ failed</b>");
    if (const Execution *execution = content.report.execution.get())
      label += concat(execution->steps[step.number].verdict == Verdict::Differs ? " <small class=error>"
                                                                                : " <small>",
                      verdictName(execution->steps[step.number].verdict), "</small>");
    list += concat("<a href='#step", step.number, "'>", label, "</a>\n");
    // A browser opens the details that hold the target of a link.
    diffs += concat(
        "<details", matters ? " open" : "", "><summary>", label, "</summary><div id=step", step.number, '>',
        diffTable(*diff, finding == content.report.findings.end() ? 0 : finding->line), "</div></details>\n");
  }

  const PageContent &content;
  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
  std::string list, diffs;
};

} // namespace

std::string htmlPage(const PageContent &content, const std::stop_token &stop) {
  return Writer(content, stop).run();
}

} // namespace lowerscope
