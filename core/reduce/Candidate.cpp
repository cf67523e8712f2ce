#include "core/reduce/Candidate.h"
#include "core/source/ToolFlags.h"

namespace lowerscope {

std::vector<Stage> stagesOf(const std::vector<PlannedStage> &planned) {
  std::vector<Stage> stages;
  stages.reserve(planned.size());
  for (const auto &[stage, passes] : planned)
    stages.push_back(passes.empty() ? stage : withPasses(stage, passes));
  return stages;
}

int Candidate::countPasses() const {
  int count = 0;
  for (const PlannedStage &stage : stages)
    count += stage.passes.size();
  return count;
}

} // namespace lowerscope
