#include "test/support/Accuracy.h"

#include "core/diff/Linking.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

namespace lowerscope {

static Analysis stripped(Trace trace) {
  std::map<IrTextPtr, IrTextPtr> bare;
  for (Step &step : trace.steps)
    step.ir = bare.try_emplace(step.ir, verbatim(step.ir->text)).first->second;
  return {std::make_shared<const Trace>(std::move(trace)), nullptr};
}

void Accuracy::add(const Analysis &recording) {
  Analysis log = stripped(recording.trace());
  for (const Step &step : recording.trace().steps) {
    if (!step.changed)
      continue;
    SnapshotPtr before = log.plainSnapshot(step.before), after = log.plainSnapshot(step.number);
    LineagePtr truth = recording.lineage(step.number, {}), guess = log.lineage(step.number, {});
    auto isExact = [](const Link &link) { return link.evidence == Evidence::Exact; };
    auto has = [](const Lineage &lineage, const Link &link) {
      return std::ranges::count(lineage.sourcesOf(link.after), link.before, &Link::before) > 0;
    };
    auto judge = [&](const Link &link, const Lineage &other, int &total, int &agreed, std::string_view word) {
      if (link.kind == LinkKind::Same && sameContent(*before, link.before, *after, link.after))
        return;
      ++total;
      if (has(other, link))
        ++agreed;
      else
        ++mistakes[concat(step.pass, ": ", word, ' ', before->ops[link.before].name, " -> ",
                          after->ops[link.after].name)];
    };
    for (const Link &link : truth->links())
      if (isExact(link))
        judge(link, *guess, replayed, found, "missed");
    for (const Link &link : guess->links()) {
      calledExact += isExact(link);
      if (std::ranges::any_of(link.kind == LinkKind::Merged ? truth->targetsOf(link.before)
                                                            : truth->sourcesOf(link.after),
                              isExact))
        judge(link, *truth, inferred, right, "invented");
    }
  }
}

Recipe gpt2Recipe(std::string_view preset) {
  return {testFile("workloads/gpt2.mlir"), {presetNamed(preset).stage}};
}

Accuracy accuracyOnCases() {
  Accuracy accuracy;
  for (const std::string &name :
       casesOfKind({"ok", "verifier", "legalize", "crash", "leftover", "shape", "miscompile", "runtime"}))
    accuracy.add(recordRecipe(loadCase(name).recipe()));
  return accuracy;
}

} // namespace lowerscope
