#include "core/analysis/Selector.h"

#include "core/ir/OpTraits.h"
#include "core/source/ModelSource.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>
#include <set>

namespace lowerscope {
namespace {

std::string stepName(int step) {
  return step == 0 ? "The input" : concat("Step ", step);
}

std::vector<OpId> opsNamed(const Snapshot &snapshot, std::string_view name) {
  std::vector<OpId> found;
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (std::string_view own = snapshot.ops[op].name;
        own == name || snapshot.ops[op].registeredName() == name || own.ends_with(concat('.', name)))
      found.push_back(op);
  return found;
}

std::string whereElse(const Analysis &analysis, std::string_view name) {
  for (const Step &step : analysis.trace().steps)
    if ((step.changed || step.number == 0) && !opsNamed(*analysis.plainSnapshot(step.number), name).empty())
      return concat("It is first in step ", step.number, ", ", step.pass, ": add --step ", step.number, '.');
  return "No other step has one either.";
}

std::vector<InputOp> inputOps(const Analysis &analysis) {
  std::vector<InputOp> all;
  SnapshotPtr input = analysis.plainSnapshot(0);
  for (OpId op = 0; op < input->ops.size(); ++op)
    if (std::optional<InputOp> written = analysis.inputOp(op))
      all.push_back(std::move(*written));
  return all;
}

std::vector<OpId> selectByFrame(const Analysis &analysis, std::string_view file, int line) {
  std::map<int, std::vector<InputOp>> byLine = opsByLineOf(analysis, file);
  if (auto found = byLine.find(line); found != byLine.end()) {
    auto ops = found->second | std::views::transform(&InputOp::op);
    return {ops.begin(), ops.end()};
  }
  if (!byLine.empty())
    throw UserError(concat("The input has no op from ", file, ':', line, ". These lines of it have ops: ",
                           shorten(join(byLine | std::views::keys, ", "), 300), '.'));
  std::set<std::string> files;
  for (const InputOp &op : inputOps(analysis))
    if (const SourcePoint *frame = modelFrame(op.stack))
      files.insert(frame->file);
  throw UserError(concat("The input has no op from '", file, "'. ",
                         files.empty()
                             ? "It has no source locations: export it with debug info."
                             : concat("Its ops come from: ", shorten(join(files, ", "), 400), '.')));
}

} // namespace

OpId selectByLine(const Analysis &analysis, int step, int line) {
  OpId op = analysis.plainSnapshot(step)->opAtLine(line);
  if (op == none)
    throw UserError(concat("Step ", step, " has no op on line ", line, ". 'lowerscope show --step ", step,
                           "' prints its text."));
  return op;
}

std::vector<OpId> selectByIdOrName(const Analysis &analysis, int step, std::string_view selector) {
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  if (std::optional<int64_t> id = parseInteger(selector)) {
    if (*id < 0 || *id >= int64_t(snapshot->ops.size()))
      throw UserError(concat(stepName(step), " has no op with the id ", *id, ". Its ids are below ",
                             snapshot->ops.size(), '.'));
    return {OpId(*id)};
  }
  size_t hash = selector.find('#');
  std::string_view name = selector.substr(0, hash);
  std::vector<OpId> found = opsNamed(*snapshot, name);
  if (found.empty())
    throw UserError(concat(stepName(step), " has no op '", name, "'. ", whereElse(analysis, name)));
  if (hash == npos)
    return found;
  int64_t wanted = parseInteger(selector.substr(hash + 1)).value_or(0);
  if (wanted < 1 || wanted > int64_t(found.size()))
    throw UserError(concat(stepName(step), " has no op '", selector, "': it has ", found.size(),
                           " of that name, counted from 1."));
  return {found[wanted - 1]};
}

std::vector<OpId> selectBySourceLine(const Analysis &analysis, std::string_view place) {
  size_t colon = place.rfind(':');
  std::string_view file = colon == npos ? "" : place.substr(0, colon);
  std::optional<int64_t> line = parseInteger(place.substr(colon + 1));
  if (!line)
    throw UserError(concat(
        "'", place, "' is not a source line. Give a number, or a file and a number such as model.py:12."));
  if (!file.empty() && !namesSameFile(file, analysis.trace().recipe.input))
    return selectByFrame(analysis, file, *line);
  std::vector<OpId> found;
  for (const InputOp &op : inputOps(analysis))
    if (op.where.line == *line)
      found.push_back(op.op);
  if (found.empty())
    throw UserError(concat("The input has no op that starts on line ", *line, '.'));
  return found;
}

std::vector<OpId> opsLocatedAt(const Snapshot &snapshot, std::string_view place) {
  size_t colon = place.rfind(':');
  std::unordered_map<std::string_view, bool> known;
  std::vector<OpId> found;
  for (OpId op = 0; op < snapshot.ops.size() && colon != npos; ++op) {
    auto [entry, isNew] = known.try_emplace(snapshot.ops[op].location);
    if (isNew)
      entry->second = std::ranges::any_of(pointsIn(entry->first), [&](const SourcePoint &point) {
        return point.line == parseInteger(place.substr(colon + 1)) &&
               namesSameFile(point.file, place.substr(0, colon));
      });
    if (entry->second && !snapshot.isRoot(op))
      found.push_back(op);
  }
  std::ranges::stable_partition(found, [&](OpId op) { return !isAuxiliary(snapshot, op); });
  return found;
}

int firstStepLocatedAt(const Analysis &analysis, std::string_view place) {
  for (const Step &step : analysis.trace().steps)
    if (step.changed && !opsLocatedAt(*analysis.plainSnapshot(step.number), place).empty())
      return step.number;
  throw UserError(concat("The log has no dump of the input, and no op in it is located at ", place,
                         ". Choose a step with --step."));
}

std::map<int, std::vector<InputOp>> opsByLineOf(const Analysis &analysis, std::string_view file) {
  std::map<int, std::vector<InputOp>> byLine;
  for (const InputOp &op : inputOps(analysis))
    for (const SourcePoint &frame : op.stack)
      if (namesSameFile(frame.file, file))
        if (std::vector<InputOp> &ops = byLine[frame.line]; ops.empty() || ops.back().op != op.op)
          ops.push_back(op);
  SnapshotPtr input = analysis.plainSnapshot(0);
  for (auto &[line, ops] : byLine)
    std::ranges::stable_partition(
        ops, [&](OpId op) { return !isConstant(input->ops[op]) && !isAggregate(*input, op); }, &InputOp::op);
  return byLine;
}

} // namespace lowerscope
