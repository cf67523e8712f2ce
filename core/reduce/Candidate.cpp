#include "core/reduce/Candidate.h"

namespace lowerscope {

std::vector<Stage> stagesOf(const std::vector<PlannedStage> &planned) {
  std::vector<Stage> stages;
  for (const auto &[stage, passes] : planned) {
    stages.push_back(stage);
    if (!passes.empty())
      stages.back().pipeline = pipelineOf(passes);
  }
  return stages;
}

int Candidate::countPasses() const {
  int count = 0;
  for (const PlannedStage &stage : stages)
    count += stage.passes.size();
  return count;
}

} // namespace lowerscope
