#include "core/execute/ExecutionSpec.h"

#include "core/ir/Scan.h"
#include "core/source/Compilations.h"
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

Array load(const std::string &source) {
  std::error_code ignored;
  return contains(source, "=") && !source.ends_with(".npy") && !std::filesystem::exists(source, ignored)
             ? Array::parse(source)
             : readNpy(readFile(source), source);
}

void takeFromComments(std::string_view text, ExecutionRequest &request) {
  ExecutionRequest found;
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
    Array &input = inputs.emplace_back();
    try {
      input = load(sources[i]);
    } catch (const UserError &error) {
      throw UserError(concat(argumentName(signature, i), ". ", error.what()));
    }
    if (!signature.arguments[i].takes(input))
      throw UserError(concat(argumentName(signature, i), ", and got ", input.typeText(), " from '",
                             shorten(sources[i], 200), "'."));
    // Compiled code may look at any bit of a boolean's byte.
    for (int64_t at = 0; input.type.kind == ElementType::Bool && at < input.size(); ++at)
      input.bytes[at] = char(input.bytes[at] != 0);
  }
  return inputs;
}

std::vector<Shape> readShapes(const Signature &signature, const ExecutionRequest &request) {
  std::vector<Shape> shapes;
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
    shapes.push_back(shape);
  }
  if (next != request.shapes.end())
    throw UserError(concat('@', signature.entry, " has ", counted(next - request.shapes.begin(), "argument"),
                           " with dynamic sizes, and got ", counted(request.shapes.size(), "shape"), '.'));
  return shapes;
}

void loadExpected(const Signature &signature, Trial &trial, const std::vector<std::string> &sources) {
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

std::string_view routeName(Route route) {
  constexpr std::array<std::string_view, 6> names{
      "the reference lowering",      "torch-mlir's TOSA backend", "IREE",
      "its copy with static shapes", "the compiled module",       "PyTorch"};
  return names.at(size_t(route));
}

/// They may be those of another model of the same program, or lack the state that this one takes too.
static Inputs examplesFor(const Signature &signature, const Compilation &caught) try {
  return loadInputs(signature, caught.examples);
} catch (const UserError &) {
  return {};
}

ExecutionSpec ExecutionSpec::of(const Trace &trace, const Snapshot &first, ExecutionRequest request) {
  if (!request.inputs.empty() && !request.shapes.empty())
    throw UserError("Inputs bring their own shapes. Give --input or --shape, not both.");
  for (auto [flag, bound] :
       {std::pair("--rtol", request.tolerance.relative), {"--atol", request.tolerance.absolute}})
    if (bound && (std::isnan(*bound) || *bound < 0))
      throw UserError(
          concat(flag, " wants a number that is not negative, and got ", shortNumber(*bound), '.'));
  takeFromComments(trace.source ? std::string_view(trace.source->text) : "", request);
  ExecutionSpec spec{.signature = Signature::of(first, request.entry),
                     .tolerance = request.tolerance,
                     .limits = request.limits,
                     .seed = request.seed};
  bool searches = request.inputs.empty() && !spec.signature.arguments.empty();
  if (searches && !request.expected.empty())
    throw UserError(
        "Expected values mean nothing on random inputs. Give the inputs that they belong to with --input.");
  if (!request.shapes.empty() || !spec.signature.isDynamic())
    spec.shapes = readShapes(spec.signature, request);
  if (const Compilation *caught = compilationOf(trace.recipe); caught && searches && request.shapes.empty())
    spec.examples = examplesFor(spec.signature, *caught);
  if (searches)
    return spec;
  Trial &trial = spec.given.emplace(Trial{.inputs = loadInputs(spec.signature, request.inputs)});
  if (!request.printed.empty())
    trial.expectedPrintout = Printout{Array::parse(request.printed)};
  loadExpected(spec.signature, trial, request.expected);
  return spec;
}

bool Trial::hasExpectation() const {
  return expectedPrintout ||
         std::ranges::any_of(expected, [](const auto &value) { return value.has_value(); });
}

std::string ExecutionSpec::commentsFor(const Trial &trial) const {

  std::string lines = concat(marker, "entry: ", replaceAll(signature.entry, "\n", " "), '\n');
  for (const Array &input : trial.inputs)
    lines += concat(marker, "input: ", input.text(), '\n');
  for (const std::optional<Array> &value : trial.expected)
    if (value)
      lines += concat(marker, "expect: ", value->text(), '\n');
  if (trial.expectedPrintout)
    lines += concat(marker, "prints: ", trial.expectedPrintout->numbers.text(), '\n');
  for (auto [name, value] : {std::pair("rtol: ", tolerance.relative), {"atol: ", tolerance.absolute}})
    if (value)
      lines += concat(marker, name, shortNumber(*value), '\n');
  return lines;
}

} // namespace lowerscope
