// Writes a run as one web page that needs no other file. All of the user's text in it stays text.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"

namespace lowerscope {

struct PageContent {
  const Analysis &analysis;
  const Report &report;
  int step = 0;                           ///< The one that is open at first, and that the graph shows.
  std::string graph;                      ///< An SVG document, or empty.
  const Reproducer *reproducer = nullptr; ///< Null where none could be run.
};

/// One page that needs no other file, no script and no network.
std::string htmlPage(const PageContent &content, const std::stop_token &stop);

} // namespace lowerscope
