// Renames the values of one dumped op, so that it can stand inside its module.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace lowerscope {

/// The values that the regions around an op define. A dump of the op alone numbers its own from 0, where a
/// print of the module goes on from these, and the parser refuses a name that hides one of them.
class OuterNames {
public:
  /// Takes every value that the text names.
  void add(std::string_view text);
  bool empty() const { return nextValue == 0 && nextArgument == 0 && names.empty(); }

  /// The dump with names that go on from these.
  std::string rename(std::string_view dump) const;

private:
  int64_t nextValue = 0, nextArgument = 0;
  std::set<std::string, std::less<>> names;
};

} // namespace lowerscope
