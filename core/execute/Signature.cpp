#include "core/execute/Signature.h"

#include "core/ir/FunctionType.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

namespace lowerscope {

static OpId chooseEntry(const Snapshot &snapshot, std::string_view wanted) {
  consume(wanted, "@");
  std::set<std::string> called;
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    called.insert(calleeOf(snapshot, op));
  std::vector<std::string> names;
  std::vector<OpId> uncalled;
  for (OpId function : functionsOf(snapshot)) {
    std::string symbol(snapshot.ops[function].symbol);
    if (snapshot.ops[function].info->dialect->level == DialectInfo::Script)
      continue;
    if (unquote(symbol) == (wanted.empty() ? "main" : wanted))
      return function;
    names.push_back('@' + symbol);
    if (!called.contains(symbol))
      uncalled.push_back(function);
  }
  if (wanted.empty() && uncalled.size() == 1)
    return uncalled[0];
  throw UserError(names.empty() ? "The input has no function to run."
                                : concat(wanted.empty() ? "Say with --entry which function to run"
                                                        : concat("There is no function @", wanted),
                                         ". The input has: ", shorten(join(names, ", "), 400), '.'));
}

std::optional<Port> Port::of(std::string_view type) {
  Type parsed = parseType(type);
  std::optional<ElementType> element = elementTypeNamed(parsed.isShaped() ? parsed.element : type);
  if (!element || (parsed.isShaped() && !parsed.ranked) || std::ranges::any_of(parsed.dims, &Dim::scalable))
    return std::nullopt;
  return Port{.kind = !parsed.isShaped()                      ? Scalar
                      : parsed.container == Container::Vector ? Vector
                      : parsed.container == Container::MemRef ? Buffer
                                                              : Tensor,
              .type = std::string(type),
              .element = *element,
              .dims = parsed.dims};
}

bool Port::isDynamic() const {
  return !std::ranges::all_of(dims, &Dim::isStatic);
}

bool Port::takes(const Array &array) const {
  bool isSignless = element.kind == ElementType::Signed && !contains(type, concat('s', element.name));
  return (array.type == element ||
          (isSignless && array.type.isInteger() && array.type.bytes == element.bytes)) &&
         std::ranges::equal(dims, array.shape,
                            [](Dim dim, int64_t size) { return !dim.isStatic() || dim.size == size; });
}

Shape Port::shape() const {
  Shape shape;
  for (Dim dim : dims)
    shape.push_back(dim.known().value_or(0));
  return shape;
}

Signature Signature::of(const Snapshot &snapshot, std::string_view entry) {
  OpId function = chooseEntry(snapshot, entry);
  Signature signature{unquote(snapshot.ops[function].symbol)};
  std::optional<FunctionType> type = functionTypeOf(snapshot, function);
  if (!type)
    throw UserError(
        concat("@", signature.entry, " is a ", snapshot.ops[function].name, ", which cannot be called."));
  auto ports = [&](const std::vector<std::string> &types, std::string_view role) {
    std::vector<Port> all;
    for (const std::string &text : types) {
      std::optional<Port> port = Port::of(text);
      if (!port)
        throw UserError(concat(
            role, ' ', all.size(), " of @", signature.entry, " is ", text,
            ". Only numbers, and vectors, tensors and buffers of numbers with a known rank, can be passed."));
      all.push_back(std::move(*port));
    }
    return all;
  };
  signature.arguments = ports(type->inputs, "Argument");
  signature.results = ports(type->results, "Result");
  return signature;
}

std::vector<Port> Signature::outputs() const {
  std::vector<Port> all = results;
  std::ranges::copy_if(arguments, std::back_inserter(all),
                       [](const Port &port) { return port.kind == Port::Buffer; });
  return all;
}

int Signature::argumentOfOutput(int output) const {
  int left = output - int(results.size());
  for (int i = 0; left >= 0 && i < arguments.size(); ++i)
    if (arguments[i].kind == Port::Buffer && left-- == 0)
      return i;
  return none;
}

std::string Signature::nameOfOutput(int output) const {
  if (int argument = argumentOfOutput(output); argument != none)
    return concat("buffer in argument ", argument);
  return results.size() == 1 ? "result" : concat("result ", output);
}

bool Signature::isDynamic() const {
  return std::ranges::any_of(arguments, &Port::isDynamic);
}

} // namespace lowerscope
