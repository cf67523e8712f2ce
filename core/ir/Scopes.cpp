#include "core/ir/Scopes.h"

#include "core/support/Text.h"

namespace lowerscope {

/// The number in a name such as `%12`, as most are; or none. Large ones would make a large table.
static int numberOf(std::string_view name) {
  constexpr size_t longest = 6;
  return name.size() > 1 && name.size() <= longest && isDigit(name[1]) && (name[1] != '0' || name.size() == 2)
             ? parseInteger(name.substr(1)).value_or(none)
             : none;
}

void Scopes::define(std::string_view name, Span values) {
  int number = numberOf(name);
  if (number >= int(numbered.size()))
    numbered.resize(number + 1);
  Span &slot = number == none ? names[name] : numbered[number];
  shadowed.emplace_back(&slot, slot);
  slot = values;
}

void Scopes::unwindTo(size_t mark) {
  for (; shadowed.size() > mark; shadowed.pop_back())
    *shadowed.back().first = shadowed.back().second;
}

ValueId Scopes::find(std::string_view reference) const {
  size_t hash = reference.find('#');
  std::string_view name = reference.substr(0, hash);
  Span values;
  if (int number = numberOf(name); number != none)
    values = number < numbered.size() ? numbered[number] : Span();
  else if (auto found = names.find(name); found != names.end())
    values = found->second;
  int64_t index = hash == npos ? 0 : parseInteger(reference.substr(hash + 1)).value_or(0);
  return index < values.size() ? values.begin + index : none;
}

} // namespace lowerscope
