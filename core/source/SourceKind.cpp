#include "core/source/SourceKind.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/support/Unpack.h"
#include "core/trace/Wording.h"

#include <fstream>

namespace fs = std::filesystem;

namespace lowerscope {

SourceKind kindOfSource(const Recipe &recipe) {
  fs::path path = recipe.inputPath(), ending = fs::path(recipe.input).extension();
  if (std::error_code unreadable; fs::is_directory(path, unreadable))
    return SourceKind::Dumps;
  if (ending == ".py")
    throw UserError(
        concat("'", recipe.input,
               "' is a Python script. To run it and see what it compiles, end the command with: -- python ",
               recipe.input));
  if (readFile(path, 15) == "SQLite format 3" || ending == ".lscope")
    return SourceKind::SavedTrace;
  // People save one dump, header and all, as an .mlir file to run. A log may have any preamble.
  bool namedAsIr = ending == ".mlir" || ending == ".mlirbc";
  int headers = 0, needed = namedAsIr ? 2 : 1;
  forEachUnpackedBlock(path, [&](std::string_view block) {
    for (std::string_view header : wording::dumpHeaders)
      for (size_t at = block.find(header); at != npos; at = block.find(header, at + 1))
        ++headers;
    return headers < needed && !namedAsIr;
  });
  return headers >= needed ? SourceKind::Dumps : SourceKind::Input;
}

void spoolInput(Recipe &recipe) {
  bool isStandardInput = recipe.input == "-" || recipe.input == "/dev/stdin";
  if (std::error_code missing; recipe.spool || (!isStandardInput && !fs::is_fifo(recipe.input, missing)))
    return;
  std::string from = isStandardInput ? "/dev/stdin" : recipe.input;
  if (isStandardInput)
    recipe.input = standardInput;
  recipe.spool = std::make_shared<const TempFolder>();
  std::ofstream out(recipe.inputPath(), std::ios::binary);
  forEachBlock(from, [&](std::string_view block) { return bool(out << block); });
  if (!out.flush())
    throw UserError("Cannot keep a copy of the piped input. Free some space, or set TMPDIR to another disk.");
}

} // namespace lowerscope
