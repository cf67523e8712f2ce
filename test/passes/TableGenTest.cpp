#include "core/docs/TableGenText.h"
#include "passes/guide/Handbooks.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

TEST(TableGenText, AgreesWithTableGenOnMlirsOwnDialects) {
  Reference read = readTableGenFiles({"/usr/lib/llvm-22/include/mlir"}, {});
  int compared = 0;
  for (Handbook book = handbookFor({}, {}, {}); const auto &[name, doc] : book.upstream->ops) {
    if (!isOneOf(name.substr(0, name.find('.')),
                 {"arith", "tensor", "tosa", "scf", "memref", "math", "func", "cf"}))
      continue;
    ++compared;
    ASSERT_TRUE(read.ops.contains(name)) << name;
    EXPECT_EQ(read.ops.at(name).summary, doc.summary) << name;
    EXPECT_EQ(read.ops.at(name).description, doc.description) << name;
    EXPECT_TRUE(
        std::ranges::equal(read.ops.at(name).operands, doc.operands, {}, &DocField::name, &DocField::name))
        << name;
  }
  EXPECT_GT(compared, 200);
}

} // namespace
} // namespace lowerscope
