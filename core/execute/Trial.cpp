#include "core/execute/Trial.h"

#include "core/ir/FunctionType.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/values/Npy.h"

#include <charconv>
#include <cmath>
#include <set>

namespace lowerscope {
namespace {

constexpr std::string_view marker = "// lowerscope-";

OpId chooseEntry(const Snapshot &snapshot, std::string_view wanted) {
  consume(wanted, "@");
  std::set<std::string> called;
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    called.insert(calleeOf(snapshot, op));
  std::vector<std::string> names;
  std::vector<OpId> uncalled;
  for (OpId function : functionsOf(snapshot)) {
    std::string symbol(snapshot.ops[function].symbol);
    if (snapshot.ops[function].dialect() == "transform")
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

Array load(const std::string &source) {
  std::error_code ignored;
  return contains(source, "=") && !source.ends_with(".npy") && !std::filesystem::exists(source, ignored)
             ? Array::parse(source)
             : readNpy(readFile(source), source);
}

void takeFromComments(std::string_view text, TrialRequest &request) {
  TrialRequest found;
  while (!text.empty()) {
    std::string_view line = trim(takeLine(text));
    if (!consume(line, marker))
      continue;
    auto number = [&] {
      double value = 0;
      std::from_chars(line.begin(), line.end(), value);
      return value;
    };
    if (consume(line, "entry: "))
      found.entry = line;
    else if (consume(line, "rtol: "))
      request.tolerance.relative = request.tolerance.relative.value_or(number());
    else if (consume(line, "atol: "))
      request.tolerance.absolute = request.tolerance.absolute.value_or(number());
    // Read here, so that a file can never name another file.
    else if (consume(line, "input: "))
      found.inputs.push_back(Array::parse(line).text());
    else if (consume(line, "expect: "))
      found.expected.push_back(Array::parse(line).text());
    else if (consume(line, "prints: "))
      found.printed = line;
  }
  if (!request.inputs.empty() || !request.shapes.empty() ||
      (!request.entry.empty() && request.entry != found.entry))
    return;
  request.entry = found.entry;
  request.inputs = found.inputs;
  request.printed = found.printed;
  request.expected = request.expected.empty() ? found.expected : request.expected;
}

std::string argumentName(const Signature &signature, int index) {
  return concat("Argument ", index, " of @", signature.entry, " wants ", signature.arguments[index].type);
}

std::vector<Array> loadInputs(const Signature &signature, const std::vector<std::string> &sources) {
  size_t wanted = signature.arguments.size();
  if (sources.size() != wanted)
    throw UserError(concat('@', signature.entry, " wants ", counted(wanted, "input"), " (",
                           shorten(join(signature.arguments | std::views::transform(&Port::type), ", "), 300),
                           "), and got ", sources.size(), '.',
                           sources.size() < wanted
                               ? concat(' ', argumentName(signature, sources.size()), ", and got nothing.")
                               : ""));
  std::vector<Array> inputs;
  for (int i = 0; i < wanted; ++i) {
    const Array &input = inputs.emplace_back(load(sources[i]));
    if (!signature.arguments[i].takes(input))
      throw UserError(concat(argumentName(signature, i), ", and got ", input.typeText(), " from '",
                             shorten(sources[i], 200), "'."));
  }
  return inputs;
}

std::vector<Array> randomInputs(const Signature &signature, const TrialRequest &request) {
  std::vector<Array> inputs;
  // There is a shape for each argument, or else for each that is dynamic.
  bool hasAll = request.shapes.size() == signature.arguments.size();
  auto next = request.shapes.begin();
  for (int i = 0; i < signature.arguments.size(); ++i) {
    const Port &port = signature.arguments[i];
    Shape shape = port.shape();
    if (port.isDynamic() && next == request.shapes.end())
      throw UserError(concat(argumentName(signature, i), ". Give its sizes, as in --shape ",
                             replaceAll(join(port.dims | std::views::transform(&Dim::text), "x"), "?", "4"),
                             ", or give --input."));
    if (hasAll || port.isDynamic()) {
      shape.clear();
      std::string listed = replaceAll(*next, "x", ",");
      for (std::string_view size : splitTopLevel(listed))
        shape.push_back(parseInteger(size).value_or(-1));
      if (std::ranges::count_if(shape, [](int64_t size) { return size < 0; }) > 0 ||
          !port.takes({port.element, shape}))
        throw UserError(concat(argumentName(signature, i), ", and got the shape '", *next, "'."));
      ++next;
    }
    inputs.push_back(Array::random(port.element, shape, hashText(concat(i), request.seed)));
  }
  if (next != request.shapes.end())
    throw UserError(concat('@', signature.entry, " has ", counted(next - request.shapes.begin(), "argument"),
                           " with dynamic sizes, and got ", counted(request.shapes.size(), "shape"), '.'));
  return inputs;
}

void loadExpected(Trial &trial, const std::vector<std::string> &sources) {
  const Signature &signature = trial.signature;
  std::vector<Port> outputs = signature.outputs();
  trial.expected.resize(outputs.size());
  if (outputs.empty() && sources.size() == 1) {
    trial.expectedPrintout = Printout{load(sources[0])};
    trial.expectedPrintout->numbers.shape = {trial.expectedPrintout->numbers.size()};
    return;
  }
  // Without results, it is the last buffers that a function fills.
  bool fillsBuffers = signature.results.empty() && sources.size() <= outputs.size();
  if (!sources.empty() && !fillsBuffers && sources.size() != signature.results.size() &&
      sources.size() != outputs.size())
    throw UserError(concat('@', signature.entry, " has ", counted(signature.results.size(), "result"),
                           ", and got ", counted(sources.size(), "expected value"), '.'));
  for (size_t i = 0; i < sources.size(); ++i) {
    size_t output = fillsBuffers ? outputs.size() - sources.size() + i : i;
    const Array &value = trial.expected[output].emplace(load(sources[i]));
    // NumPy computes in wider types than most models, so only the kind of number must match.
    if (value.type.isExact() != outputs[output].element.isExact() ||
        !outputs[output].takes({outputs[output].element, value.shape}))
      throw UserError(concat("The ", signature.nameOfOutput(output), " of @", signature.entry, " is ",
                             outputs[output].type, ", and got ", value.typeText(), " to expect from '",
                             shorten(sources[i], 200), "'."));
  }
}

} // namespace

std::optional<Port> Port::of(std::string_view type) {
  Type parsed = parseType(type);
  std::optional<ElementType> element = elementTypeNamed(parsed.isShaped() ? parsed.element : type);
  if (!element || (parsed.isShaped() && !parsed.ranked) || parsed.container == Container::Vector)
    return std::nullopt;
  return Port{!parsed.isShaped()                      ? Scalar
              : parsed.container == Container::MemRef ? Buffer
                                                      : Tensor,
              std::string(type), *element, parsed.dims};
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
        throw UserError(
            concat(role, ' ', all.size(), " of @", signature.entry, " is ", text,
                   ". Only numbers, and tensors and buffers of numbers with a known rank, can be passed."));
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

std::string Signature::nameOfOutput(int output) const {
  int left = output - int(results.size());
  for (int i = 0; left >= 0 && i < arguments.size(); ++i)
    if (arguments[i].kind == Port::Buffer && left-- == 0)
      return concat("buffer in argument ", i);
  return results.size() == 1 ? "result" : concat("result ", output);
}

Trial Trial::of(const Trace &trace, const Snapshot &first, TrialRequest request) {
  if (!request.inputs.empty() && !request.shapes.empty())
    throw UserError("Inputs bring their own shapes. Give --input or --shape, not both.");
  for (std::optional<double> bound : {request.tolerance.relative, request.tolerance.absolute})
    if (bound && (std::isnan(*bound) || *bound < 0))
      throw UserError("A tolerance must be a number that is not negative.");
  takeFromComments(trace.source ? std::string_view(trace.source->text) : "", request);
  Trial trial{.signature = Signature::of(first, request.entry),
              .tolerance = request.tolerance,
              .limits = request.limits};
  trial.isRandom = request.inputs.empty() && !trial.signature.arguments.empty();
  if (trial.isRandom && !request.expected.empty())
    throw UserError(
        "Expected values mean nothing on random inputs. Give the inputs that they belong to with --input.");
  trial.inputs =
      trial.isRandom ? randomInputs(trial.signature, request) : loadInputs(trial.signature, request.inputs);
  if (!request.printed.empty())
    trial.expectedPrintout = Printout{Array::parse(request.printed)};
  loadExpected(trial, request.expected);
  return trial;
}

bool Trial::hasExpectation() const {
  return expectedPrintout ||
         std::ranges::any_of(expected, [](const auto &value) { return value.has_value(); });
}

std::string Trial::comments() const {
  std::string lines = concat(marker, "entry: ", replaceAll(signature.entry, "\n", " "), '\n');
  for (const Array &input : inputs)
    lines += concat(marker, "input: ", input.text(), '\n');
  for (const std::optional<Array> &value : expected)
    if (value)
      lines += concat(marker, "expect: ", value->text(), '\n');
  if (expectedPrintout)
    lines += concat(marker, "prints: ", expectedPrintout->numbers.text(), '\n');
  for (auto [name, value] : {std::pair("rtol: ", tolerance.relative), {"atol: ", tolerance.absolute}})
    if (value)
      lines += concat(marker, name, shortNumber(*value), '\n');
  return lines;
}

} // namespace lowerscope
