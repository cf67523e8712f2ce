// Gives the same bytes to every reader of text that comes from outside, and to what is built on them.

#include "core/diff/TextRows.h"
#include "core/examine/Examine.h"
#include "core/explain/Explainers.h"
#include "core/explain/Findings.h"
#include "core/graph/Layout.h"
#include "core/source/CommandLine.h"
#include "core/source/Directives.h"
#include "core/source/LogImport.h"
#include "core/source/RunLines.h"
#include "core/support/Error.h"

using namespace lowerscope;

namespace {

void showLastStep(const Analysis &analysis) {
  StepDiffPtr diff = analysis.diff(int(analysis.trace().steps.size()) - 1, {});
  alignText(*diff);
  Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
  for (Span part : cutIntoSlices(graph))
    sliceOf(graph, part);
  GraphSlice slice = sliceOf(graph);
  LayeredEngine().place(slice);
  for (OpId op = 0; op < diff->after->ops.size(); ++op)
    explainInvalidOp(*diff->after, op);
}

/// The text up to the first form feed is compared with the text after it.
void readAsIr(std::string_view text) {
  size_t cut = text.find('\f');
  Trace trace{
      .steps = {
          inputStep(verbatim(std::string(text.substr(0, cut)))),
          {.number = 1, .before = 0, .changed = true, .ir = verbatim(std::string(text.substr(cut + 1)))}}};
  trace.ending = Ending::Finished;
  Analysis analysis(std::make_shared<const Trace>(std::move(trace)), nullptr);
  examine(analysis, {});
  showLastStep(analysis);
}

void readAsLog(std::string_view text) {
  Analysis analysis(
      std::make_shared<const Trace>(importLog("log", [&](const auto &take) { take(text); }, {})), nullptr);
  examine(analysis, {});
  showLastStep(analysis);
}

void readAsPipeline(std::string_view text) {
  listPasses(spellPipeline(text, true));
}

void readAsCommand(std::string_view text) {
  spellCommand(parseCommand(text));
}

void readAsTest(std::string_view text) {
  findRunLines(text, "test.mlir");
  splitIntoChunks(text, usualSplitMarker);
  findEmbeddedPipeline(text);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view text(reinterpret_cast<const char *>(data), size);
  for (auto reader : {readAsIr, readAsLog, readAsPipeline, readAsCommand, readAsTest}) {
    try {
      reader(text);
    } catch (const UserError &) { // A refusal is a right answer. Any other exception is a finding.
      continue;
    }
  }
  return 0;
}
