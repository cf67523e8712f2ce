// Words a finding for people. The terminal, the window and the exports all use these words.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// A finding in words, whole for the terminal and in pieces for the window.
std::string findingText(const Analysis &analysis, const Finding &finding);

/// What follows the headline: the table, the advice and the correction.
std::string explanationText(const Explanation &explanation);

/// Where each pattern is defined, and the messages with which it can decline. Empty without a source root.
std::string patternSourcesText(const std::vector<PatternSource> &patterns);

/// Such as `input.mlir:12`, or empty.
std::string placeText(const std::optional<Origin> &origin);
/// Such as "Needed by torch.aten.view, input.mlir:12, at model.py:3".
std::string mentionText(const Analysis &analysis, const Mention &other);
/// Such as "lines 3, 4", of the input; or empty.
std::string linesText(const std::vector<Mention> &ops);
/// Such as "99 more with the same cause, from lines 3, 4".
std::string groupText(const Finding &finding);

/// The symptom or the cause. What is not known is empty.
struct BlameSide {
  std::string step, op, origin;
};

/// The parts of a finding's text that take time: to read the steps of its ops, or to go through its arrays.
struct FindingWords {
  BlameSide symptom, cause;
  std::vector<std::string> related;
  HeatMap heat; ///< Finer than a terminal's, for a picture.
};
FindingWords wordsOf(const Analysis &analysis, const Finding &finding);

} // namespace lowerscope
