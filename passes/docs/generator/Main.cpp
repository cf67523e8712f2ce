// Writes the installed docs of MLIR's ops and passes, and a dialect file for each of its dialects. It runs at
// build time, and is not installed.
#include "core/docs/ReferenceJson.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/docs/TableGen.h"

#include <QCoreApplication>
#include <iostream>

using namespace lowerscope;

int main(int argc, char **argv) try {
  if (argc != 3)
    throw UserError("usage: lowerscope-reference NAME OUTPUT-FOLDER");
  QCoreApplication application(argc, argv);
  std::filesystem::path output = argv[2];
  TableGenRecords found = runTableGen(
      {.files = outermostFiles({installedMlirIncludes() / "mlir"}, {}, {}), .source = argv[1]}, {});
  for (const std::string &problem : found.problems)
    std::cerr << problem << '\n';
  if (found.reference.ops.empty() || found.reference.passes.empty())
    throw UserError(
        concat("There are no TableGen files of MLIR in '", installedMlirIncludes().string(), "'."));
  std::filesystem::create_directories(output / "upstream");
  for (const auto &[name, dialect] : found.dialects)
    writeFile(output / "upstream" / (name + ".json"), dialect.print(name));
  writeFile(output / "reference.json", writeReference(found.reference));
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
