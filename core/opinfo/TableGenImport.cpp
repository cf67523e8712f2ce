#include "core/opinfo/TableGenImport.h"

#include "core/opinfo/Traits.h"
#include "core/support/Text.h"

#include <nlohmann/json.hpp>

namespace lowerscope {
namespace {

using Json = nlohmann::json;

bool isA(const Json &record, const char *base) {
  return std::ranges::count(record.at("!superclasses").get_ref<const Json::array_t &>(), Json(base)) > 0;
}

std::string textOf(const Json &record, const char *field) {
  return record.contains(field) && record[field].is_string() ? record[field].get<std::string>() : "";
}

class OpImport {
public:
  OpImport(const Json &records, const Json &op) : records(records), op(op) {
    addTraits(op.at("traits"));
    addOperandEffects();
    for (const Json &result : op.at("results").value("args", Json::array()))
      resultEffects.merge(effectsOf(resolve(result[0]), "decorators"));
  }

  /// Whether it has the interface for memory effects, and no word of what they are.
  bool hasUnknownEffects() const {
    return has("MemoryEffectOpInterface") && !has("DestinationStyleOpInterface") &&
           !has("HasRecursiveMemoryEffects");
  }

  std::string entry() const {
    std::vector<std::string> names, fields;
    for (auto [trait, holds] : traits())
      if (holds)
        names.push_back(concat('"', traitNames[size_t(trait)], '"'));
    if (!names.empty())
      fields.push_back(concat("\"traits\": [", join(names, ", "), ']'));
    for (auto [key, list] : {std::pair("reads", &reads), {"writes", &writes}})
      if (!list->empty())
        fields.push_back(concat(
            '"', key, "\": ", list->contains(unplaced) ? "\"all\"" : concat('[', join(*list, ", "), ']')));
    return concat('{', join(fields, ", "), '}');
  }

  std::set<std::string> buffers;

private:
  /// An operand that stands among variadic ones, and so has no fixed position.
  static constexpr int unplaced = INT32_MAX;

  const Json &resolve(const Json &reference) const {
    static const Json nothing{{"!superclasses", Json::array()}};
    return reference.contains("def") ? records.at(reference["def"]) : nothing;
  }

  bool has(const char *name) const { return traitsByName.contains(name); }

  /// Such as "Read", from `::mlir::MemoryEffects::Read`.
  std::set<std::string> effectsOf(const Json &record, const char *field) const {
    std::set<std::string> effects;
    for (const Json &reference : record.value(field, Json::array()))
      if (std::string effect = textOf(resolve(reference), "effect"); !effect.empty())
        effects.insert(effect.substr(effect.rfind(':') + 1));
    return effects;
  }

  void addTraits(const Json &list) {
    for (const Json &reference : list) {
      const Json &trait = resolve(reference);
      if (isA(trait, "TraitList")) {
        addTraits(trait.at("traits"));
      } else if (trait.contains("effects")) {
        declaresEffects = true;
        ownEffects.merge(effectsOf(trait, "effects"));
      } else {
        std::string name = textOf(trait, "cppInterfaceName");
        traitsByName.insert(name.empty() ? textOf(trait, "trait") : name);
      }
    }
  }

  void addOperandEffects() {
    std::vector<std::set<std::string>> effects;
    std::vector<bool> isVariadic;
    for (const Json &argument : op.at("arguments").value("args", Json::array())) {
      const Json &variable = resolve(argument[0]);
      const Json &type = isA(variable, "OpVariable") ? resolve(variable.at("constraint")) : variable;
      if (!isA(type, "TypeConstraint"))
        continue;
      effects.push_back(effectsOf(variable, "decorators"));
      isVariadic.push_back(isA(type, "Variadic") || isA(type, "Optional"));
      if (!effects.back().empty() && isA(type, "TypeDef") && !textOf(type, "mnemonic").empty())
        buffers.insert(
            concat('!', textOf(resolve(type.at("dialect")), "name"), '.', textOf(type, "mnemonic")));
    }
    for (int i = 0; i < effects.size(); ++i) {
      auto at = isVariadic.begin() + i;
      int position = std::count(isVariadic.begin(), at + 1, true) == 0 ? i
                     : std::count(at, isVariadic.end(), true) == 0     ? i - int(effects.size())
                                                                       : unplaced;
      if (effects[i].contains("Read"))
        reads.insert(position);
      if (effects[i].contains("Write"))
        writes.insert(position);
      freesOperand |= effects[i].contains("Free");
    }
  }

