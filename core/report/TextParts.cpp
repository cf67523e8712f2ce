#include "core/report/TextParts.h"

#include "core/source/ModelSource.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

std::string columns(const Rows &rows, std::string_view indent) {
  std::vector<int> widths;
  for (const std::vector<std::string> &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], displayWidth(row[i]));
  }
  std::string out;
  for (const std::vector<std::string> &row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - displayWidth(row[i]) + 2, ' ');
    out.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
  }
  return out;
}

std::string listOps(const Snapshot &snapshot, std::vector<OpId> ops) {
  std::ranges::sort(ops);
  std::vector<std::pair<std::string_view, int>> names;
  OpId outer = none;
  for (OpId op : ops) {
    if (outer != none && snapshot.encloses(outer, op))
      continue;
    outer = op;
    auto known = std::ranges::find(names, snapshot.ops[op].name, &std::pair<std::string_view, int>::first);
    ++(known == names.end() ? names.emplace_back(snapshot.ops[op].name, 0) : *known).second;
  }
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (auto [name, count] : names)
    parts.push_back(count == 1 ? std::string(name) : concat(count, ' ', name));
  int first = snapshot.ops[ops.front()].line, last = snapshot.ops[outer].line;
  return concat(join(parts, ", "),
                first == last ? concat(" (line ", first, ')') : concat(" (lines ", first, '-', last, ')'));
}

std::string stackText(const std::vector<SourcePoint> &stack, std::string_view indent) {
  const SourcePoint *own = modelFrame(stack);
  if (!own)
    return {};
  std::string out = concat(indent, "at ", own->file, ':', own->line, '\n');
  for (const SourcePoint &frame : stack)
    if (&frame != own)
      out += concat(indent, &frame < own ? "  which calls " : "  called from ", frame.file, ':', frame.line,
                    '\n');
  return out;
}

} // namespace lowerscope
