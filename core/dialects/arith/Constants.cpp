// The constants that a probe needs for builtin numbers and tensors.
#include "core/ir/Number.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"
#include "core/unsupported/Probe.h"

namespace lowerscope {
namespace {

std::string scalar(std::string_view type, int value) {
  Number number = parseNumber(type);
  if (number.kind == Number::Other)
    return "";
  return concat("arith.constant ", number.bits == 1 ? 1 : value,
                number.kind == Number::Float ? ".0 : " : " : ", type);
}

std::string tensor(const Type &type, const std::string &elements) {
  return type.container == Container::Tensor ? "arith.constant " + elements : "";
}

const Registered<ConstantBuilder> constants({"arith", scalar, tensor});

} // namespace
} // namespace lowerscope
