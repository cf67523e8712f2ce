#include "core/opinfo/DialectFile.h"

#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

#include <charconv>

namespace lowerscope {
namespace {

void append(std::vector<std::string> &list, const DataNode &more) {
  std::ranges::move(more.texts(), std::back_inserter(list));
}

/// A number from 0, or "all".
int countIn(const DataNode &node) {
  if (node.isText() ? node.text() != "all" : node.number() < 0)
    node.fail("needs a number from 0, or \"all\"");
  return node.isText() ? allOperands : node.number();
}

std::vector<int> positionsIn(const DataNode &node) {
  if (node.isText())
    return {countIn(node)};
  std::vector<int> positions;
  for (const DataNode &item : node.items())
    positions.push_back(item.number());
  return positions;
}

void setTraits(OpInfo &info, const DataNode &list, bool holds) {
  static const std::vector<std::string_view> names(traitNames.begin(), traitNames.end());
  for (const DataNode &item : list.items()) {
    auto trait = Trait(item.choice(names));
    info.set(trait, holds);
    // What is said later of an op's effects replaces what was said before.
    if (holds && trait == Trait::Pure) {
      info.set(Trait::SideEffect, false);
      info.writes.clear();
    }
  }
}

void setResult(OpInfo &info, const DataNode &node) {
  const std::string &text = node.text();
  info.resultType = text;
  info.resultSyntax = text.empty()          ? OpInfo::Unstated
                      : text == "last"      ? OpInfo::LastType
                      : text == "element"   ? OpInfo::ElementOfLastType
                      : text == "parameter" ? OpInfo::ParameterOfLastType
                      : text == "boolean"   ? OpInfo::Boolean
                                            : OpInfo::Fixed;
}

void applyEntry(const DataNode &entry, OpInfo &info) {
  for (const DataNode &field : entry.members()) {
    const std::string &key = field.key();
    if (key == "traits" || key == "not")
      setTraits(info, field, key == "traits");
    else if (key == "reads" || key == "writes")
      (key == "reads" ? info.reads : info.writes) = positionsIn(field);
    else if (key == "effectWords" || key == "converters")
      append(key == "converters" ? info.converters : info.effectWords, field);
    else if (key == "elementwise" || key == "moves")
      (key == "moves" ? info.moves : info.elementwise) = countIn(field);
    else if (key == "indexes")
      info.indexes = std::min(countIn(field), SHRT_MAX);
    else if (key == "broadcasting")
      info.broadcasting = Broadcasting(field.choice({"none", "sizes", "ranks"}));
    else if (key == "yields")
      info.yields = Yields(field.choice(
          {"unknown", "results", "carried", "while", "elements", "outputs", "reduced", "all-operands"}));
    else if (key == "result")
      setResult(info, field);
    else if (key == "label" || key == "computes")
      (key == "label" ? info.label : info.computes) = field.text();
    else if (key != "note")
      field.failAsUnknownKey(
          "traits, not, reads, writes, effectWords, converters, elementwise, moves, indexes, "
          "broadcasting, yields, result, label, computes, note");
  }
}

void applyRoute(const DataNode &node, DialectRoute &route) {
  for (const DataNode &field : node.members()) {
    const std::string &key = field.key();
    if (key == "passes" || key == "staticShapes")
      (key == "passes" ? route.passes : route.staticShapes) = join(field.texts(), ",");
    else if (key == "compiler" || key == "planner")
      (key == "compiler" ? route.compiler : route.planner) = field.text();
    else if (key == "inRunner" || key == "barriers")
      (key == "inRunner" ? route.isInRunner : route.hasBarriers) = field.flag();
    else if (key == "title" || key == "framework")
      (key == "title" ? route.title : route.framework) = field.text();
    else if (key == "staticMarks")
      route.staticMarks = field.texts();
    else if (key == "parts")
      for (const DataNode &part : field.members())
        route.parts[part.key()] = join(part.texts(), ",");
    else if (key != "note")
      field.failAsUnknownKey("passes, compiler, inRunner, barriers, title, staticShapes, staticMarks, "
                             "framework, planner, parts, note");
  }
}

uint32_t colourIn(const DataNode &node) {
  std::string_view text = node.text();
  uint32_t colour = 0;
  if (!consume(text, "#") || text.size() != 6 ||
      std::from_chars(text.begin(), text.end(), colour, 16).ptr != text.end())
    node.fail("needs a colour such as \"#2fa866\"");
  return colour;
}

void applyType(const DataNode &entry, TypeInfo &info) {
  const std::map<std::string_view, std::string *> texts{{"shape", &info.shapeSyntax},
                                                        {"label", &info.label},
                                                        {"element", &info.element},
                                                        {"cast", &info.cast},
                                                        {"toBuiltin", &info.toBuiltin},
                                                        {"fromBuiltin", &info.fromBuiltin},
                                                        {"elementConversion", &info.elementConversion}};
  for (const DataNode &field : entry.members()) {
    if (auto text = texts.find(field.key()); text != texts.end())
      *text->second = field.text();
    else if (field.key() == "memory")
      info.memory = TypeInfo::Memory(field.choice({"value", "buffer", "reference"}));
    else if (field.key() != "note")
      field.failAsUnknownKey(concat("memory, ", join(texts | std::views::keys, ", "), ", note"));
  }
}

const std::vector<DataNode> &entriesOf(const DataNode &root, std::string_view key) {
  static const std::vector<DataNode> nothing;
  const DataNode *found = root.find(key);
  return found ? found->members() : nothing;
}

} // namespace

DialectFile::DialectFile(DataFile file) : source(std::move(file)), root(DataNode::parse(source)) {
  if (!isDialectName(dialect()))
    root.at("dialect").fail("needs the word before the first dot of the dialect's ops");
  DialectInfo checkedDialect;
  TypeInfos checkedTypes;
  applyTo(checkedDialect);
  applyTo(checkedTypes);
  for (const DataNode &entry : entriesOf(root, "ops")) {
    OpInfo checked;
    applyEntry(entry, checked);
    // A name may be written with its dialect or without.
    for (patterns.emplace_back(); std::string_view name : splitAtAny(entry.key(), " ")) {
      patterns.back().emplace_back(name);
      if (consume(name, dialect() + '.'))
        patterns.back().emplace_back(name);
    }
  }
}

void DialectFile::applyTo(DialectInfo &info) const {
  const std::map<std::string_view, std::vector<std::string> *> lists{
      {"converters", &info.converters},
      {"partialConverters", &info.partialConverters},
      {"producers", &info.producers},
      {"finalizers", &info.finalizers},
      {"companions", &info.companions},
      {"quietAttributes", &info.quietAttributes},
      {"marks", &info.marks}};
  info.name = dialect();
  for (const DataNode &field : root.members()) {
    const std::string &key = field.key();
    if (auto list = lists.find(key); list != lists.end())
      append(*list->second, field);
    else if (key == "title" || key == "elementConversion")
      (key == "title" ? info.title : info.elementConversion) = field.text();
    else if (key == "level")
      info.level = DialectInfo::Level(field.choice({"source", "common", "final", "script"}));
    else if (key == "colour")
      info.colour = colourIn(field);
    else if (key == "highLevel" || key == "aliases")
      (key == "aliases" ? info.hasAliases : info.isHighLevel) = field.flag();
    else if (key == "route")
      applyRoute(field, info.route ? *info.route : info.route.emplace());
    else if (key == "advice")
      for (const DataNode &words : field.members())
        info.advice[words.key()] = words.text();
    else if (!isOneOf(key, {"dialect", "ops", "types", "note"}))
      field.failAsUnknownKey(concat("dialect, ops, types, title, level, colour, ",
                                    join(lists | std::views::keys, ", "),
                                    ", elementConversion, advice, highLevel, aliases, route, note"));
  }
}

void DialectFile::applyTo(TypeInfos &types) const {
  for (const DataNode &entry : entriesOf(root, "types"))
    for (std::string_view name : splitAtAny(entry.key(), " ")) {
      if (!name.starts_with(concat('!', dialect(), '.')) && name != dialect())
        entry.fail(concat("needs the type as the IR spells it, without parameters, such as \"!", dialect(),
                          ".buffer\""));
      applyType(entry, types[std::string(name)]);
    }
}

bool DialectFile::applyTo(OpInfo &info, std::string_view mnemonic) const {
  bool isDescribed = false;
  for (size_t i = 0; i < patterns.size(); ++i)
    if (matchesAny(mnemonic, patterns[i])) {
      applyEntry(entriesOf(root, "ops")[i], info);
      isDescribed = true;
    }
  return isDescribed;
}

} // namespace lowerscope
