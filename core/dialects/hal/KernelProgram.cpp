#include "core/dialects/hal/KernelProgram.h"

#include "core/dialects/hal/Rewriting.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Error.h"

namespace lowerscope::hal {
namespace {

constexpr std::string_view boundTensor = "!iree_tensor_ext.dispatch.tensor<";

/// The `tensor<4xf32>` of `!iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>`.
std::string tensorIn(std::string_view bound) {
  bound = trim(bound);
  return std::string(bound.substr(bound.find(':') + 1, bound.size() - bound.find(':') - 2));
}

std::string bufferOf(const Type &type) {
  std::string sizes;
  for (const Dim &dim : type.dims)
    sizes += dim.text() + 'x';
  return concat("memref<", sizes, type.element, '>');
}

class KernelRewriter {
public:
  explicit KernelRewriter(const Snapshot &snapshot) : snapshot(snapshot), isUnknown(snapshot.values.size()) {}

  std::optional<KernelProgram> run() {
    std::string start;
    for (ValueId id : snapshot.entryArguments(0).ids())
      if (const Value &value = snapshot.values[id]; value.type.starts_with(boundTensor))
        start += concat('\n', bind(std::string(value.name), value.type));
      else
        isUnknown[id] = true;
    std::string body = rewriteBody(snapshot, 0, [this](OpId op) { return replace(op); });
    std::optional<std::string> text =
        asUpstream(concat("func.func @kernel(", join(arguments, ", "), ") {", start, body, "}\n"));
    return text && isWhole ? std::optional(KernelProgram{std::move(*text), bindings}) : std::nullopt;
  }

private:
  /// Defines a value of the binding's type from a new argument.
  std::string bind(const std::string &value, std::string_view printed) {
    bool isTensor = printed.starts_with(boundTensor);
    std::string spelled = isTensor ? tensorIn(printed) : std::string(printed),
                argument = concat("%binding", arguments.size());
    Type type = parseType(spelled);
    std::string buffer = bufferOf(type);
    isWhole &= type.ranked && !type.isDynamic();
    arguments.push_back(concat(argument, ": ", buffer));
    bindings.push_back({.isRead = isTensor && !contains(printed, "<writeonly:"),
                        .isWritten = isTensor && !contains(printed, "<readonly:")});
    size_t at = type.layout.find("offset: ");
    std::optional<int64_t> offset =
        at == npos ? std::nullopt : parseInteger(type.layout.substr(at + 8, type.layout.size() - at - 9));
    if (isTensor || !offset)
      return concat(value, " = memref.cast ", argument, " : ", buffer, " to ", isTensor ? buffer : spelled);
    // Its type fixes where it lies in a larger buffer.
    std::string_view strides =
        type.layout.substr(type.layout.find('['), type.layout.find(']') + 1 - type.layout.find('['));
    std::string whole =
        concat("memref<", *offset + elementCount(type.dims).value_or(0), 'x', type.element, '>');
    ending += concat("memref.copy ", value, ", ", argument, " : ", spelled, " to ", buffer, '\n');
    return concat(argument, "_whole = memref.alloc() {alignment = 64} : ", whole, '\n', value,
                  " = memref.reinterpret_cast ", argument, "_whole to offset: [", *offset, "], sizes: [",
                  join(type.dims | std::views::transform(&Dim::text), ", "), "], strides: ", strides, " : ",
                  whole, " to ", spelled, "\nmemref.copy ", argument, ", ", value, " : ", buffer, " to ",
                  spelled);
  }

  /// A copy, so that later writes to the buffer leave it as it is.
  static std::string read(const std::string &result, OpId id, const std::string &buffer,
                          std::string_view bufferType, std::string_view tensorType) {
    return concat("%read", id, " = bufferization.to_tensor ", buffer, " restrict : ", bufferType, " to ",
                  tensorType, '\n', result, " = bufferization.alloc_tensor() copy(%read", id,
                  ") : ", tensorType, '\n');
  }

  static std::string write(const std::string &tensor, const std::string &buffer, std::string_view tensorType,
                           std::string_view bufferType) {
    return concat("bufferization.materialize_in_destination ", tensor, " in writable ", buffer, " : (",
                  tensorType, ", ", bufferType, ") -> ()");
  }

