// Renumbers distinct attributes. The printer numbers them from 0 in each print, so only which numbers are
// equal belongs to the IR.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The number in `distinct[0]<>` is given by the printer, from 0 in each print. Only which numbers are equal
/// belongs to the IR.
namespace lowerscope {

/// One for each use, in the order of the text.
std::vector<int64_t> distinctIdsIn(std::string_view text);

/// A hash of a line without what the printer numbers: values, blocks and distinct attributes.
uint64_t hashUnnumbered(std::string_view line);

/// Numbers them from 0, in the order of their first use.
void renumberDistinct(std::string &text);

/// The print of one op with the numbers that its attributes have in `former`, which is the same op in its
/// module before a pass. A new attribute takes `nextId`, which goes up.
std::string withDistinctIdsOf(std::string_view former, std::string_view op, int64_t &nextId);

} // namespace lowerscope
