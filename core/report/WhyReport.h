// Words an answer to "why?", as text and as JSON.
#pragma once

#include "core/why/Why.h"

namespace lowerscope {

/// What is said where there is no reason at all.
std::string_view describeSilence(const Answer &answer);
/// Such as "write: tensor.insert_slice, input.mlir:10".
std::string relatedText(const Analysis &analysis, const Mention &other);
/// The start of a pattern's code, for a reason that offers it as a model. Otherwise empty.
std::string modelCodeOf(const Reason &reason);

std::string whyText(const Analysis &analysis, const Answer &answer);
std::string whyJson(const Analysis &analysis, const Answer &answer);

} // namespace lowerscope
