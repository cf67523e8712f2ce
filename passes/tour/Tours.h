// Finds tours, and makes the trace that each stop shows. Only the embedded tool is ever run for one.
#pragma once

#include "core/report/TourReport.h"
#include "passes/execute/Execute.h"

namespace lowerscope {

struct TourList {
  std::vector<Tour> tours;
  std::vector<std::string> problems; ///< One for each file that cannot be read.
};

/// The bundled tours, the user's own, and those in the folders of LOWERSCOPE_TOURS.
TourList findTours();

/// Takes a tour's name, or the path of its file. Throws UserError.
/// A tour that is given as a file may name paths, plugins and programs only where it `isTrusted`.
Tour tourNamed(const std::string &name, bool isTrusted = false);

/// What a stop is shown on. Only the embedded tool is run. Throws UserError.
std::pair<Analysis, Report> traceOfStop(const TourStop &stop, const std::stop_token &token);

} // namespace lowerscope
