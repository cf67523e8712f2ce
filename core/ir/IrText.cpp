#include "core/ir/IrText.h"

#include "core/ir/Aliases.h"
#include "core/ir/Distinct.h"
#include "core/ir/Scan.h"

namespace lowerscope {
namespace {

/// The next ` loc(` that is not inside a string or an attribute's value.
size_t findLocation(std::string_view line, size_t from) {
  for (size_t scanned = from, at = line.find(" loc(", from); at != npos; at = line.find(" loc(", scanned)) {
    size_t quote = line.substr(0, at).find('"', scanned);
    while (quote != npos) {
      scanned = skipString(line, quote);
      quote = line.substr(0, at).find('"', scanned);
    }
    // After a colon it is the place of a diagnostic, as in `error: loc("name"): words`.
    if (scanned <= at && (at == 0 || !contains("=,:", line.substr(at - 1, 1))))
      return at;
    scanned = std::max(scanned, at + 1);
  }
  return npos;
}

/// Appends `line` without its locations, and returns the one that ends it.
std::string_view appendWithoutLocations(std::string &out, std::string_view line) {
  size_t copied = 0;
  std::string_view last;
  for (size_t at = findLocation(line, 0); at != npos; at = findLocation(line, copied)) {
    size_t end = skipBrackets(line, at + 4);
    if (end == npos)
      break;
    out += line.substr(copied, at - copied);
    copied = end;
    if (end == line.size())
      last = line.substr(at + 5, end - at - 6);
  }
  out += line.substr(copied);
  return last;
}

} // namespace

Location LocationPool::intern(std::string_view location) {
  if (auto found = known.find(location); found != known.end())
    return found->second;
  Location added = std::make_shared<const std::string>(location);
  return known.emplace(*added, added).first->second;
}

std::string_view IrText::locationAt(int line) const {
  if (line < 1 || line > locations.size() || !locations[line - 1])
    return {};
  return *locations[line - 1];
}

IrText normalizePrinted(std::string_view printed, LocationPool &pool) {
  // Location aliases are defined after their uses, so all definitions are gathered first.
  Aliases aliases;
  std::vector<std::string_view> lines;
  while (!printed.empty()) {
    std::string_view line = takeLine(printed);
    if (line.starts_with("{-#"))
      break;
    if (!line.empty() && !aliases.define(line))
      lines.push_back(line);
  }

  IrText ir{.aliasNames = AliasNames::of(aliases)};
  std::unordered_map<std::string_view, Location> expanded;
  std::string plain;
  for (size_t i = 0; i < lines.size(); ++i) {
    plain.clear();
    std::string_view location = appendWithoutLocations(aliases.empty() ? ir.text : plain, lines[i]);
    ir.text += aliases.expandOp(plain);
    // Some printers leave a space at the end of a line, and logs lose it.
    ir.text.erase(ir.text.find_last_not_of(' ') + 1).push_back('\n');
    if (location.empty() || location == "unknown")
      continue;
    Location &known = expanded[location];
    if (!known)
      known = pool.intern(aliases.expand(location));
    ir.locations.resize(lines.size());
    if (*known != "unknown")
      ir.locations[i] = known;
  }
  renumberDistinct(ir.text);
  ir.text.shrink_to_fit();
  return ir;
}

std::string stripLocations(std::string_view text) {
  std::string out;
  for (bool more = true; more;) {
    more = contains(text, "\n");
    appendWithoutLocations(out, takeLine(text));
    if (more)
      out += '\n';
  }
  return out;
}

void blankLocations(std::string &line) {
  for (size_t at = findLocation(line, 0), end = 0; at != npos; at = findLocation(line, end)) {
    end = skipBrackets(line, at + 4);
    if (end == npos)
      return;
    std::fill(line.begin() + at, line.begin() + end, ' ');
  }
}

IrTextPtr verbatim(std::string text) {
  return std::make_shared<const IrText>(IrText{std::move(text), {}});
}

} // namespace lowerscope
