// Writes a graph as SVG or PNG, with the same painter as the window, or as DOT.
#pragma once

#include "core/explain/Findings.h"
#include "core/graph/Slice.h"
#include "passes/graph/LayOut.h"
#include "views/common/Theme.h"

namespace lowerscope {

/// Marks the finding's op and operands, if it is in the diff's later step. It may be null.
void markFinding(GraphOptions &options, const Finding *finding, const StepDiff &diff);

enum class PictureFormat { Svg, Png, Dot };
inline constexpr std::array<std::string_view, 3> pictureFormatNames{"svg", "png", "dot"};

struct PictureRequest {
  PictureFormat format = PictureFormat::Svg;
  GraphOptions options;
  /// Counted from 0. Without it the picture is of the whole, unless that is too large for a PNG: then it is
  /// of the part with `around`, or else with the failure or the first change.
  std::optional<int> part;
  OpRef around;
  const Theme *colours = &Theme::light();
  LayoutChoice layout = LayoutChoice::Auto;
};

struct ExportedPicture {
  std::string bytes;
  int part = 0; ///< Counted from 1; 0 for all of them.
  int parts = 0;
  std::string notice; ///< Why dot did not lay it out, or empty.
};

/// The part of a step's graph that has its finding or its first change, as SVG.
std::string graphForPage(const Analysis &analysis, const Report &report, int step,
                         const std::stop_token &stop);

/// Needs a QGuiApplication for its fonts, but no display, and runs on any thread. Throws UserError.
ExportedPicture exportPicture(const StepDiff &diff, const PictureRequest &request,
                              const std::stop_token &stop);

} // namespace lowerscope
