#include "core/explain/Converters.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

std::vector<std::string> convertersIn(const Analysis &run, std::string_view dialect) {
  std::vector<std::string> passes;
  for (const Converter &converter : convertersOf(run, dialect, int(run.trace().steps.size()) - 1, {}))
    passes.push_back(run.trace().steps[converter.step].pass);
  return passes;
}

TEST(Converters, AreMeasuredWhereNoFileListsThemAndWhateverTheirNames) {
  // No file describes the shape dialect, and only one of these passes converts it.
  std::string input = fileWith(R"(func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32>) -> index {
  %s = shape.shape_of %a : tensor<?xf32> -> tensor<1xindex>
  %r = shape.rank %s : tensor<1xindex> -> index
  %c = arith.constant 0 : index
  %e = shape.get_extent %s, %c : tensor<1xindex>, index -> index
  %m = shape.mul %r, %e : index, index -> index
  return %m : index
})");
  EXPECT_THAT(convertersIn(
                  recordFile(input, "mlir-opt-22", "func.func(shape-to-shape-lowering),convert-shape-to-std"),
                  "shape"),
              ElementsAre("convert-shape-to-std"));
  EXPECT_THAT(convertersIn(recordFile(input, "mlir-opt-22", "canonicalize"), "shape"), IsEmpty());
}

} // namespace
} // namespace lowerscope
