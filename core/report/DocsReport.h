// Words docs, lists of passes and the summary of a run, as text and as JSON.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/docs/Reference.h"

namespace lowerscope {

/// What a pass would do to some IR.
struct PassEffect {
  PlannedPass pass;
  std::string sentence;
};

std::string docText(const Doc &doc);
std::string docJson(const Doc &doc, bool isOp);

std::string passesText(const Docs &passes);
std::string passesJson(const Docs &passes);
std::string effectsText(const std::vector<PassEffect> &effects, int tried);
std::string effectsJson(const std::vector<PassEffect> &effects, int tried, int step);
std::string expansionJson(const std::string &pipeline);

/// A sentence for each step that changed something.
std::string summaryText(const Analysis &analysis, const std::stop_token &stop);
std::string summaryJson(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
