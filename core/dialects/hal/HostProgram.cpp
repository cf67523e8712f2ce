#include "core/dialects/hal/HostProgram.h"

#include "core/dialects/hal/Rewriting.h"
#include "core/ir/Accessors.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"

namespace lowerscope::hal {
namespace {

class HostRewriter {
public:
  explicit HostRewriter(const Snapshot &snapshot) : snapshot(snapshot) {
    for (OpId op : snapshot.children(0))
      if (std::string_view text = snapshot.text(snapshot.ops[op].span);
          snapshot.ops[op].name == "util.global" && !contains(text, " mutable ") &&
          findTopLevel(text, " = ") != npos)
        constants[concat('@', snapshot.ops[op].symbol)] = text.substr(findTopLevel(text, " = ") + 3);
  }

  std::string function(OpId op, std::string_view name) {
    types.clear();
    returned.clear();
    std::string body = rewriteBody(snapshot, op, [this](OpId inner) { return replace(inner); });
    std::vector<std::string> arguments;
    for (ValueId id : snapshot.entryArguments(op).ids())
      if (const Value &value = snapshot.values[id]; value.type != "!hal.fence")
        arguments.push_back(concat(value.name, ": ", typeOf(std::string(value.name), value.type)));
    return concat("func.func @", name, '(', join(arguments, ", "), ") -> (", returned, ") {", body, "}\n");
  }

private:
  std::string typeOf(const std::string &value, std::string_view printed) const {
    return types.contains(value) ? types.at(value) : std::string(printed);
  }

  std::optional<std::string> replace(OpId id) {
    std::string_view name = snapshot.ops[id].name;
    if (!startsWithAny(name, {"hal.", "util.", "flow.", "iree_"}))
      return std::nullopt;
    OpText op(snapshot, id);
    size_t arrow = findTopLevel(op.types, "->");
    std::string_view from = op.types.substr(0, arrow),
                     to = arrow == npos ? op.types : op.types.substr(arrow + 2);
    auto lastOf = [](std::string_view type) {
      return withoutSizes(type.substr(contains(type, " as ") ? type.find(" as ") + 4 : 0));
    };
    if (name == "hal.tensor.import") {
      auto view = std::ranges::find(snapshot.operands(id), "!hal.buffer_view", [&](const Operand &operand) {
        return operand.value == none ? "" : snapshot.values[operand.value].type;
      });
      return view == snapshot.operands(id).end()
                 ? ""
                 : passOn(op, {std::string(view->name)}, types[std::string(view->name)] = lastOf(to));
    }
    if (name == "hal.tensor.export")
      return passOn(op, {op.operands.at(0)}, types[op.results] = lastOf(from));
    if (name.starts_with("iree_tensor_ext.compute_barrier") || name == "flow.tensor.tie_shape")
      return passOn(op, {op.operands.at(0)}, withoutSizes(from));
    if (name == "util.optimization_barrier" || name == "util.assume.int")
      return passOn(op, op.operands, op.types);
    if (name == "hal.tensor.barrier") {
      std::string_view joined = op.head.substr(0, op.head.rfind(')'));
      return passOn(op, {op.operands.begin(), op.operands.end() - 1}, joined.substr(joined.find(" : ") + 3));
    }
    if (name == "hal.buffer_view.dim")
      return dimension(id, op);
    if (auto constant =
            constants.find(std::string(op.head.substr(std::min(op.head.find('@'), op.head.size()))));
        name == "util.global.load" && constant != constants.end())
      return concat(op.results, " = arith.constant ", constant->second);
    if (name == "util.call")
      return replaceAll(snapshot.text(snapshot.ops[id].span), name, "func.call");
    if (name == "flow.dispatch.region")
      return region(id, op);
    if (name == "flow.return")
      return concat("scf.yield", op.head, " : ", op.types);
    if (name != "util.return")
      return std::nullopt;
    std::vector<std::string> results;
    for (std::string_view type : splitTopLevel(op.types))
      results.push_back(typeOf(op.operands.at(results.size()), type));
    returned = join(results, ", ");
    return concat("func.return", op.head, results.empty() ? "" : " : ", returned);
  }

  /// It stands before the import that gives the view its type.
  std::optional<std::string> dimension(OpId id, const OpText &op) {
    for (Use use : snapshot.uses(snapshot.operands(id)[0].value))
      if (snapshot.ops[use.op].name == "hal.tensor.import" && replace(use.op))
        return concat("%axis", id, " = arith.constant ", unwrap(op.head.substr(op.head.rfind('[')), '['),
                      " : index\n", op.results, " = tensor.dim ", op.operands[0], ", %axis", id, " : ",
                      types[op.operands[0]]);
    return std::nullopt;
  }

  std::string region(OpId id, const OpText &op) {
    std::string_view text = snapshot.text(snapshot.ops[id].span);
    size_t open = text.find("-> (") + 3;
    std::vector<std::string> results;
    for (std::string_view type :
         splitTopLevel(unwrap(text.substr(open, skipBrackets(text, open) - open), '(')))
      results.push_back(withoutSizes(type));
    return concat(op.results, " = scf.execute_region -> (", join(results, ", "), ") {",
                  rewriteBody(snapshot, id, [this](OpId inner) { return replace(inner); }), '}');
  }

  const Snapshot &snapshot;
  std::map<std::string, std::string> constants; ///< By global.
  std::map<std::string, std::string> types;     ///< Of the values that were buffer views.
  std::string returned;
};

} // namespace

std::string flagThatRetypes(std::string_view pass, std::string_view element) {
  return consume(pass, "iree-input-conversion-") && contains(pass, concat("mote-", element, "-to-"))
             ? concat("--iree-input-", pass)
             : "";
}

bool isBeforeScheduling(const Step &step) {
  return !step.counts.byDialect.contains("stream") && !step.counts.byDialect.contains("vm");
}

std::optional<std::string> hostProgramOf(const Snapshot &snapshot, std::string_view entry) try {
  std::vector<OpId> functions = functionsOf(snapshot);
  if (std::ranges::any_of(functions, [&](OpId op) {
        return snapshot.ops[op].isGeneric || snapshot.ops[op].parent != 0 || snapshot.ops[op].symbol.empty();
      }))
    return std::nullopt;
  // The torch input conversion moves the body behind a wrapper that only waits for it.
  std::string moved = concat(entry, "$async");
  bool isWrapped =
      std::ranges::count(functions, moved, [&](OpId op) { return unquote(snapshot.ops[op].symbol); }) > 0;
  HostRewriter rewriter(snapshot);
  std::string text;
  for (OpId op : functions) {
    std::string symbol = unquote(snapshot.ops[op].symbol);
    if (snapshot.ops[op].name != "util.func")
      text += concat(snapshot.text(snapshot.ops[op].span), '\n');
    else if (!isWrapped || symbol != entry)
      text += rewriter.function(op, symbol == moved ? concat('"', entry, '"') : snapshot.ops[op].symbol);
  }
  return asUpstream(std::move(text));
} catch (const std::out_of_range &) { // An op is not in the form that this version of IREE prints.
  return std::nullopt;
}

} // namespace lowerscope::hal
