// Keeps a model's weights and the user's folders out of an export, unless the failure needs them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

/// What an export must not give away: a model's weights, and the folders of the user's machine.
namespace lowerscope {

/// For text that is only to be read.
std::string withoutSecrets(std::string_view text);

/// The secrets that some IR still holds.
struct Kept {
  bool weights = false, paths = false, variables = false;
};

struct Redacted {
  std::string ir;
  Kept kept;
  bool holds = false;
};

/// The form of `ir` that reveals least, and of which `holds` is true. In the place of weights it tries
/// splats, then made-up data, and then keeps as few real ones as a bounded search finds. If it holds of no
/// form, this gives the one that reveals nothing. `holds` is last called with the form that is returned, if
/// that holds.
Redacted leastRevealing(std::string_view ir, const std::function<bool(const std::string &)> &holds);

} // namespace lowerscope
