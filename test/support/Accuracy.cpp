#include "test/support/Accuracy.h"

#include "core/analysis/Ancestry.h"
#include "core/diff/Linking.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

#include "core/ir/LocationIndex.h"

namespace lowerscope {

static Analysis stripped(Trace trace) {
  std::map<IrTextPtr, IrTextPtr> bare;
  for (Step &step : trace.steps)
    step.ir = bare.try_emplace(step.ir, verbatim(step.ir->text)).first->second;
  return {std::make_shared<const Trace>(std::move(trace)), nullptr};
}

void OriginCheck::add(const Analysis &recording) {
  SnapshotPtr input = recording.plainSnapshot(0);
  LocationIndex places(*input);
  std::set<IrTextPtr> seen{input->ir};
  for (const Step &step : recording.trace().steps) {
    SnapshotPtr snapshot =
        step.stage == 0 && seen.insert(step.ir).second ? recording.plainSnapshot(step.number) : nullptr;
    for (OpId op = 1; snapshot && op < snapshot->ops.size(); ++op) {
      LocationIndex::Named named = places.resolve(snapshot->ops[op].location);
      std::optional<Origin> origin =
          named.sources.empty() ? std::nullopt : originOf(recording, {step.number, op}, {});
      located += !named.sources.empty();
      if (!origin || std::ranges::any_of(named.sources, [&](const auto *ops) {
            return std::ranges::binary_search(*ops, origin->input.op);
          }))
        continue;
      OpId lender = named.sources[0]->front();
      if (origin->evidence == Evidence::Inferred && recording.canReplay(step.number, {}))
        ++borrowed;
      else
        ++contradictions[concat(snapshot->ops[op].name, " from ", origin->input.name, ", located at ",
                                input->ops[lender].name)];
    }
  }
}

void Accuracy::add(const Analysis &recording, bool keepsLocations) {
  Analysis log = keepsLocations ? Analysis(recording.tracePtr(), nullptr) : stripped(recording.trace());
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
  return {.input = testFile("workloads/gpt2.mlir"), .stages = {presetNamed(preset).stage}};
}

Accuracy accuracyOnCases() {
  Accuracy accuracy;
  for (const std::string &name :
       casesOfKind({"ok", "verifier", "legalize", "crash", "leftover", "shape", "miscompile", "runtime"}))
    accuracy.add(recordRecipe(loadCase(name).recipe()));
  return accuracy;
}

} // namespace lowerscope
