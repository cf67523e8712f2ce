// Writes the documents that `--json` prints. Scripts depend on every key, so add keys but never rename or
// remove one.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"

/// The documents that `--json` prints. Scripts depend on every key: add, but never rename or remove.
namespace lowerscope {

std::string reportJson(std::string_view command, const Analysis &analysis, const Report &report);
std::string stepJson(const Trace &trace, int step);
std::string diffJson(const StepDiff &diff);
/// `reproducer` is null for an export that runs nothing.
std::string exportJson(std::string_view format, const Reproducer *reproducer, int step,
                       std::string_view output);
std::string pictureJson(std::string_view format, int step, std::string_view output, int part, int parts);
std::string errorJson(std::string_view command, std::string_view message);

} // namespace lowerscope
