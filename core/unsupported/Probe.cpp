#include "core/unsupported/Probe.h"

#include "core/dialects/func/Names.h"
#include "core/ir/Number.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"

#include <map>
#include <set>

namespace lowerscope {

static constexpr std::string_view namePrefix = "lowerscope_probe_";

/// As ` attributes {a = 1}`, without those that describe the symbol itself.
static std::string carriedAttributes(const Snapshot &snapshot, OpId op) {
  std::vector<std::string> entries;
  for (const Attribute &attribute : op == none ? std::vector<Attribute>() : snapshot.attributes(op))
    if (contains(attribute.name, "."))
      entries.push_back(
          concat('"', attribute.name, '"', attribute.value.empty() ? "" : " = ", attribute.value));
  return entries.empty() ? "" : concat(" attributes {", join(entries, ", "), '}');
}

class Probe::Builder {
public:
  Builder(const Snapshot &snapshot, OpId op) : snapshot(snapshot), op(op) {}

  Probe run() {
    OpId function = enclosingFunction(snapshot, op);
    probe.functionAttributes = carriedAttributes(snapshot, function);
    probe.isGlobal = function == none;
    probe.moduleAttributes = carriedAttributes(snapshot, snapshot.ops[probe.isGlobal ? op : function].parent);
    copy(op, 0);
    for (const Value &result : snapshot.results(op))
      probe.results.push_back({renamed(result.name), std::string(result.type)});
    return std::move(probe);
  }

private:
  void copy(OpId copied, int depth) {
    constexpr int deepestList = 4;
    for (OpId inner = copied; inner < snapshot.ops[copied].end; ++inner)
      for (int i = 0; i < snapshot.operands(inner).size(); ++i) {
        const Operand &operand = snapshot.operands(inner)[i];
        if (operand.value == none)
          continue;
        const Value &value = snapshot.values[operand.value];
        bool isInner =
            snapshot.encloses(copied, value.op != none ? value.op : snapshot.blocks[value.block].parent);
        if (isInner || !taken.insert(operand.value).second)
          continue;
        if (value.op != none && depth < deepestList &&
            (isConstant(snapshot.ops[value.op]) || isAggregate(snapshot, value.op))) {
          copy(value.op, depth + 1);
          continue;
        }
        names[std::string(operand.name)] = concat("%in", probe.arguments.size());
        probe.arguments.push_back(
            {names[std::string(operand.name)], std::string(value.type), inner == op ? i : none});
      }
    probe.body += concat(renamed(snapshot.text(snapshot.ops[copied].span)), '\n');
  }

  /// Values are numbered afresh, so that equal ops give equal text.
  std::string renamed(std::string_view text) {
    std::string out;
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
      end = text[at] == '"' ? skipString(text, at) : text[at] == '%' ? skipValueName(text, at) : at + 1;
      std::string token(text.substr(at, end - at));
      if (text[at] != '%') {
        out += token;
        continue;
      }
      // One result of several may have become an argument.
      size_t numbered = end < text.size() && text[end] == '#'
                            ? std::min(text.find_first_not_of("0123456789", end + 1), text.size())
                            : end;
      if (auto found = names.find(std::string(text.substr(at, numbered - at))); found != names.end()) {
        out += found->second;
        end = numbered;
      } else {
        out += names.try_emplace(token, concat("%v", names.size())).first->second;
      }
    }
    return out;
  }

  const Snapshot &snapshot;
  OpId op;
  Probe probe;
  std::set<ValueId> taken;
  std::map<std::string, std::string> names;
};

std::optional<Probe> Probe::of(const Snapshot &generic, OpId op) {
  OpId function = enclosingFunction(generic, op);
  if ((function == none && !generic.ops[op].is(Trait::Global)) || function == op ||
      isAuxiliary(generic, op) || isTerminator(generic, op) ||
      contains(generic.ops[op].genericAttributes, "= @"))
    return std::nullopt;
  return Builder(generic, op).run();
}

std::optional<Probe> Probe::ofTwin(const Snapshot &generic, const Op &op) {
  auto twin = std::ranges::find_if(generic.ops, [&](const Op &other) {
    std::vector<SourcePoint> points =
        other.name == op.name ? pointsIn(other.location) : std::vector<SourcePoint>();
    return !points.empty() && points[0].line == op.nameLine && points[0].column == op.nameColumn;
  });
  return twin == generic.ops.end() ? std::nullopt : of(generic, twin - generic.ops.begin());
}

