#include "core/explain/Converters.h"

#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

/// `linalg` for `convert-torch-to-linalg`.
static std::string_view targetOf(std::string_view pass) {
  size_t to = pass.rfind("-to-");
  return to == npos ? std::string_view() : pass.substr(to + 4);
}

bool isFinalDialect(std::string_view dialect) {
  return isOneOf(dialect, {"llvm", "spirv", "emitc", "nvvm", "rocdl"});
}

bool convertsDialect(std::string_view pass, std::string_view dialect) {
  std::string name = concat('-', pass), word = replaceAll(dialect, "_", "-");
  if (name == "-lower-" + word)
    return true;
  if (pass == "convert-to-llvm")
    return isOneOf(dialect, {"arith", "cf", "complex", "func", "index", "math", "memref", "ub", "vector"});
  if (!contains(name, concat('-', word, "-to-")) && !contains(name, concat('-', word, "-legalize-to-")))
    return false;
  return !isFinalDialect(dialect) && dialect != "gpu" &&
         (isFinalDialect(targetOf(pass)) || !isOneOf(dialect, {"arith", "bufferization", "complex", "func",
                                                               "math", "memref", "tensor", "vector"}));
}

bool convertsWholeDialect(std::string_view pass) {
  std::string_view target = targetOf(pass);
  return target.empty() || isFinalDialect(target) || target.ends_with("loops") ||
         isOneOf(target, {"linalg", "tosa", "stablehlo", "cf"});
}

std::vector<int> convertersOf(const Trace &trace, std::string_view dialect, int last) {
  std::vector<int> converters = trace.route(0, last);
  std::erase_if(converters, [&](int step) { return !convertsDialect(trace.steps[step].pass, dialect); });
  return converters;
}

bool isMeantToGo(const Trace &trace, std::string_view dialect, int last) {
  return std::ranges::any_of(convertersOf(trace, dialect, last),
                             [&](int step) { return convertsWholeDialect(trace.steps[step].pass); });
}

int mainConverter(const Trace &trace, std::string_view dialect, const std::vector<int> &converters) {
  return *std::ranges::max_element(converters, {}, [&](int step) {
    // The others take only what these leave: control flow, scalars, a few special ops.
    return std::pair(isOneOf(targetOf(trace.steps[step].pass), {"linalg", "tosa", "stablehlo"}),
                     countRemoved(trace, step, dialect));
  });
}

int countRemoved(const Trace &trace, int step, std::string_view dialect) {
  auto countIn = [&](int number) {
    const auto &counts = trace.steps[number].counts.byDialect;
    auto found = counts.find(std::string(dialect));
    return found == counts.end() ? 0 : found->second;
  };
  return countIn(trace.steps[step].before) - countIn(step);
}

} // namespace lowerscope
