#include "core/analysis/Replayer.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/SameIr.h"

namespace lowerscope {

std::optional<IrText> trustedLocations(const Snapshot &recorded, IrText replayed) {
  if (replayed.text == recorded.text())
    return replayed;
  auto printed = std::make_shared<const IrText>(std::move(replayed));
  if (showSameIr(printed, recorded.ir))
    return IrText{recorded.ir->text, printed->locations};
  SnapshotPtr again = readIr(printed);
  std::unordered_map<std::string_view, OpId> functions;
  for (OpId function : functionsOf(*again))
    functions.emplace(again->text(again->ops[function].span), function);

  std::optional<IrText> trusted;
  for (OpId function : functionsOf(recorded)) {
    const Op &op = recorded.ops[function];
    auto twin = functions.find(recorded.text(op.span));
    if (twin == functions.end())
      continue;
    if (!trusted)
      trusted = IrText{std::string(recorded.text())};
    trusted->locations.resize(op.lastLine);
    const std::vector<Location> &locations = again->ir->locations;
    for (int line = op.line, from = again->ops[twin->second].line; line <= op.lastLine; ++line, ++from)
      if (from <= locations.size())
        trusted->locations[line - 1] = locations[from - 1];
  }
  return trusted;
}

} // namespace lowerscope
