// The one place that spells the flags by which a tool is told how to print. Callers say what they need of the
// print, so a version or a tool that spells it otherwise is handled here alone.
#pragma once

#include <string>
#include <vector>

namespace lowerscope {

struct PrintOptions {
  bool generic = false;
  bool locations = false;
  bool localScope = false;      ///< Aliases are written out, and resources are left out.
  bool oneThread = false;       ///< Dumps and diagnostics then come in the order of the work.
  bool elidesConstants = false; ///< Those of more than 255 elements.
  bool assumesVerified = false;
  bool skipsRegions = false;
  bool dumpsBefore = false, dumpsAfter = false, dumpsFailure = false;
  std::vector<std::string> dumpsBeforePasses; ///< Where not before all. The tool must know each by this name.
  bool dumpsPipeline = false;
  std::string dumpFolder; ///< Empty for stderr.
};

/// `others` with the flags for these options after them.
std::vector<std::string> printFlags(const PrintOptions &options, std::vector<std::string> others = {});

} // namespace lowerscope
