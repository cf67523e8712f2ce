// Feeds an assembler with a log's dumps, whichever of them the log happens to have.
#pragma once

#include "core/source/ModuleScopeDumps.h"

namespace lowerscope {

class DumpFeeder {
public:
  /// `isPaired` where each pass has a dump before and after it.
  DumpFeeder(StepAssembler &assembler, bool isPaired)
      : assembler(assembler), isPaired(isPaired), scoped(assembler) {}

  void add(const Dump &dump);
  void add(Diagnostic diagnostic);
  /// Returns the passes whose result the log never shows. In a crash, the last one was running.
  std::vector<std::string> finish(bool crashed);

  /// One thread cannot have printed the dumps in this order.
  bool isInterleaved = false;

private:
  struct Started {
    Dump dump;
    OpHeading op;
    IrTextPtr ir;
    bool isInner =
        false; ///< It ran on an op in a module. `op` is still the module where its name is not unique.
    std::set<std::string> shownIn; ///< Of a module's pass: the functions in which its result was seen.
  };

  void addBefore(Started pass);
  void addAfter(Started pass);
  void release(std::string_view parent);
  void finishEarlierPasses(const OpHeading &op, const IrTextPtr &ir);
  void noteOrder(const Started &pass);

  StepAssembler &assembler;
  bool isPaired;
  LocationPool locations;
  ModuleScopeDumps scoped;
  std::vector<Started> started;
  std::vector<Started> held; ///< Dumps after passes that a later one may turn out to have run.
  std::map<std::string, std::vector<std::string>> round,
      lastRound; ///< By function, the passes since all had had the same; and up to then.
  std::string lastFunction, lastModulePass;
  bool hasErrorSinceDump = false;
};

} // namespace lowerscope
