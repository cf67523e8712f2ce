// The shapes of `!torch.vtensor<[2,?],f32>` and `!torch.tensor`, and the constants that a probe needs.
#include "core/ir/Number.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"
#include "core/unsupported/Probe.h"

namespace lowerscope {
namespace {

void read(Type &type, const std::vector<std::string_view> &parameters) {
  type.ranked = parameters[0].starts_with('[');
  if (type.ranked)
    for (std::string_view size : splitTopLevel(unwrap(parameters[0], '[')))
      type.dims.push_back({parseInteger(size).value_or(Dim::dynamic)});
  if (parameters.size() > 1 && parameters[1] != "unk")
    type.element = parameters[1];
  if (parameters.size() > 2)
    type.layout = parameters[2];
}

std::string print(const Type &type, const std::vector<Dim> &dims) {
  return concat(type.containerName(), "<[", join(dims | std::views::transform(&Dim::text), ","), "],",
                type.element.empty() ? "unk" : type.element, '>');
}

std::string scalar(std::string_view type, int value) {
  return type == "!torch.int"     ? concat("torch.constant.int ", value)
         : type == "!torch.float" ? concat("torch.constant.float ", value, ".0")
         : type == "!torch.bool"  ? "torch.constant.bool false"
                                  : "";
}

std::string tensor(const Type &type, const std::string &elements) {
  return type.containerName() == "!torch.vtensor"
             ? concat("torch.vtensor.literal(", elements, ") : ", type.text)
             : "";
}

const Registered<ShapeSyntax> shapes({"torch", read, print});
const Registered<ConstantBuilder> constants({"torch", scalar, tensor});

} // namespace
} // namespace lowerscope
