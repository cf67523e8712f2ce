#include "core/ir/Aliases.h"

#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"

namespace lowerscope {

static constexpr size_t mostBytes = size_t(64) << 20;

size_t Aliases::findDefinition(std::string_view text) {
  if (!text.starts_with('#') && !text.starts_with('!'))
    return npos;
  size_t at = text.find_first_not_of(" \t", skipValueName(text, 0));
  return at != npos && text[at] == '=' ? at : npos;
}

bool Aliases::define(std::string_view text) {
  size_t equals = findDefinition(text);
  if (equals == npos)
    return false;
  std::string_view value = trim(text.substr(equals + 1));
  consume(value, "type "); // The spelling of type aliases before MLIR 15.
  // Within a location, an alias stands for what is between the brackets.
  if (value.starts_with("loc(")) {
    value = unwrap(value.substr(3), '(');
    locations.insert(trim(text.substr(0, equals)));
  }
  definitions[trim(text.substr(0, equals))] = value;
  return true;
}

std::string Aliases::expand(std::string_view text) const {
  if (empty())
    return std::string(text);
  std::string out;
  size_t budget = mostBytes;
  expandInto(out, text, 0, true, budget);
  return out;
}

std::string Aliases::expandOp(std::string_view text) const {
  std::string out;
  size_t budget = mostBytes;
  expandInto(out, text, 0, false, budget);
  return out;
}

void Aliases::expandInto(std::string &out, std::string_view text, int depth, bool isInLocation,
                         size_t &budget) const {
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '"') {
      at = skipString(text, at);
      continue;
    }
    if (text[at] != '#' && text[at] != '!') {
      ++at;
      continue;
    }
    size_t end = skipValueName(text, at);
    auto found = definitions.find(text.substr(at, end - at));
    if (found != definitions.end() && !text.substr(end).starts_with('<')) {
      if (depth > limits::nesting * 4 || found->second.size() >= budget)
        throw UserError(
            concat("The alias ", found->first, " refers to itself or expands to more than 64 MB."));
      budget -= found->second.size() + 1;
      out += text.substr(copied, at - copied);
      bool isLocation = !isInLocation && locations.contains(found->first),
           needsBrackets = isLocation && !out.ends_with("loc(");
      out += needsBrackets ? "loc(" : "";
      expandInto(out, found->second, depth + 1, isInLocation || isLocation, budget);
      out += needsBrackets ? ")" : "";
      copied = end;
    }
    at = end;
  }
  out += text.substr(copied);
}

} // namespace lowerscope
