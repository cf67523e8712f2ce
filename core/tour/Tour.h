// Reads a tour, and finds what each of its stops points at. The tour's file is a released format.
#pragma once

#include "core/compare/Rerun.h"
#include "core/execute/ExecutionSpec.h"

namespace lowerscope {

/// One page of a tour: what to show, and what to say about it.
struct TourStop {
  std::string title, text;
  /// IR or a recording, beside the tour's file. A stop that names none has that of the stop before.
  std::filesystem::path source;
  /// Either makes the embedded tool run on the source. A tour cannot name another tool.
  std::string pipeline, preset;
  std::optional<std::vector<std::string>> inputs; ///< Makes it execute every step with these.
  std::string finding;                            ///< A kind of finding, to go to.
  std::string step, op;                           ///< As for `--step` and `--op`.
  std::string view, graph;
  bool loadsExample =
      false; ///< The embedded tool gets the pass plugin that ships with it. A tour can name no other.

  bool hasSameTrace(const TourStop &other) const {
    return std::tie(source, pipeline, preset, inputs, loadsExample) ==
           std::tie(other.source, other.pipeline, other.preset, other.inputs, other.loadsExample);
  }
};

struct Tour {
  std::string name; ///< Of its file, without the ending.
  std::string title, summary;
  int order = 0;
  std::vector<TourStop> stops; ///< At least one.
};

inline constexpr std::array<std::string_view, 10> tourViews{
    "text", "types", "source", "output", "chart", "op-docs", "pass-docs", "why", "unsupported", "dispatches"};
inline constexpr std::array<std::string_view, 4> tourGraphs{"before", "after", "both", "changes"};

/// Throws UserError.
Tour readTour(const std::filesystem::path &file);

/// Where a stop points, and the finding that it names or none.
struct TourPlace {
  Place place;
  int finding = none;
};

/// Throws UserError where the trace lacks what the stop names.
TourPlace locateStop(const TourStop &stop, const Analysis &analysis, const Report &report);

} // namespace lowerscope
