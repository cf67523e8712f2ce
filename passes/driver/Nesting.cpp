#include "passes/driver/Nesting.h"

#include "core/dialects/func/Names.h"
#include "core/ir/Reader.h"
#include "core/source/ToolFlags.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

namespace lowerscope {

/// Those of the ops that a pass could run on, the innermost first.
static std::vector<Anchor> anchorsIn(const Snapshot &snapshot) {
  std::vector<Anchor> anchors;
  for (OpId id = int(snapshot.ops.size()) - 1; id >= 0; --id) {
    if (!snapshot.ops[id].hasRegions() ||
        (!snapshot.ops[id].is(Trait::Function) && !snapshot.ops[id].is(Trait::Module)))
      continue;
    Anchor anchor;
    for (OpId op = id; op != none && !snapshot.isRoot(op); op = snapshot.ops[op].parent)
      anchor.emplace(anchor.begin(), snapshot.ops[op].name);
    if (std::ranges::count(anchors, anchor) == 0)
      anchors.push_back(std::move(anchor));
  }
  return anchors;
}

std::optional<Renesting> renest(const Tool &tool, const Stage &stage, const IrTextPtr &ir, bool fitsInput,
                                const std::stop_token &stop) {
  std::vector<PlannedPass> passes = passesOf(stage), written = passes;
  std::vector<Anchor> present = anchorsIn(*readIr(ir));
  TempFolder folder;
  std::string skeleton = folder.add("empty.mlir", concat(func::functionOp, " @f() {\n  return\n}\n"));
  auto complaintOf = [&](const PlannedPass &pass) {
    constexpr Seconds patience{20};
    return runToEnd(tool.command(skeleton, stage, {tool.pipelineFlag(stage, {pass}), "-o", "/dev/null"}),
                    stop, patience)
        .errors;
  };
  std::atomic<bool> isHopeless = false;
  forEachInParallel(passes.size(), [&](size_t i) {
    PlannedPass &pass = passes[i];
    std::string complaint = complaintOf(pass);
    if (!wording::speaksOfNesting(complaint) && (!fitsInput || std::ranges::count(present, pass.anchor) > 0))
      return true;
    std::vector<Anchor> choices = present;
    if (std::string_view required = wording::requiredAnchorIn(complaint);
        !required.empty() && required != usualTopOp)
      choices.push_back({std::string(required)});
    choices.insert(choices.end(), {{std::string(func::functionOp)}, {}});
    auto suits = [&](const Anchor &anchor) {
      pass.anchor = anchor;
      return !wording::speaksOfNesting(complaintOf(pass));
    };
    if (std::ranges::none_of(choices, suits))
      isHopeless = true;
    return !isHopeless;
  });
  std::vector<std::string> moves;
  for (size_t i = 0; i < passes.size(); ++i)
    if (passes[i].anchor != written[i].anchor)
      moves.push_back(concat(passes[i].name, " under ",
                             passes[i].anchor.empty() ? topOpOf(stage) : join(passes[i].anchor, " > ")));
  if (isHopeless || moves.empty())
    return std::nullopt;
  return Renesting{stage.with(tool.spell(stage, passes), stage.flags), "Nest " + join(moves, ", and ")};
}

} // namespace lowerscope
