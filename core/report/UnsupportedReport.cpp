#include "core/report/UnsupportedReport.h"

#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string unsupportedJson(const Analysis &analysis, const UnsupportedOps &found) {
  SnapshotPtr snapshot = analysis.plainSnapshot(found.step);
  Json ops = Json::array();
  for (const UnsupportedOp &op : found.ops) {
    Json all = Json::array(), uses = Json::array();
    for (const UnsupportedUse &use : op.uses) {
      Json origins = Json::array(), places = Json::array();
      for (const Mention &one : use.ops) {
        places.push_back(opJson(*snapshot, found.step, one.op.op));
        if (one.origin)
          origins.push_back(originJson(one.origin));
      }
      all.insert(all.end(), origins.begin(), origins.end());
      uses.push_back({{"types", use.types},
                      {"count", use.ops.size()},
                      {"reason", obstacleName(use.obstacle)},
                      {"message", use.message},
                      {"hint", use.hint.empty() ? Json() : Json(use.hint)},
                      {"ops", places},
                      {"origins", origins}});
    }
    ops.push_back({{"name", op.name},
                   {"count", op.count()},
                   {"reason", op.reason()},
                   {"origins", all},
                   {"uses", uses}});
  }
  return document("unsupported", {{"step", found.step}, {"summary", found.summary()}, {"ops", ops}});
}

std::string unsupportedText(const UnsupportedOps &found) {
  std::string out;
  for (const UnsupportedOp &op : found.ops) {
    out += concat(op.count(), ' ', op.name, '\n');
    for (const UnsupportedUse &use : op.uses) {
      out += concat("  ", use.ops.size(), " with ", use.types, "\n      ", obstacleName(use.obstacle),
                    use.hint.empty() ? "" : "; ", use.hint, '\n');
      if (use.obstacle > Obstacle::Unconverted ||
          (use.obstacle == Obstacle::Declined && !contains(use.message, "legalize")))
        out += concat("      ", shorten(use.message, 200), '\n');
      const std::optional<Origin> &first = use.ops[0].origin;
      if (const SourcePoint *frame = first ? modelFrame(first->input.stack) : nullptr; first)
        out += concat("      ", linesText(use.ops),
                      frame ? concat("; the first at ", frame->file, ':', frame->line) : "", '\n');
    }
    out += '\n';
  }
  return concat(out, found.summary(), '\n');
}

} // namespace lowerscope
