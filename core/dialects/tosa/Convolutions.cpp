// Explains a TOSA convolution or pooling whose sizes do not fit each other.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/explain/Windows.h"
#include "core/ir/Constants.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainConvolution(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].name;
  bool pools = isOneOf(name, {"tosa.max_pool2d", "tosa.avg_pool2d"}),
       isDepthwise = name == "tosa.depthwise_conv2d";
  if ((!pools && !isDepthwise && !isOneOf(name, {"tosa.conv2d", "tosa.conv3d"})) ||
      snapshot.operands(op).size() < (pools ? 1 : 2) || snapshot.results(op).size() != 1)
    return std::nullopt;
  Type input = parseType(snapshot.operands(op)[0].type), output = parseType(snapshot.results(op)[0].type),
       weights = pools ? input : parseType(snapshot.operands(op)[1].type);
  auto list = [&](std::string_view attribute) {
    return integersAttribute(snapshot, op, attribute).value_or(Integers());
  };
  Integers kernel = list("kernel"), strides = list("stride"),
           dilations = pools ? Integers(2, 1) : list("dilation"), padding = list("pad");
  size_t count = strides.size();
  if (input.rank() != count + 2 || output.rank() != input.rank() || weights.rank() != input.rank() ||
      dilations.size() != count || padding.size() != 2 * count || (pools && kernel.size() != count))
    return std::nullopt;
  if (Dim channels = weights.dims[isDepthwise ? 2 : count + 1]; channels.conflictsWith(input.dims.back()))
    return Explanation{
        .kind = FindingKind::Window,
        .headline = concat("The input has ", counted(input.dims.back().size, "channel"),
                           "; the weights are for ", channels.size, '.'),
        .table = shapeTable({{"input", input}, {"weights", weights, true}}),
        .advice =
            concat("A ", name, " takes its channels last. Data in another layout needs a transpose first."),
        .operands = {1}};
  std::vector<WindowDim> dims;
  dims.reserve(count);
  for (int i = 0; i < count; ++i)
    dims.push_back({.dim = i + 1,
                    .input = input.dims[i + 1],
                    .window = pools ? Dim{kernel[i]} : weights.dims[isDepthwise ? i : i + 1],
                    .output = output.dims[i + 1],
                    .stride = strides[i],
                    .dilation = dilations[i],
                    .padding = plus(padding[size_t(2) * i], padding[(size_t(2) * i) + 1]).value_or(0)});
  return explainWindow(name, dims, WindowRule::Exactly);
}

const Registered<Explainer> explainer({"tosa-convolutions", explainConvolution});

} // namespace
} // namespace lowerscope