  std::vector<std::pair<Trait, bool>> traits() const {
    const Json regions = op.at("regions").value("args", Json::array());
    bool isLoop = has("LoopLikeOpInterface"), isRecursive = has("HasRecursiveMemoryEffects"),
         isCall = has("CallOpInterface"), isFunction = has("FunctionOpInterface"),
         frees = freesOperand || ownEffects.contains("Free"), allocates = resultEffects.contains("Allocate");
    bool hasManyRegions =
        regions.size() > 1 || (regions.size() == 1 && isA(resolve(regions[0][0]), "VariadicRegion"));
    bool declares = declaresEffects || isRecursive || frees || !resultEffects.empty() || !reads.empty() ||
                    !writes.empty();
    bool changes = frees || ownEffects.contains("Write");
    bool isView = std::ranges::any_of(traitsByName, [](const std::string &name) {
      return name == "ViewLikeOpInterface" || name.ends_with("ViewOpInterface");
    });
    return {{Trait::Terminator, has("IsTerminator")},
            {Trait::Function, isFunction},
            {Trait::Module, has("SymbolTable") && !isFunction},
            {Trait::Call, isCall},
            {Trait::Loop, isLoop},
            {Trait::Conditional, (isLoop || has("RegionBranchOpInterface")) && hasManyRegions},
            {Trait::Pure, (declaresEffects || isRecursive) && !changes && writes.empty() &&
                              !has("MemoryEffectOpInterface")},
            // To MLIR, an op that says nothing of its effects may have any.
            {Trait::SideEffect, changes || (!declares && !has("MemoryEffectOpInterface"))},
            {Trait::Allocation, allocates && !frees && reads.empty()},
            {Trait::Deallocation, frees && !allocates},
            {Trait::View, isView},
            {Trait::DestinationStyle, has("DestinationStyleOpInterface") && !isLoop},
            {Trait::Constant, has("ConstantLike")},
            {Trait::Select, has("SelectLikeOpInterface")},
            {Trait::OneType, has("SameOperandsAndResultType")}};
  }

  const Json &records, &op;
  std::set<std::string> traitsByName, ownEffects, resultEffects;
  std::set<int> reads, writes;
  bool declaresEffects = false, freesOperand = false;
};

std::string quote(const std::string &text) {
  return Json(text).dump();
}

} // namespace

std::string ImportedDialect::print(const std::string &name) const {
  constexpr size_t widestKey = 72;
  std::map<std::string, std::vector<std::string>> keysByEntry;
  for (const auto &[op, entry] : entries) {
    std::vector<std::string> &keys = keysByEntry[entry];
    if (keys.empty() || keys.back().size() + op.size() >= widestKey)
      keys.push_back(op);
    else
      keys.back() += ' ' + op;
  }
  std::vector<std::string> lines;
  for (const auto &[entry, keys] : keysByEntry)
    for (const std::string &key : keys)
      lines.push_back(concat("    ", quote(key), ": ", entry));
  return concat("{\n  \"dialect\": ", quote(name), ",\n  \"types\": {",
                buffers.empty() ? "" : concat(quote(join(buffers, " ")), R"(: {"memory": "buffer"})"),
                "},\n  \"ops\": {\n", join(lines, ",\n"), "\n  }\n}\n");
}

void importRecords(const Json &records, ImportedDialects &into) {
  for (const Json &name : records.at("!instanceof").value("Op", Json::array())) {
    const Json &op = records.at(name);
    std::string owner = textOf(records.at(op.at("opDialect").at("def")), "name"),
                mnemonic = textOf(op, "opName");
    ImportedDialect &dialect = into[owner];
    OpImport read(records, op);
    dialect.entries[mnemonic] = read.entry();
    if (read.hasUnknownEffects())
      dialect.unknownEffects.insert(mnemonic);
    for (const std::string &type : read.buffers)
      if (type.starts_with(concat('!', owner, '.')))
        dialect.buffers.insert(type);
  }
}

} // namespace lowerscope
