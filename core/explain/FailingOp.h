// Finds the op that a diagnostic speaks of. It gives none sooner than one of several that fit.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/trace/Diagnostic.h"

#include <map>

namespace lowerscope {

/// Finds the ops that diagnostics speak of. Many ops share a location, so the op in the "see current
/// operation" note decides between them.
class FailingOpFinder {
public:
  /// `located` is the snapshot's text, with the locations that the diagnostics use.
  FailingOpFinder(const Snapshot &snapshot, const IrText &located);

  /// None where nothing points at one op.
  OpId find(const Diagnostic &diagnostic) const;

private:
  const Snapshot &snapshot;
  std::map<std::tuple<std::string, int, int>, std::vector<OpId>> opsAt;
  std::map<std::string, std::vector<OpId>, std::less<>> opsNamed; ///< By a location that has no file.
};

/// A crash has no location. This is the one op that has every op name and element type that its message has,
/// or none.
OpId guessOpOfCrash(const Snapshot &snapshot, std::string_view message);

} // namespace lowerscope
