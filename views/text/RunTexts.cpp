#include "views/text/RunTexts.h"

#include "core/analysis/Selector.h"
#include "core/source/Compilations.h"
#include "core/support/Text.h"

namespace lowerscope {

SourceView::SourceView(Session &session) : CodeView("Source"), session(session) {
  connect(&session.run, &RunModel::traceChanged, this, &SourceView::showTrace);
  connect(&session.navigation, &NavigationModel::historyChanged, this, &SourceView::showOrigin);
  connect(this, &CodeView::lineClicked, this, [this](Side, int line) { selectOpOn(line); });
}

void SourceView::showTrace() {
  const Trace &trace = *session.run.trace();
  // Dumps do not hold the input file, and their origins point into step 0.
  IrTextPtr input = trace.steps[0].isMissing ? nullptr : trace.source ? trace.source : trace.steps[0].ir;
  if (!input)
    clear("The log has no dump of the input.");
  else if (shownSource != input)
    showText(input, true);
  shownSource = input;
}

void SourceView::showOrigin() {
  std::vector<Lines> origins;
  if (const OpHistory *history = session.navigation.history())
    for (const Origin &origin : history->ancestry.origins)
      origins.push_back({Right, origin.input.where.line, origin.input.where.line});
  if (!origins.empty())
    reveal(origins[0]);
  setSelectedLines(std::move(origins));
}

void SourceView::selectOpOn(int line) {
  // A line without an op makes the job fail, which nobody needs to hear of.
  lane->start([analysis = session.run.analysis(),
               line](const std::stop_token &) { return selectBySourceLine(*analysis, concat(line))[0]; },
              [this, analysis = session.run.analysis()](OpId op) {
                if (analysis == session.run.analysis())
                  session.navigation.selectFromInput(op);
              });
}

OutputView::OutputView(Session &session) : CodeView("Output") {
  setCodeStyle({.wraps = true});
  connect(&session.run, &RunModel::traceChanged, this, [this, &session] {
    const Trace &trace = *session.run.trace();
    if (compilationOf(trace.recipe) && !trace.recipe.compilations->output.empty())
      showText(verbatim(trace.recipe.compilations->output), false);
    else if (trace.output.empty())
      clear(trace.toolVersions.empty() ? "No tool has run yet." : "The tool printed nothing but IR.");
    else
      showText(verbatim(trace.output), false);
  });
}

} // namespace lowerscope
