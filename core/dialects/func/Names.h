// The names of the func dialect, for the functions that Lowerscope writes itself and for the nesting that
// most passes need. Whether an op is a function is a question for its OpInfo.
#pragma once

#include <string_view>

namespace lowerscope::func {

inline constexpr std::string_view dialect = "func";
inline constexpr std::string_view functionOp = "func.func";
inline constexpr std::string_view returnOp = "func.return";

} // namespace lowerscope::func
