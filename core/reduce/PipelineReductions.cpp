#include "core/ir/Scan.h"
#include "core/reduce/Reductions.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

void dropPasses(Candidate &candidate, Batch &batch) {
  for (PlannedStage &stage : candidate.stages)
    std::erase_if(stage.passes, [&](const PlannedPass &) { return batch.takes(); });
}

void dropStages(Candidate &candidate, Batch &batch) {
  size_t left = candidate.stages.size();
  std::erase_if(candidate.stages, [&](const PlannedStage &stage) {
    return stage.passes.empty() && stage.stage.pipeline.empty() && batch.takes() && --left > 0;
  });
}

void dropOptions(Candidate &candidate, Batch &batch) {
  for (PlannedStage &stage : candidate.stages) {
    for (PlannedPass &pass : stage.passes) {
      std::vector<std::string_view> options = splitTopLevel(pass.options, ' ');
      std::erase_if(options, [&](std::string_view option) { return option.empty() || batch.takes(); });
      pass.options = join(options, " ");
    }
    for (std::vector<std::string> *words : {&stage.stage.flags, &stage.stage.environment})
      std::erase_if(*words, [&](const std::string &) { return batch.takes(); });
  }
}

} // namespace

std::vector<Reduction> pipelineReductions() {
  return {{"passes", dropPasses}, {"stages", dropStages}, {"options", dropOptions}};
}

} // namespace lowerscope
