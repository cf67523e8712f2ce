// Edits the text of IREE's ops into upstream ones. It is shared by the two files that make IREE's steps
// runnable.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope::hal {

/// One op in custom form, on one line.
struct OpText {
  OpText(const Snapshot &snapshot, OpId op);

  std::string results; ///< Such as `%0:2`, or empty.
  std::vector<std::string> operands;
  std::string_view head;  ///< After its name, up to its types.
  std::string_view types; ///< After the last colon outside all brackets.
};

/// The same values under the op's result names. `types` are separated by commas.
std::string passOn(const OpText &op, const std::vector<std::string> &values, std::string_view types);

/// A type without the dynamic sizes that IREE prints behind it.
std::string withoutSizes(std::string_view type);

/// The lines of an op's body. An op for which `replace` gives a text is replaced by that, with its own body.
std::string rewriteBody(const Snapshot &snapshot, OpId op,
                        const std::function<std::optional<std::string>(OpId)> &replace);

/// Without IREE's attributes, which only direct its passes. Nothing where one of its ops or types is left.
std::optional<std::string> asUpstream(std::string text);

} // namespace lowerscope::hal
