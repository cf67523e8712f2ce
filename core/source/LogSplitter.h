// Finds where one compilation in a log ends and the next begins. Nothing marks that place, so it goes by a
// module that cannot have been made from the one before.
#pragma once

#include "core/source/Compilations.h"
#include "core/source/LogEvents.h"

namespace lowerscope {

class LogSplitter {
public:
  struct Part {
    Compilation compilation;
    int firstDump = 0;       ///< Counted from 0 over the whole log.
    size_t outputBefore = 0; ///< As in a Dump.
  };

  /// It takes the dump's body.
  void add(Dump &dump);
  void add(const Diagnostic &diagnostic);
  /// `output` is all else that the log holds.
  std::vector<Part> finish(std::string_view output);

  /// The first error that has a place and stands between two passes, or empty.
  std::string strayError;

  /// It may yet turn out that a pass compiled another module on the side.
  bool hasSplit() const { return sawBoundary; }

private:
  /// What tells two modules apart.
  struct Contents {
    explicit Contents(std::string_view dump = {});

    std::set<std::string> defined, nested;      ///< Symbols with a body: at the top, and in inner modules.
    std::set<std::string, std::less<>> working; ///< The names of ops that give a value.
    std::map<std::string, int, std::less<>> dialects;
    int ops = 0;
  };

  bool startsAnother(const Dump &dump, const OpHeading &op) const;

  std::vector<Part> parts;
  Dump first;
  OpHeading firstOp;
  Contents firstContents;
  std::string lastModule, lastOfFirstOp, lastWithInnerModules;
  /// How many parts there were when a side compilation's pass started, if a dump says so, and when one last
  /// ended.
  std::optional<size_t> partsBeforeSide;
  size_t partsAtLastSide = 0;
  int dumps = 0, depth = 0;
  bool sawBoundary = false, lastWasBefore = false, lastWasModule = false, hasFailedPass = false;
};

} // namespace lowerscope
