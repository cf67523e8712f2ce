#include "core/dialects/hal/Executables.h"

#include "core/support/Text.h"

namespace lowerscope::hal {

std::optional<std::string> executableSourceOf(const Analysis &analysis, const Dispatch &dispatch) {
  for (int step : dispatch.steps) {
    if (analysis.trace().steps[step].parent != none && step > 0)
      continue;
    SnapshotPtr snapshot = analysis.plainSnapshot(step);
    for (OpId op = dispatch.functionIn(*snapshot, step); op != none; op = snapshot->ops[op].parent) {
      std::string_view text = snapshot->text(snapshot->ops[op].span);
      // Nothing refers to it any more, so a private one would be dropped.
      if (consume(text, "hal.executable private ") || consume(text, "hal.executable public "))
        return concat("hal.executable public ", text, '\n');
    }
  }
  return std::nullopt;
}

} // namespace lowerscope::hal