  static std::string transfer(OpId id, const OpText &op, bool isLoad) {
    size_t arrow = findTopLevel(op.types, "->");
    std::string_view left = trim(op.types.substr(0, arrow)), right = trim(op.types.substr(arrow + 2));
    std::string tensor = tensorIn(isLoad ? left : right), buffer = bufferOf(parseType(tensor)),
                whole = concat("%whole", id);
    std::string slice(op.head.substr(op.head.find(", offsets = ")));
    for (const char *word : {", offsets = ", ", sizes = ", ", strides = "})
      slice = replaceAll(slice, word, " ");
    const std::string &bound = op.operands.at(isLoad ? 0 : 1);
    return read(whole, id, bound, buffer, tensor) +
           (isLoad
                ? concat(op.results, " = tensor.extract_slice ", whole, slice, " : ", tensor, " to ", right)
                : concat(whole, "_new = tensor.insert_slice ", op.operands[0], " into ", whole, slice, " : ",
                         left, " into ", tensor, '\n', write(whole + "_new", bound, tensor, buffer)));
  }

  std::optional<std::string> replace(OpId id) {
    const Op &info = snapshot.ops[id];
    if (info.name.ends_with("binding.subspan")) {
      OpText op(snapshot, id);
      size_t arrow = findTopLevel(op.types, "->");
      return bind(op.results, withoutSizes(arrow == npos ? op.types : op.types.substr(arrow + 2)));
    }
    // The host passes the offsets of bindings as scalars. Those do not matter, but any other use of one does.
    if (info.name == "hal.interface.constant.load" ||
        std::ranges::any_of(snapshot.operands(id), [&](const Operand &operand) {
          return operand.value != none && isUnknown[operand.value];
        })) {
      isWhole &=
          info.results.size() > 0 && !info.hasRegions() && isOneOf(info.dialect(), {"arith", "util", "hal"});
      for (ValueId result : info.results.ids())
        isUnknown[result] = true;
      return "";
    }
    if (info.name == "func.return")
      return ending + "return";
    if (!startsWithAny(info.name, {"iree_", "util."}))
      return std::nullopt;
    OpText op(snapshot, id);
    if (info.name == "iree_tensor_ext.dispatch.tensor.load" ||
        info.name == "iree_tensor_ext.dispatch.tensor.store")
      return transfer(id, op, info.results.size() > 0);
    if (size_t arrow = findTopLevel(op.types, "->"); info.name == "iree_codegen.load_from_buffer")
      return read(op.results, id, op.operands.at(0), op.types.substr(0, arrow), op.types.substr(arrow + 2));
    if (size_t into = findTopLevel(op.types, " into "); info.name == "iree_codegen.store_to_buffer")
      return write(op.operands.at(0), op.operands.at(1), op.types.substr(0, into), op.types.substr(into + 6));
    return isOneOf(info.name, {"util.assume.int", "util.optimization_barrier"})
               ? std::optional(passOn(op, op.operands, op.types))
               : std::nullopt;
  }

  const Snapshot &snapshot;
  std::vector<bool> isUnknown; ///< By value.
  std::vector<std::string> arguments;
  std::vector<KernelProgram::Binding> bindings;
  std::string ending;
  bool isWhole = true;
};

} // namespace

std::optional<KernelProgram> kernelProgramOf(const Snapshot &function) try {
  return function.ops.empty() || function.ops[0].name != "func.func" || function.ops[0].isGeneric
             ? std::nullopt
             : KernelRewriter(function).run();
} catch (const std::out_of_range &) { // An op is not in the form that this version of IREE prints.
  return std::nullopt;
}

std::vector<DispatchCall> readDispatchTrace(std::string_view printed) {
  std::vector<DispatchCall> calls;
  bool isOutput = false;
  for (std::string_view line : splitLines(printed)) {
    if (consume(line, "=== ") && contains(line, "::")) {
      line.remove_prefix(line.rfind("::") + 2);
      isOutput = line.ends_with(" outputs ===");
      std::string name(line.substr(0, line.find(' ')));
      // A dispatch that reads nothing has no section of inputs.
      if (!isOutput || calls.empty() || calls.back().name != name || !calls.back().outputs.empty())
        calls.push_back({.name = std::move(name)});
    } else if (!calls.empty() && contains(line, "=")) {
      try {
        (isOutput ? calls.back().outputs : calls.back().inputs)
            .push_back(Array::parse(join(splitAtAny(line, "[]"), " ")));
      } catch (const UserError &) {
        calls.back().isReadable = false;
      }
    }
  }
  return calls;
}

} // namespace lowerscope::hal
