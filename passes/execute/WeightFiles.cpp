#include "passes/execute/WeightFiles.h"

#include "core/execute/Signature.h"
#include "core/ir/Metadata.h"
#include "core/ir/Scan.h"
#include "passes/replay/ReplayPoint.h"

#include <QByteArray>
#include <cmath>
#include <random>
#include <set>

namespace lowerscope {
namespace {

QByteArray bytesOf(std::string_view text) {
  return QByteArray::fromRawData(text.data(), qsizetype(text.size()));
}

/// The name and the type of each use of a resource.
std::set<std::pair<std::string_view, std::string_view>> resourcesIn(std::string_view ir) {
  constexpr std::string_view opening = "dense_resource<";
  std::set<std::pair<std::string_view, std::string_view>> uses;
  for (size_t at = 0; (at = ir.find(opening, at)) != npos;) {
    std::string_view rest = ir.substr(at += opening.size()), name = rest.substr(0, rest.find('>'));
    rest.remove_prefix(name.size());
    // A global has its type in front.
    std::string_view before = ir.substr(0, at - opening.size());
    if (!consume(rest, "> : "))
      rest = before.substr(std::min(before.rfind(" : "), before.size() - 3) + 3);
    uses.emplace(name, rest.substr(0, skipBrackets(rest, std::min(rest.find('<'), rest.size()))));
  }
  return uses;
}

/// A matrix keeps the size of what passes through it, and a vector is positive, since it may be a variance.
Array seeded(std::string_view name, const Port &port) {
  Array array = Array::sized(port.element, port.shape());
  std::mt19937_64 engine(hashText(name));
  bool isMatrix = std::ranges::count_if(array.shape, [](int64_t size) { return size > 1; }) > 1;
  double scale = isMatrix ? std::sqrt(3.0 * double(array.shape[0]) / double(array.size())) : 0.25;
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    auto value = float(array.type.isExact()
                           ? double(engine() & 1)
                           : (((double(engine() >> 40) / 0x1p23) - 1) * scale) + (isMatrix ? 0 : 0.75));
    if (array.type.name == "f32")
      std::memcpy(&array.bytes[i * sizeof value], &value, sizeof value);
    else
      array.set(i, value);
  }
  return array;
}

} // namespace

WeightFiles::WeightFiles(const Trace &trace) {
  auto first = std::ranges::find(trace.steps, false, &Step::isMissing);
  if (first == trace.steps.end() || !contains(first->ir->text, "dense_resource<"))
    return;
  std::string input = textWithWeights(trace, {.isWholeInput = true}).value_or("");
  for (std::string_view block : findMetadata(input))
    for (size_t at = 0; (at = block.find("\"0x", at)) != npos;) {
      constexpr size_t alignment = 8; // A blob starts with that, in hex.
      std::string_view key = block.substr(0, block.rfind(':', at)),
                       hex = block.substr(at + 3, block.find('"', at + 1) - at - 3);
      QByteArray data = QByteArray::fromHex(bytesOf(hex.substr(std::min(alignment, hex.size()))));
      add(unquote(trim(key.substr(key.find_last_of("{,") + 1))), {data.data(), size_t(data.size())});
      at += hex.size() + 4;
    }

  bool isOwnElision = trace.source && !contains(trace.source->text, "__elided__");
  std::map<std::string, std::string, std::less<>> real = paths;
  for (auto [name, type] : resourcesIn(first->ir->text))
    if (std::optional<Port> port = Port::of(type);
        port && !real.contains(name) && (name != "__elided__" || !isOwnElision)) {
      add(name, seeded(name, *port).bytes);
      areSeeded = true;
    }
  mayMislead =
      areSeeded && (!trace.source || (trace.provenance != Provenance::Live && trace.weightsHash != 0));
}

void WeightFiles::add(std::string_view name, std::string_view data) {
  paths[std::string(name)] =
      files.add(concat(bytesOf(name).toHex().toUpper().toStdString(), '-', data.size()), data);
  bytes += data.size();
}

std::string WeightFiles::attachedTo(const std::string &ir) const {
  std::map<std::string_view, std::string> blobs;
  for (auto [name, type] : findMetadata(ir).empty() ? resourcesIn(ir) : decltype(resourcesIn(ir))())
    if (auto path = paths.find(name); path != paths.end() && name != "__elided__")
      blobs[name] =
          concat(name, ": \"0x40000000", bytesOf(readFile(path->second)).toHex().toStdString(), '"');
  return blobs.empty() ? ir
                       : concat(ir, "\n{-#\n  dialect_resources: {\n    builtin: {\n",
                                join(blobs | std::views::values, ",\n"), "\n    }\n  }\n#-}\n");
}

} // namespace lowerscope
