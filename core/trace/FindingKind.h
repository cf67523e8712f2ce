// The kinds of finding. Their names are part of the JSON, of tours and of saved traces, so a name never
// changes once it is released. docs/findings.md says what each covers.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace lowerscope {

enum class FindingKind {
  // A failure that no explainer knows more of.
  Error,
  Verifier,
  Legalize,
  Crash,
  Hang,
  BadInput,
  // An op that is wrong in itself.
  IndexingMap,
  Cast,
  Reshape,
  Slice,
  Broadcast,
  ElementType,
  Product,
  ReturnType,
  ArgumentType,
  YieldType,
  CallType,
  BranchType,
  Dominance,
  Transpose,
  Packing,
  AffineOperand,
  Transfer,
  Mask,
  Window,
  // An op that should be gone.
  Unconverted,
  NotBufferized,
  Materialization,
  UnknownDialect,
  Leftover,
  OverLimit,
  // A warning about IR that verifies.
  ImpossibleCast,
  IndexOutOfBounds,
  AssumedSize,
  LostSize,
  CompilerWarning,
  // Found by executing.
  Miscompile,
  RuntimeError,
  Memory,
  NoInput,
  NotRun,
  RouteDiffers,
  // About the recording.
  NoPassRan,
  Nesting,
  RecordingDiffers,
  InvalidResult,
  CutOff,
  Interleaved,
  MissingDump,
  Divergence,
  ProgramFailed,
  NeedsTool,
  Notice, ///< Of a kind that only a later release knows.
};

/// In the order of the enum.
inline constexpr auto findingKindNames = std::to_array<std::string_view>({"error",
                                                                          "verifier",
                                                                          "legalize",
                                                                          "crash",
                                                                          "hang",
                                                                          "bad-input",
                                                                          "indexing-map",
                                                                          "cast",
                                                                          "reshape",
                                                                          "slice",
                                                                          "broadcast",
                                                                          "element-type",
                                                                          "product",
                                                                          "return-type",
                                                                          "argument-type",
                                                                          "yield-type",
                                                                          "call-type",
                                                                          "branch-type",
                                                                          "dominance",
                                                                          "transpose",
                                                                          "packing",
                                                                          "affine-operand",
                                                                          "transfer",
                                                                          "mask",
                                                                          "window",
                                                                          "unconverted",
                                                                          "not-bufferized",
                                                                          "materialization",
                                                                          "unknown-dialect",
                                                                          "leftover",
                                                                          "over-limit",
                                                                          "impossible-cast",
                                                                          "index-out-of-bounds",
                                                                          "assumed-size",
                                                                          "lost-size",
                                                                          "compiler-warning",
                                                                          "miscompile",
                                                                          "runtime-error",
                                                                          "memory",
                                                                          "no-input",
                                                                          "not-run",
                                                                          "route-differs",
                                                                          "no-pass-ran",
                                                                          "nesting",
                                                                          "recording-differs",
                                                                          "invalid-result",
                                                                          "cut-off",
                                                                          "interleaved",
                                                                          "missing-dump",
                                                                          "divergence",
                                                                          "program-failed",
                                                                          "needs-tool",
                                                                          "notice"});
static_assert(findingKindNames.size() == size_t(FindingKind::Notice) + 1);

inline std::string_view kindName(FindingKind kind) {
  return findingKindNames[size_t(kind)];
}

inline FindingKind kindNamed(std::string_view name) {
  const auto *found = std::ranges::find(findingKindNames, name);
  return found == findingKindNames.end() ? FindingKind::Notice
                                         : FindingKind(found - findingKindNames.begin());
}

inline bool isOneOf(FindingKind kind, std::initializer_list<FindingKind> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

} // namespace lowerscope
