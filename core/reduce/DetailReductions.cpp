#include "core/edit/Weights.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/reduce/Reductions.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

void forEachAttribute(MutableModule &module, const auto &visit) {
  walk(module.root, [&](MutableOp &op) {
    for (std::vector<Attribute> *entries : {&op.properties, &op.attributes})
      std::ranges::for_each(*entries, visit);
  });
}

void shrinkConstants(Candidate &candidate, Batch &batch) {
  constexpr size_t readable = 48;
  forEachAttribute(candidate.module, [&](Attribute &attribute) {
    if (std::string splat = asSplat(attribute.value, readable); splat != attribute.value && batch.takes())
      attribute.value = std::move(splat);
  });
}

void dropAttributes(Candidate &candidate, Batch &batch) {
  walk(candidate.module.root, [&](MutableOp &op) {
    std::erase_if(op.attributes, [&](const Attribute &attribute) {
      return !isOneOf(attribute.name, {"sym_name", "function_type", "value"}) && batch.takes();
    });
    // Most other properties have a default, which the tool would put back.
    std::erase_if(op.properties, [&](const Attribute &property) {
      return isOneOf(property.name, {"sym_visibility", "arg_attrs", "res_attrs"}) && batch.takes();
    });
  });
}

void dropLocations(Candidate &candidate, Batch &batch) {
  if (candidate.module.keepsLocations)
    walk(candidate.module.root, [&](MutableOp &op) {
      if (!op.location.empty() && batch.takes())
        op.location.clear();
    });
}

struct Sizes {
  std::set<int64_t> all;
  /// Those that an op computes, or computes from. No verifier may notice if one of them changes alone,
  /// and the program would then be nonsense.
  std::set<int64_t> tied;
};

Sizes sizesIn(const MutableModule &module) {
  auto sizesOf = [&](const std::vector<ValueId> &values) {
    std::set<int64_t> sizes;
    for (ValueId value : values)
      for (Dim dim : parseType(module.types[value]).dims)
        if (dim.size > 1)
          sizes.insert(dim.size);
    return sizes;
  };
  Sizes sizes;
  walk(module.root, [&](const MutableOp &op) {
    std::set<int64_t> taken = sizesOf(op.operands), made = sizesOf(op.results);
    if (!op.operands.empty() && !std::ranges::includes(taken, made))
      std::ranges::set_symmetric_difference(taken, made, std::inserter(sizes.tied, sizes.tied.end()));
    sizes.all.merge(taken);
    sizes.all.merge(made);
  });
  return sizes;
}

/// Replaces whole numbers and the sizes in shapes, but not the digits in names, fractions and strings.
std::string withSizes(std::string_view text, const std::map<int64_t, int64_t> &smaller) {
  std::string out;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    bool separates = text[at] == 'x' && at > 0 && (isDigit(text[at - 1]) || text[at - 1] == '?');
    end = text[at] == '"'     ? skipString(text, at)
          : isDigit(text[at]) ? std::min(text.find_first_not_of("0123456789.", at), text.size())
          : isLetter(text[at]) && !separates ? skipIdentifier(text, at)
                                             : at + 1;
    std::string_view token = text.substr(at, end - at);
    auto found = smaller.find(parseInteger(token).value_or(0));
    out += found == smaller.end() ? std::string(token) : concat(found->second);
  }
  return out;
}

/// Sizes that were equal stay equal, and those that differed go on differing.
void shrinkShapes(Candidate &candidate, Batch &batch) {
  constexpr int64_t smallEnough = 8;
  Sizes sizes = sizesIn(candidate.module);
  std::map<int64_t, int64_t> smaller;
  int64_t free = 2;
  for (int64_t size : sizes.all) {
    if (size <= smallEnough || sizes.tied.contains(size) || !batch.takes())
      continue;
    while (sizes.all.contains(free))
      ++free;
    if (free < size)
      smaller[size] = free++;
  }
  if (smaller.empty())
    return;
  for (std::string &type : candidate.module.types)
    type = withSizes(type, smaller);
  forEachAttribute(candidate.module,
                   [&](Attribute &attribute) { attribute.value = withSizes(attribute.value, smaller); });
}

} // namespace

std::vector<Reduction> detailReductions() {
  return {{"constants", shrinkConstants},
          {"attributes", dropAttributes},
          {"locations", dropLocations},
          {"shapes", shrinkShapes}};
}

} // namespace lowerscope
