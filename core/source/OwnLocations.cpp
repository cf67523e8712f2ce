#include "core/source/OwnLocations.h"

#include "core/ir/IrText.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <fstream>

namespace lowerscope {

void copyWithOwnLocations(const std::filesystem::path &from, const std::filesystem::path &to) {
  std::ifstream in(from, std::ios::binary);
  std::ofstream out(to, std::ios::binary);
  bool isInModule = false;
  for (std::string line; std::getline(in, line);) {
    isInModule |= startsWithAny(line, {"module", "\"builtin."}); // Not a dialect.
    // A compiler may name its output after the file in the module's location.
    if (!isInModule || !line.starts_with('}'))
      blankLocations(line);
    out << line << '\n';
  }
  if (in.bad() || !out.flush())
    throw UserError(concat("Cannot write a copy of the input to '", to.string(),
                           "'. Free some space, or set TMPDIR to another disk."));
}

} // namespace lowerscope
