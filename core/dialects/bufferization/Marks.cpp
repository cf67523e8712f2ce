#include "core/dialects/bufferization/Marks.h"

#include "core/ir/Location.h"
#include "core/ir/Scan.h"
#include "core/trace/Pipeline.h"

namespace lowerscope::bufferization {

bool canMark(const Doc &pass) {
  return std::ranges::count(pass.options, "print-conflicts", &DocField::name) > 0;
}

std::vector<std::string> likelyOptions() {
  return {"", "bufferize-function-boundaries",
          "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"};
}

std::string blameOption(std::string_view options, bool isOfArgument) {
  auto isSet = [&](std::string_view name) {
    return !isOneOf(optionValue(options, name).value_or(""), {"", "false", "0"});
  };
  if (isOfArgument)
    return isSet("bufferize-function-boundaries")
               ? ""
               : " No argument is, unless the pass has the option bufferize-function-boundaries.";
  for (std::string_view name : {"copy-before-write", "no-analysis-func-filter"})
    if (isSet(name))
      return concat(" The option ", name, " has the pass copy before every write, with no analysis.");
  return {};
}

std::string withMarking(std::string_view options) {
  std::vector<std::string_view> all = splitTopLevel(options, ' ');
  std::erase_if(all, [](std::string_view option) {
    return option.empty() || startsWithAny(option, {"test-analysis-only", "print-conflicts"});
  });
  all.insert(all.end(), {"test-analysis-only", "print-conflicts"});
  return join(all, " ");
}

Decisions readMarks(const Snapshot &marked, const Snapshot &original) {
  Decisions decisions;
  std::map<std::string, Conflict> conflicts;
  for (OpId twin = 0; twin < marked.ops.size(); ++twin) {
    std::vector<SourcePoint> points = pointsIn(marked.ops[twin].location);
    OpId op = points.empty() ? none : original.opAt(points[0].line, points[0].column);
    for (const Attribute &attribute : op == none ? std::vector<Attribute>() : marked.attributes(twin)) {
      if (attribute.name == "__inplace_operands_attr__")
        for (int operand = 0; std::string_view decision : splitTopLevel(unwrap(attribute.value, '['))) {
          if (decision == "\"false\"")
            decisions.outOfPlace.emplace(op, operand);
          ++operand;
        }
      // Such as `C_0[CONFL-WRITE: 1]`, `C_0[DEF: bbArg 2]` and `W_1[NOT-WRITABLE: result 0]`.
      std::vector<std::string_view> words = splitAtAny(attribute.name, "\"[]: ");
      if (words.size() < 3)
        continue;
      int number = parseInteger(words.back()).value_or(none);
      Definition definition{op, words[2] == "bbArg" ? number : none};
      if (words[1] == "NOT-WRITABLE")
        decisions.readOnly.push_back(definition);
      else if (Conflict &conflict = conflicts[std::string(words[0])];
               isOneOf(words[1], {"DEF", "LAST-WRITE"}))
        conflict.definition = definition;
      else if (words[1] == "READ")
        conflict.read = op;
      else if (words[1] == "CONFL-WRITE")
        std::tie(conflict.write, conflict.written) = std::pair(op, number);
    }
  }
  for (const Conflict &conflict : conflicts | std::views::values)
    if (conflict.definition.op != none && conflict.write != none && conflict.read != none)
      decisions.conflicts.push_back(conflict);
  return decisions;
}

} // namespace lowerscope::bufferization