std::string Probe::text(int number) const {
  return text(concat(namePrefix, number, '_'));
}

std::string Probe::textFor(std::string_view op) const {
  std::string name(op);
  std::ranges::replace_if(name, [](char c) { return !isLetter(c) && !isDigit(c); }, '_');
  return text(name);
}

std::string Probe::text(std::string_view function) const {
  auto declare = [](const Argument &argument) { return concat(argument.name, ": ", argument.type); };
  std::string types = join(results | std::views::transform(&Argument::type), ", ");
  return concat("module", moduleAttributes, " {\n", isGlobal ? body : "", func::functionOp, " @", function,
                '(', join(arguments | std::views::transform(declare), ", "), ") -> (", types, ')',
                functionAttributes, " {\n", isGlobal ? "" : body, '"', func::returnOp, "\"(",
                join(results | std::views::transform(&Argument::name), ", "), ") : (", types,
                ") -> ()\n}\n}\n");
}

int Probe::numberIn(std::string_view printed) {
  size_t at = printed.find(namePrefix);
  std::string_view rest = at == npos ? "" : printed.substr(at + namePrefix.size());
  return parseInteger(rest.substr(0, rest.find('_'))).value_or(none);
}

std::string Probe::key() const {
  constexpr std::string_view weight = "dense_resource<";
  std::string whole = text(0);
  for (size_t at = 0; (at = whole.find(weight, at)) != npos;) {
    at += weight.size();
    whole.erase(at, whole.find('>', at) - at);
  }
  return whole;
}

std::optional<Probe> Probe::withStaticShapes(int size) const {
  Probe changed = *this;
  // A slice marks its dynamic entries with a number, so a ? is always a type's.
  changed.body = replaceAll(body, "?", concat(size));
  for (std::vector<Argument> *values : {&changed.arguments, &changed.results})
    for (Argument &value : *values)
      value.type = replaceAll(value.type, "?", concat(size));
  return changed.body == body ? std::nullopt : std::optional(changed);
}

std::optional<Probe> Probe::withStaticOperands(int size) const {
  std::optional<Probe> changed = withStaticShapes(size);
  if (!changed)
    return std::nullopt;
  changed->results = results;
  changed->body = changed->body.substr(0, changed->body.rfind("->")) + body.substr(body.rfind("->"));
  return changed->body == body ? std::nullopt : changed;
}

std::optional<Probe>
Probe::withConstants(const std::function<std::string(const Argument &)> &definitionOf) const {
  Probe changed = *this;
  std::erase_if(changed.arguments, [&](const Argument &argument) {
    std::string definition = definitionOf(argument);
    if (!definition.empty())
      changed.body.insert(0, concat(argument.name, " = ", definition, '\n'));
    return !definition.empty();
  });
  // With no argument left the op is folded, which says nothing about lowering it.
  return changed.body == body || changed.arguments.empty() ? std::nullopt : std::optional(changed);
}

std::optional<Probe> Probe::withConstantScalars(int value) const {
  return withConstants([&](const Argument &argument) -> std::string {
    std::string definition;
    for (const ConstantBuilder &builder : Registered<ConstantBuilder>::all())
      definition += builder.scalar(argument.type, value);
    return definition;
  });
}

std::optional<Probe> Probe::withConstantTensor(int operand) const {
  return withConstants([&](const Argument &argument) -> std::string {
    Type type = parseType(argument.type);
    Number::Kind kind = parseNumber(type.element).kind;

    if (argument.operand != operand || type.isDynamic() || kind == Number::Other)
      return "";
    std::string splat = concat("dense<", kind == Number::Float ? "1.0" : "1", "> : tensor<",
                               join(type.dims | std::views::transform(&Dim::text), "x"),
                               type.dims.empty() ? "" : "x", type.element, '>');
    std::string definition;
    for (const ConstantBuilder &builder : Registered<ConstantBuilder>::all())
      definition += builder.tensor(type, splat);
    return definition;
  });
}

} // namespace lowerscope
