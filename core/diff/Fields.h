// Compares two layouts, encodings or types by their named parameters.
#pragma once

#include <string>
#include <string_view>

namespace lowerscope {

/// Such as "order [1, 0] → [0, 1], parent.warpsPerCTA [4] → [2]". Two of different kinds are named by their
/// kinds, with the fields of the second that are news. Anything without named fields is quoted whole.
std::string describeFieldChanges(std::string_view before, std::string_view after);

} // namespace lowerscope
