#include "core/source/PrintOptions.h"

#include "core/support/Text.h"

namespace lowerscope {

std::vector<std::string> printFlags(const PrintOptions &options, std::vector<std::string> others) {
  for (auto [isWanted, flag] : {std::pair(options.generic, "--mlir-print-op-generic"),
                                {options.locations, "--mlir-print-debuginfo"},
                                {options.localScope, "--mlir-print-local-scope"},
                                {options.oneThread, "--mlir-disable-threading"},
                                {options.elidesConstants, "--mlir-elide-elementsattrs-if-larger=255"},
                                {options.assumesVerified, "--mlir-print-assume-verified"},
                                {options.skipsRegions, "--mlir-print-skip-regions"},
                                {options.dumpsBefore, "--mlir-print-ir-before-all"},
                                {options.dumpsAfter, "--mlir-print-ir-after-all"},
                                {options.dumpsFailure, "--mlir-print-ir-after-failure"},
                                {options.dumpsPipeline, "--dump-pass-pipeline"}})
    if (isWanted)
      others.emplace_back(flag);
  if (!options.dumpsBefore && !options.dumpsBeforePasses.empty())
    others.push_back("--mlir-print-ir-before=" + join(options.dumpsBeforePasses, ","));
  if (!options.dumpFolder.empty())
    others.push_back("--mlir-print-ir-tree-dir=" + options.dumpFolder);
  return others;
}

} // namespace lowerscope
