// Gives the steps of a whole compiler their structure: its phases, the passes that only run others, and those
// that compile another module. The compiler files say which those are.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

struct PhaseSpan {
  std::string name;
  Span steps; ///< With their child steps.
};

/// In order, and covering every step from 1 on. None for a run that has fewer than three.
std::vector<PhaseSpan> phasesOf(const Trace &trace);

/// Empty where the run has no phases.
std::string phaseOf(const std::vector<PhaseSpan> &phases, int step);

bool isAdaptor(const Step &step);

/// Whether the step's children show another module, as those of constant evaluation do.
bool isSideCompilation(const Step &step);

/// By step: whether it is such a child.
std::vector<bool> sideSteps(const Trace &trace);

} // namespace lowerscope
