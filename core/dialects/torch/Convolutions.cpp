// Explains a PyTorch convolution whose result does not have the size that its window gives.
#include "core/explain/Explainers.h"
#include "core/explain/Windows.h"
#include "core/ir/Accessors.h"
#include "core/ir/Strides.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainConvolution(const Snapshot &snapshot, OpId op) {
  enum { Input, Weights, Bias, Strides, Padding, Dilations, IsTransposed };
  std::span<const Operand> operands = snapshot.operands(op);
  if (snapshot.ops[op].name != "torch.aten.convolution" || operands.size() <= IsTransposed ||
      snapshot.results(op).size() != 1)
    return std::nullopt;
  OpId transposed = snapshot.definer(operands[IsTransposed].value);
  Type input = parseType(operands[Input].type), weights = parseType(operands[Weights].type),
       output = parseType(snapshot.results(op)[0].type);
  if (transposed == none || !constantText(snapshot, transposed).starts_with("false") ||
      weights.rank() != input.rank() || output.rank() != input.rank())
    return std::nullopt;
  std::vector<WindowDim> dims;
  for (int dim = 2; dim < input.rank(); ++dim) {
    auto entry = [&](int operand) {
      MixedIntegers list = constantList(snapshot, operands[operand].value).value_or(MixedIntegers());
      return list.size() == input.rank() - 2 ? list[dim - 2] : std::nullopt;
    };
    if (std::optional<int64_t> stride = entry(Strides), dilation = entry(Dilations),
        padding = times(entry(Padding), 2);
        stride && dilation && padding)
      dims.push_back({.dim = dim,
                      .input = input.dims[dim],
                      .window = weights.dims[dim],
                      .output = output.dims[dim],
                      .stride = *stride,
                      .dilation = *dilation,
                      .padding = *padding});
  }
  return explainWindow(snapshot.ops[op].name, dims, WindowRule::Equal);
}

const Registered<Explainer> explainer({"torch-convolutions", explainConvolution});

} // namespace
} // namespace lowerscope
