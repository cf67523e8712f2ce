#include "core/trace/AnchorFinder.h"

#include "core/ir/Distinct.h"
#include "core/ir/Location.h"
#include "core/ir/Scan.h"

#include <algorithm>
#include <unordered_set>

namespace lowerscope {
namespace {

using Features = std::unordered_set<uint64_t>;

/// What survives most passes: the functions that are defined directly in the op, then its other symbols, and
/// after that its lines. A pass may give every module globals of the same names.
struct Fingerprint {
  Features bodies, children, lines;

  explicit Fingerprint(std::string_view op) {
    size_t childIndent = op.find_first_not_of(' ') + 2;
    while (!op.empty()) {
      std::string_view line = takeLine(op);
      lines.insert(hashUnnumbered(line));
      if (line.find_first_not_of(' ') == childIndent)
        if (std::string symbol = readHeading(line).symbol; !symbol.empty()) {
          children.insert(hashText(symbol));
          if (line.ends_with('{'))
            bodies.insert(hashText(symbol));
        }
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

Outline::Path AnchorFinder::locate(const std::string &pass, const IrTextPtr &op,
                                   std::span<const PlannedPass> planned) {
  OpHeading heading = readHeading(op->text);
  std::vector<Outline::Path> candidates = outline.find(heading);
  auto isUnplanned = [&](const Outline::Path &path) {
    Anchor anchor = outline.anchorAt(path);
    return std::ranges::none_of(planned, [&](const PlannedPass &one) {
      return one.name == pass && std::ranges::equal(one.anchor, anchor, [](auto &wanted, auto &actual) {
               return wanted == actual || wanted == "any";
             });
    });
  };
  if (candidates.size() > 1 && !std::ranges::all_of(candidates, isUnplanned))
    std::erase_if(candidates, isUnplanned);
  // The pass may have renamed the op that it ran on.
  if (candidates.empty() && heading.name == readHeading(outline.textAt({})).name)
    candidates.emplace_back();
  if (candidates.empty()) {
    candidates.push_back(outline.pathOfNext());
    outline.replace(candidates[0], op);
  }
  // A pass that strips locations leaves an op with that of the twin that it stripped before.
  if (std::string_view location =
          candidates.size() == 1 ? "" : op->locationAt(std::ranges::count(op->text, '\n'));
      !location.empty() && !isUnknownLocation(location)) {
    std::vector<Outline::Path> located;
    std::ranges::copy_if(candidates, std::back_inserter(located),
                         [&](const Outline::Path &path) { return outline.locationAt(path) == location; });
    candidates = located.empty() ? candidates : located;
  }
  // A pass on the top module is the usual one, and nested modules are far smaller.
  if (candidates.size() > 1 && candidates[0].empty() && outline.textAt({}) == op->text)
    candidates.resize(1);
  Outline::Path path = candidates.size() == 1 ? candidates[0] : choose(pass, *op, candidates);
  if (path != previous)
    firstPassOnPrevious = pass;
  previous = path;
  previousPass = pass;
  return path;
}

Outline::Path AnchorFinder::choose(const std::string &pass, const IrText &op,
                                   const std::vector<Outline::Path> &candidates) {
  Fingerprint dumped(op.text);

  // A pass manager runs all its passes on one op, and then starts again on the next.
  bool movesOn = pass == firstPassOnPrevious;
  Outline::Path best;
  std::pair<double, int> bestScore{-2, 0};
  for (const Outline::Path &path : candidates) {
    Fingerprint known(outline.textAt(path));
    double likeness = 16 * overlap(dumped.bodies, known.bodies) +
                      4 * overlap(dumped.children, known.children) + overlap(dumped.lines, known.lines);
    int turn = !previous || path < *previous ? 0 : path > *previous ? 1 : movesOn ? -1 : 2;
    if (movesOn && pass == previousPass && path <= previous && dumped.children.empty())
      likeness = -1; // A twin that has had this pass looks more like its result than one that has not.
    if (std::pair score(likeness, turn); score > bestScore) {
      bestScore = score;
      best = path;
    }
  }
  return best;
}

} // namespace lowerscope
