#include "passes/analysis/Graphviz.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

RunDot graphviz(std::stop_token stop) {
  return [stop = std::move(stop)](const std::string &dot) {
    std::string program = findProgram("dot");
    if (program.empty())
      throw UserError("Graphviz's 'dot' is not on PATH. Install the package graphviz for a proper layout.");
    TempFolder folder;
    ProcessResult result = runToEnd({program, {"-Tjson0", folder.add("slice.dot", dot)}}, stop, Seconds(10));
    if (result.timedOut)
      throw UserError("Graphviz took more than 10 s. Fold some regions, or show only the changes.");
    // It reports some troubles that it then recovers from, so its output decides.
    if (result.output.empty())
      throw UserError(concat("Graphviz failed with ", result.status.text(), ": ",
                             shorten(trim(result.errors), 200), '.'));
    return result.output;
  };
}

} // namespace lowerscope
