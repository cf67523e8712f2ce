#include "core/trace/AnchorFinder.h"

#include "core/ir/Scan.h"

#include <unordered_set>

namespace lowerscope {
namespace {

using Features = std::unordered_set<uint64_t>;

/// What survives most passes: the symbols that are defined directly in the op, and after that its lines.
struct Fingerprint {
  Features children, lines;

  explicit Fingerprint(std::string_view op) {
    size_t childIndent = op.find_first_not_of(' ') + 2;
    while (!op.empty()) {
      std::string_view line = takeLine(op);
      lines.insert(hashText(trim(line)));
      if (line.find_first_not_of(' ') == childIndent)
        if (std::string symbol = readHeading(line).symbol; !symbol.empty())
          children.insert(hashText(symbol));
    }
  }
};

double overlap(const Features &a, const Features &b) {
  size_t shared = 0;
  for (uint64_t feature : a)
    shared += b.contains(feature);
  return shared == 0 ? 0 : double(shared) / double(a.size() + b.size() - shared);
}

} // namespace

Outline::Path AnchorFinder::locate(const std::string &pass, const IrTextPtr &op) {
  OpHeading heading = readHeading(op->text);
  std::vector<Outline::Path> candidates = outline.find(heading);
  // The pass may have renamed the op that it ran on.
  if (candidates.empty() && heading.name == readHeading(outline.textAt({})).name)
    candidates.emplace_back();
  if (candidates.empty()) {
    candidates.push_back(outline.pathOfNext());
    outline.replace(candidates[0], op);
  }
  Outline::Path path = candidates.size() == 1 ? candidates[0] : choose(pass, op->text, candidates);
  if (path != previous)
    firstPassOnPrevious = pass;
  previous = path;
  return path;
}

Outline::Path AnchorFinder::choose(const std::string &pass, std::string_view op,
                                   const std::vector<Outline::Path> &candidates) {
  Fingerprint dumped(op);
  // A pass manager runs all its passes on one op, and then starts again on the next.
  bool movesOn = pass == firstPassOnPrevious;
  Outline::Path best;
  std::pair<double, int> bestScore{-1, 0};
  for (const Outline::Path &path : candidates) {
    Fingerprint known(outline.textAt(path));
    double likeness = 4 * overlap(dumped.children, known.children) + overlap(dumped.lines, known.lines);
    int turn = !previous || path < *previous ? 0 : path > *previous ? 1 : movesOn ? -1 : 2;
    if (std::pair(likeness, turn) > bestScore) {
      bestScore = {likeness, turn};
      best = path;
    }
  }
  return best;
}

} // namespace lowerscope
