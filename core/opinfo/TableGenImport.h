// Turns the records that `llvm-tblgen --dump-json` prints into dialect files. It takes only what the traits,
// interfaces and declared memory effects say, and guesses nothing.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>

namespace lowerscope {

struct ImportedDialect {
  std::map<std::string, std::string> entries; ///< As JSON, by the op's name without its dialect.
  std::set<std::string> buffers;              ///< The types that an op is declared to read or write.
  std::set<std::string> unknownEffects;       ///< The ops whose memory effects only their C++ has.

  /// The text of its dialect file. Ops that have equal entries share one.
  std::string print(const std::string &name) const;
};
using ImportedDialects = std::map<std::string, ImportedDialect>;

void importRecords(const nlohmann::json &records, ImportedDialects &into);

} // namespace lowerscope
