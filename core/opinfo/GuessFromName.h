// The one place that reads meaning into an op's name. It serves only ops that no file and no TableGen record
// describes, and goes by the conventions that dialects share.
#pragma once

#include "core/opinfo/OpInfo.h"

namespace lowerscope {

/// `mnemonic` is the name without its dialect.
OpInfo guessFromName(std::string_view mnemonic);
/// For an op that TableGen knows, but whose memory effects only its C++ has.
void guessEffects(OpInfo &info, std::string_view mnemonic);
/// Such as "attention", or empty. It only names the frames of a graph.
std::string_view guessLayerKind(std::string_view mnemonic);

} // namespace lowerscope
