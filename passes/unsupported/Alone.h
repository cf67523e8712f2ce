// Makes a run of one op by itself, which is what the author of its lowering works on.
#pragma once

#include "core/unsupported/Unsupported.h"

namespace lowerscope {

struct OpAlone {
  std::string name;
  Recipe recipe;
};

/// Of a row of the list. Throws UserError.
OpAlone aloneOfRow(const Trace &trace, const UnsupportedOps &found, const UnsupportedOp &op,
                   const UnsupportedUse &use, const std::stop_token &stop);

/// The row that the selector names. An op that lowers has no row, and is taken from the first step that has
/// it. Throws UserError.
OpAlone chooseAlone(const Analysis &analysis, std::string_view selector, const std::stop_token &stop);

} // namespace lowerscope
