#include "core/dispatch/FunctionLines.h"

#include "core/ir/Reader.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"
#include "core/trace/Outline.h"

namespace lowerscope {

std::vector<FunctionLines> findFunctionLines(const IrText &ir) {
  std::vector<FunctionLines> found;
  std::string kernelModule;
  size_t kernelIndent = npos;
  int number = 1;
  for (std::string_view rest = ir.text; !rest.empty(); ++number) {
    std::string_view whole = rest, line = takeLine(rest);
    size_t indent = line.find_first_not_of(' ');
    if (kernelIndent != npos && indent <= kernelIndent) {
      kernelIndent = npos;
      kernelModule.clear();
    }
    if (!line.ends_with('{') || line[indent] == '}')
      continue;
    OpHeading heading = readHeading(line);
    const OpInfo &info = opInfo(heading.name);
    if (info.is(Trait::KernelModule) && kernelIndent == npos)
      std::tie(kernelIndent, kernelModule) = std::tie(indent, heading.symbol);
    if (!info.is(Trait::Function))
      continue;
    size_t close = whole.find(concat('\n', line.substr(0, indent), '}'));
    std::string_view text = whole.substr(0, close == npos ? npos : whole.find('\n', close + 1));
    int last = number + int(std::ranges::count(text, '\n'));
    // Generic form may have the symbol after the body.
    if (std::string symbol = readHeading(text).symbol; !symbol.empty())
      found.push_back({.symbol = std::move(symbol),
                       .text = text,
                       .lines = {number, last + 1},
                       .kernelModule = kernelModule});
    rest = whole.substr(std::min(text.size() + 1, whole.size()));
    number = last;
  }
  return found;
}

SnapshotPtr readFunction(const IrText &ir, Span lines) {
  IrText part;
  std::string_view rest = ir.text;
  for (int number = 1; number < lines.end && !rest.empty(); ++number) {
    std::string_view line = takeLine(rest);
    if (number < lines.begin)
      continue;
    part.text.append(line).push_back('\n');
    part.locations.push_back(number <= ir.locations.size() ? ir.locations[number - 1] : nullptr);
  }
  return readIr(std::make_shared<const IrText>(std::move(part)));
}

} // namespace lowerscope
