// Makes each kind of export, and says truthfully whether it was run and verified.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"
#include "passes/driver/Process.h"

#include <array>

namespace lowerscope {

struct ExportFormat {
  std::string_view name, title, suffix;
};

inline constexpr std::array<ExportFormat, 5> exportFormats{{{"reproducer", "Reproducer", "mlir"},
                                                            {"lit", "lit test", "mlir"},
                                                            {"shell", "Shell script", "sh"},
                                                            {"issue", "Issue", "md"},
                                                            {"html", "Web page", "html"}}};

struct ExportRequest {
  std::string format;
  const Finding *finding = nullptr; ///< What to show; or null, for `step`.
  int step = none;                  ///< None is the whole run, which only a script and a page can show.
  std::string fileName;
  std::optional<Seconds> hangLimit;
  std::function<std::string(int step)> drawGraph; ///< As SVG, for a page.
  /// The name of the op that the run has by itself. Without a finding or a step, the export is about its
  /// lowering.
  std::string op;
};

struct Exported {
  std::string text;
  int step = 0;
  /// What the text runs, and whether that was verified. A page of an untrusted recording has none.
  std::optional<Reproducer> reproducer;
  std::string verdict; ///< One sentence on that.
};

/// The error that shows in a step, or null.
const Finding *failureIn(const Report &report, int step);

/// Throws UserError.
Exported makeExport(const Analysis &analysis, const Report &report, const ExportRequest &request,
                    const std::stop_token &stop);

/// Writes it, and makes a script executable. Throws UserError.
void writeExport(const Trace &trace, const std::string &path, const std::string &text);

} // namespace lowerscope
