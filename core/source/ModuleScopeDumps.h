// Makes whole runs of passes from dumps that stand only before each pass, and show the whole module.
#pragma once

#include "core/source/LogEvents.h"
#include "core/trace/StepAssembler.h"

namespace lowerscope {

/// Each dump shows what the pass before it did. The passes on functions that follow a pass on the module are
/// its children as far as a compiler file says so, or as other functions change than the one that they run
/// on.
class ModuleScopeDumps {
public:
  explicit ModuleScopeDumps(StepAssembler &assembler) : assembler(assembler) {}

  bool isEmpty() const { return group.empty(); }
  bool isRunning(std::string_view pass) const { return !group.empty() && group.back().dump.pass == pass; }
  /// Also a dump after the pass that is running.
  void add(const Dump &dump, const IrTextPtr &module);
  void add(Diagnostic diagnostic) { group.back().said.push_back(std::move(diagnostic)); }
  /// The last pass ended so, or with nothing, in a way that the log does not show. Then it is returned.
  std::string finish(std::optional<StepStatus> status);

private:
  struct Pass {
    Dump dump;
    IrTextPtr before, after; ///< Of the op that it ran on.
    std::vector<Diagnostic> said;
  };

  void close(const Dump &next, const IrTextPtr &module);
  void flush(bool isInterrupted);

  StepAssembler &assembler;
  std::vector<Pass> group; ///< From the last pass on the module.
  IrTextPtr lastModule;
  size_t family = 0;     ///< How many of the group are that pass and its children,
  IrTextPtr afterFamily; ///< and the module after them.
};

/// With `--mlir-print-ir-module-scope` the dump is the whole module, and the header names the op. This is
/// that op, or the module where it is not found once.
IrTextPtr opInScope(const OpHeading &scope, const IrTextPtr &module);

} // namespace lowerscope
