#include "core/edit/MutableModule.h"

#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <set>

namespace lowerscope {
namespace {

MutableOp readOp(const Snapshot &generic, OpId id, const Snapshot *source) {
  const Op &read = generic.ops[id];
  if (!read.isGeneric || std::ranges::count(generic.operands(id), none, &Operand::value) > 0)
    throw UserError(
        concat("The tool did not print ", read.name, " in generic form, so it cannot be edited."));
  MutableOp op{.id = id, .source = source ? none : id, .name = std::string(read.registeredName())};
  op.location = generic.ir->locationAt(read.lastLine);
  if (std::vector<SourcePoint> points = pointsIn(op.location); source && !points.empty())
    if (OpId found = source->opAt(points[0].line, points[0].column);
        found != none && source->ops[found].mnemonic().ends_with(read.mnemonic()))
      op.source = found;
  GenericParts parts = genericPartsOf(generic, id);
  op.successors = std::move(parts.successors);
  op.properties = std::move(parts.properties);
  op.attributes = std::move(parts.attributes);
  op.opaqueProperties = std::move(parts.opaqueProperties);
  std::ranges::copy(read.results.ids(), std::back_inserter(op.results));
  std::ranges::transform(generic.operands(id), std::back_inserter(op.operands), &Operand::value);
  op.regions.resize(read.regions.size());
  for (BlockId number : generic.blocksOf(id)) {
    const Block &block = generic.blocks[number];
    MutableBlock &copy = op.regions[block.region].emplace_back();
    copy.label = block.label.empty() ? "^bb0" : block.label;
    std::ranges::copy(block.arguments.ids(), std::back_inserter(copy.arguments));
    for (OpId inner = block.ops.begin; inner < block.ops.end; inner = generic.ops[inner].end)
      copy.ops.push_back(readOp(generic, inner, source));
  }
  return op;
}

std::map<std::string, std::string> readWeights(std::string_view printed) {
  std::map<std::string, std::string> weights;
  for (std::string_view line : splitLines(printed.substr(std::min(printed.find("\n{-#"), printed.size()))))
    if (size_t blob = line.find(": \"0x"); blob != npos)
      weights.emplace(trim(line.substr(0, blob)), line.substr(blob + 2, line.rfind('"') - blob - 1));
  return weights;
}

class Printer {
public:
  explicit Printer(const MutableModule &module) : module(module) {}

  std::string run() {
    print(module.root, 0);
    if (module.weights)
      printWeights();
    return std::move(out);
  }

private:
  /// Values are numbered afresh, so that modules that mean the same read the same.
  std::string nameOf(ValueId value) {
    return concat('%', numbers.try_emplace(value, numbers.size()).first->second);
  }

  std::string list(const std::vector<ValueId> &values, bool withNames, bool withTypes) {
    std::vector<std::string> entries;
    entries.reserve(values.size());
    for (ValueId value : values)
      entries.push_back(concat(withNames ? nameOf(value) : "", withNames && withTypes ? ": " : "",
                               withTypes ? module.types[value] : ""));
    return join(entries, ", ");
  }

  void print(const std::vector<Attribute> &entries, std::string_view open, std::string_view close) {
    for (const Attribute &entry : entries)
      out += concat(&entry == entries.data() ? open : ", ", entry.name, entry.value.empty() ? "" : " = ",
                    entry.value, &entry == &entries.back() ? close : "");
  }

  void print(const MutableOp &op, int indent) {
    out.append(indent, ' ');
    if (!op.results.empty())
      out += list(op.results, true, false) + " = ";
    out += concat('"', op.name, "\"(", list(op.operands, true, false), ')');
    if (!op.successors.empty())
      out += concat('[', join(op.successors, ", "), ']');
    out += concat(op.opaqueProperties.empty() ? "" : " ", op.opaqueProperties);
    print(op.properties, " <{", "}>");
    for (const MutableRegion &region : op.regions) {
      out += &region == op.regions.data() ? " ({\n" : ", {\n";
      for (const MutableBlock &block : region) {
        out.append(indent, ' ') += block.label;
        out += block.arguments.empty() ? ":\n" : concat('(', list(block.arguments, true, true), "):\n");
        for (const MutableOp &inner : block.ops)
          print(inner, indent + 2);
      }
      out.append(indent, ' ') += &region == &op.regions.back() ? "})" : "}";
    }
    print(op.attributes, " {", "}");
    out += concat(" : (", list(op.operands, false, true), ") -> (", list(op.results, false, true), ')');
    out += module.keepsLocations && !op.location.empty() ? concat(" loc(", op.location, ")\n") : "\n";
  }

  void printWeights() {
    constexpr std::string_view use = "dense_resource<";
    std::set<std::string> used;
    for (size_t at = 0; (at = out.find(use, at)) != npos;) {
      at += use.size();
      used.insert(out.substr(at, out.find('>', at) - at));
    }
    std::vector<std::string> blobs;
    for (const std::string &name : used)
      if (auto blob = module.weights->find(name); blob != module.weights->end())
        blobs.push_back(concat("      ", name, ": ", blob->second));
    if (!blobs.empty())
      out += concat("\n{-#\n  dialect_resources: {\n    builtin: {\n", join(blobs, ",\n"),
                    "\n    }\n  }\n#-}\n");
  }

  const MutableModule &module;
  std::string out;
  std::unordered_map<ValueId, int> numbers;
};

} // namespace

std::string *MutableOp::find(std::string_view attribute) {
  for (std::vector<Attribute> *entries : {&properties, &attributes})
    if (auto found = std::ranges::find(*entries, attribute, &Attribute::name); found != entries->end())
      return &found->value;
  return nullptr;
}

const std::string *MutableOp::find(std::string_view attribute) const {
  return const_cast<MutableOp *>(this)->find(attribute);
}

void MutableOp::drop(std::string_view attribute) {
  for (std::vector<Attribute> *entries : {&properties, &attributes})
    std::erase_if(*entries, [&](const Attribute &entry) { return entry.name == attribute; });
}

bool MutableOp::isFunction() const {
  return !regions.empty() && !regions[0].empty() && find("function_type") &&
         (info().is(Trait::Function) || info().isGuessed);
}

bool MutableOp::isHelper() const {
  return results.size() == 1 && regions.empty() &&
         (info().is(Trait::Aggregate) || (operands.empty() && info().is(Trait::Constant)));
}

ValueId MutableModule::addValue(std::string type) {
  types.push_back(std::move(type));
  return int(types.size()) - 1;
}

std::string MutableModule::text() const {
  return Printer(*this).run();
}

int MutableModule::countOps() const {
  int count = 0;
  walk(root, [&](const MutableOp &op) { count += &op != &root && op.source != none; });
  return count;
}

MutableModule readMutableModule(std::string_view printed, const Snapshot *source) {
  LocationPool locations;
  SnapshotPtr generic = readIr(std::make_shared<const IrText>(normalizePrinted(printed, locations)));
  if (generic->ops.empty())
    throw UserError("The tool printed no IR.");
  MutableModule module{.root = readOp(*generic, 0, source)};
  for (const Value &value : generic->values)
    module.types.emplace_back(value.type);
  if (auto weights = readWeights(printed); !weights.empty())
    module.weights = std::make_shared<const std::map<std::string, std::string>>(std::move(weights));
  return module;
}

} // namespace lowerscope
