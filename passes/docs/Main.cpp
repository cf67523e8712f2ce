// Makes the installed docs of MLIR's ops and passes. It runs at build time, and is not installed.

#include "core/docs/ReferenceJson.h"
#include "core/source/ModelSource.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "passes/driver/Process.h"

#include <QCoreApplication>
#include <iostream>
#include <set>

using namespace lowerscope;
namespace fs = std::filesystem;

/// The files that no other includes. Between them they bring in all records.
static std::vector<fs::path> outermostFiles(const fs::path &includes) {
  std::set<fs::path> files, included;
  forEachSourceFile({includes / "mlir"}, {".td"}, {}, [&](const fs::path &file) {
    files.insert(file);
    std::string text = readFile(file);
    for (std::string_view line : splitLines(text))
      if (consume(line, "include \""))
        included.insert(includes / line.substr(0, line.find('"')));
  });
  std::vector<fs::path> outermost;
  std::ranges::set_difference(files, included, std::back_inserter(outermost));
  return outermost;
}

static Reference gather(const std::string &tableGen, const fs::path &includes, const std::string &source) {
  std::vector<fs::path> files = outermostFiles(includes);
  std::vector<Reference> parts(files.size());
  forEachInParallel(files.size(), [&](size_t i) {
    ProcessResult result =
        runToEnd({tableGen, {"--dump-json", "-I", includes, "-I", files[i].parent_path(), files[i]}}, {});
    if (result.status.succeeded())
      addRecords(parts[i], result.output, source);
    else
      std::cerr << "TableGen cannot read " << files[i] << " by itself, so it gives no docs.\n";
    return true;
  });
  Reference all;
  for (Reference &part : parts) {
    all.ops.merge(part.ops);
    all.passes.merge(part.passes);
  }
  if (all.ops.empty() || all.passes.empty())
    throw UserError(concat("There are no TableGen files of MLIR in '", includes.string(), "'."));
  return all;
}

int main(int argc, char **argv) try {
  if (argc != 5)
    throw UserError("usage: lowerscope-reference LLVM-TBLGEN INCLUDE-FOLDER NAME OUTPUT");
  QCoreApplication application(argc, argv);
  writeFile(argv[4], writeReference(gather(argv[1], argv[2], argv[3])));
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
