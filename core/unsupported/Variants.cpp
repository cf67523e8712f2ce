// The forms of a probe that differ from it in one thing. They are made as text, and the tool is the judge of
// which are valid.
#include "core/explain/ShapeTables.h"
#include "core/ir/Number.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"
#include "core/unsupported/Probe.h"

namespace lowerscope {
namespace {

using TypeEdit = std::function<std::string(const Type &)>;

/// Puts what `edit` gives in the place of each type. Empty text keeps one.
std::string editTypes(std::string_view text, const TypeEdit &edit) {
  std::string out;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    bool isName = isLetter(text[at]) || text[at] == '!';
    end = text[at] == '"'   ? skipString(text, at)
          : text[at] == '%' ? skipValueName(text, at)
          : isName          ? skipIdentifier(text, at + 1)
                            : at + 1;
    if (size_t closed = isName && end < text.size() && text[end] == '<' ? skipBrackets(text, end) : npos;
        closed != npos && (looksShaped(text.substr(at, closed - at)) || text.substr(at, end - at) == "array"))
      end = closed;
    std::string edited = isName ? edit(parseType(text.substr(at, end - at))) : "";
    out += edited.empty() ? text.substr(at, end - at) : edited;
  }
  return out;
}

/// An op in generic form, in the pieces that its operands and results are spelled in.
struct OpText {
  std::string head, middle; ///< From its name to its operands, and from there to their types.
  std::vector<std::string> operands, types;
  std::string results, resultTypes;

  explicit OpText(std::string_view text) {
    size_t name = text.find('"'), open = skipString(text, name),
           close = std::min(skipBrackets(text, open), text.size());
    size_t signature = std::min(findTopLevel(text, " : (", close), text.size() - 3) + 3,
           arrow = std::min(skipBrackets(text, signature), text.size());
    results = text.substr(0, name);
    head = text.substr(name, open - name);
    middle = text.substr(close, signature - close);
    resultTypes = text.substr(arrow);
    for (auto [list, pieces] : {std::pair(&operands, text.substr(open, close - open)),
                                {&types, text.substr(signature, arrow - signature)}})
      for (std::string_view piece : splitTopLevel(unwrap(pieces, '(')))
        list->emplace_back(piece);
    types.resize(operands.size());
  }

  std::string text() const {
    return concat(results, head, '(', join(operands, ", "), ')', middle, '(', join(types, ", "), ')',
                  resultTypes);
  }
};

} // namespace

class Probe::Varier {
public:
  explicit Varier(const Probe &probe)
      : probe(probe), body(readIr(verbatim(probe.body))), op(body->children(none).back()) {}

  std::vector<Variant> variants() {
    varyConstants();
    varyAttributes();
    varyFunction();
    varyElements();
    varySizes();
    varyRanks();
    varyBody();
    return std::move(found);
  }

  std::vector<Probe> renamings(std::string_view from, std::string_view to) const {
    OpText renamed(replaceAll(wholeOp(), concat('"', from, '"'), concat('"', to, '"')));
    std::vector<OpText> forms{renamed};
    if (!body->ops[op].hasRegions() && renamed.middle != " : ") {
      renamed.middle = " : ";
      forms.insert(forms.begin(), renamed);
    }
    if (!renamed.operands.empty()) {
      OpText fewer = renamed, more = renamed;
      fewer.operands.pop_back();
      fewer.types.pop_back();
      more.operands.push_back(renamed.operands.back());
      more.types.push_back(renamed.types.back());
      forms.insert(forms.end(), {fewer, more});
    }
    std::vector<Probe> all;
    for (OpText &form : forms) {
      all.push_back(with(op, form.text()));
      if (probe.results.size() > 1) {
        form.results = "%first = ";
        form.resultTypes = " -> " + probe.results[0].type;
        all.push_back(with(op, form.text()));
        all.back().results = {{"%first", probe.results[0].type}};
      }
    }
    return all;
  }

private:
  std::string_view wholeOp() const { return body->text(body->ops[op].span); }

  Probe with(OpId replaced, std::string_view text, std::string_view definitions = {}) const {
    Probe changed = probe;
    changed.body.replace(body->ops[replaced].span.begin, body->ops[replaced].span.size(), text)
        .insert(0, definitions);
    return changed;
  }

  void add(std::optional<Probe> variant, std::string change, std::string_view wrong = {},
           std::string_view right = {}) {
    if (variant && seen.insert(variant->key()).second)
      found.push_back({std::move(*variant), {std::move(change), shorten(wrong, 200), shorten(right, 200)}});
  }

  /// Such as `false`, or for a constant that holds nothing its type.
  std::string spell(OpId constant) const {
    std::vector<Attribute> held = body->attributes(constant);
    return held.size() == 1 ? attributeWithoutType(held[0].value)
                            : std::string(body->results(constant)[0].type);
  }

  void varyConstants() {
    add(probe.withStaticShapes(2), "once its shapes are static");
    add(probe.withStaticOperands(32), "once its shapes are static");
    for (int value : {2, 1})
      add(probe.withConstantScalars(value), "once its scalar operands are constant");
    for (int i = 0; i < body->operands(op).size(); ++i) {
      const Operand &operand = body->operands(op)[i];
      if (i > 0)
        add(probe.withConstantTensor(i), concat("once operand ", i, " is constant"));
      if (OpId definer = body->definer(operand.value);
          definer != none && isConstant(body->ops[definer]) && !looksShaped(operand.type))
        varyOperand(i, definer);
    }
  }

  void varyOperand(int index, OpId constant) {
    auto replace = [&](std::string_view name, std::string_view type, const std::string &definition,
                       std::string_view value) {
      OpText edited(wholeOp());
      std::tie(edited.operands.at(index), edited.types.at(index)) = std::pair(name, type);
      add(with(op, edited.text(), definition), concat("with ", shorten(value, 40), " in place of ",
                                                      shorten(spell(constant), 40), " as operand ", index));
    };
    std::string_view type = body->results(constant)[0].type;
    for (const ConstantBuilder &builder : Registered<ConstantBuilder>::all())
      for (int value : {1, 0, 2})
        if (std::string made = builder.scalar(type, value); !made.empty())
          replace("%other", type, concat("%other = ", made, '\n'), made.substr(made.find(' ') + 1));
    for (OpId other : body->children(none))
      if (other != op && isConstant(body->ops[other]) && !looksShaped(body->results(other)[0].type) &&
          body->results(other)[0].type != type)
        replace(body->results(other)[0].name, body->results(other)[0].type, "", spell(other));
  }

  void varyAttributes() {
    for (const Attribute &attribute : body->attributes(op)) {
      if (contains(attribute.name, "egment") || attribute.name.starts_with("sym_"))
        continue;
      std::string written = attribute.value.empty() ? attribute.name
                                                    : concat(attribute.name, " = ", attribute.value),
                  value = attribute.value;
      std::vector<std::string> others;
      if (isOneOf(value, {"true", "false"}))
        others = {value == "true" ? "false" : "true"};
      for (int number : {1, 0, 2}) {
        size_t colon = std::min(value.find(" : "), value.size());
        if (std::optional<Integers> list = value.starts_with("array<") ? parseIntegers(value) : std::nullopt;
            list && !list->empty())
          others.push_back(concat(value.substr(0, value.find(':')), ": ",
                                  join(Integers(list->size(), number), ", "), '>'));
        else if (parseInteger(value.substr(0, colon)))
          others.push_back(concat(number, value.substr(colon)));
      }
      for (const std::string &other : others) {
        std::string right = concat(attribute.name, " = ", other);
        add(with(op, replaceAll(wholeOp(), written, right)), concat("with another ", attribute.name), written,
            right);
      }
      for (const std::string &entry : {written + ", ", ", " + written, written})
        if (contains(wholeOp(), entry)) {
          add(with(op, replaceAll(wholeOp(), entry, "")), concat("without ", attribute.name), written);
          break;
        }
    }
  }

  /// A number on the function may be a version, from which on the op is known.
  void varyFunction() {
    constexpr int mostVersions = 12;
    std::string_view all = probe.functionAttributes;
    for (std::string_view entry :
         splitTopLevel(unwrap(all.substr(std::min(all.find('{'), all.size())), '{'))) {
      size_t value = std::min(entry.find(" = "), entry.size()),
             type = std::min(entry.find(" : ", value), entry.size());
      std::optional<int64_t> number =
          value + 3 < type ? parseInteger(entry.substr(value + 3, type - value - 3)) : std::nullopt;
      for (int more = 1; number && *number < INT32_MAX && more <= mostVersions; ++more) {
        Probe changed = probe;
        changed.functionAttributes =
            replaceAll(all, entry, concat(entry.substr(0, value), " = ", *number + more, entry.substr(type)));
        add(std::move(changed), concat("once the function's ", unquote(entry.substr(0, value)), " is ",
                                       *number + more, " in place of ", *number));
      }
    }
  }

  void varySizes() {
    std::set<int64_t> sizes;
    editTypes(probe.text(0), [&](const Type &type) {
      std::ranges::transform(type.dims, std::inserter(sizes, sizes.end()), &Dim::size);
      return std::string();
    });
    addEdited(
        [](const Type &type) { return type.isShaped() && !type.ranked ? withDims(type, {Dim{2}}) : ""; },
        [](const Type &, const Type &) { return "once its rank is known"; });
    for (int64_t from : sizes)
      for (int64_t to : from == Dim::dynamic ? Integers() : Integers{4, 8, 2})
        addEdited(
            [&](const Type &type) {
              std::vector<Dim> dims = type.dims;
              std::ranges::replace(dims, Dim{from}, Dim{to});
              return dims == type.dims ? "" : withDims(type, dims);
            },
            [&](const Type &, const Type &) { return concat("with size ", to, " in place of ", from); });
  }

  /// The difference that is shown is that of the first type which the edit changes.
  void addEdited(const TypeEdit &edit,
                 const std::function<std::string(const Type &from, const Type &to)> &describe) {
    std::string wrong, right;
    TypeEdit noting = [&](const Type &type) {
      std::string edited = edit(type);
      if (!edited.empty() && edited != type.text &&
          (wrong.empty() || (!looksShaped(wrong) && type.isShaped())))
        std::tie(wrong, right) = std::pair(type.text, edited);
      return edited;
    };
    Probe changed = probe;
    for (std::vector<Argument> *values : {&changed.arguments, &changed.results})
      for (Argument &value : *values)
        value.type = editTypes(value.type, noting);
    // A global has its type after its value.
    editTypes(body->attribute(op, "type").value_or(""), noting);
    changed.body = editTypes(probe.body, noting);
    if (!wrong.empty())
      add(std::move(changed), describe(parseType(wrong), parseType(right)), wrong, right);
  }

  void varyElements() {
    std::set<std::string> elements;
    editTypes(probe.text(0), [&](const Type &type) {
      if (type.isShaped())
        elements.emplace(type.element);
      return std::string();
    });
    for (const std::vector<Argument> *values : {&probe.arguments, &probe.results})
      for (const Argument &value : *values)
        elements.emplace(elementOf(parseType(value.type)));
    for (const std::string &from : elements) {
      bool isFloat = parseNumber(from).kind == Number::Float;
      if (parseNumber(from).kind == Number::Other && !from.starts_with("complex<"))
        continue;
      for (std::string_view to : isFloat || from.starts_with('c')
                                     ? std::array{"f32", "f64", "f16", "i32", "si32"}
                                     : std::array{"i32", "si32", "i64", "si64", "f32"})
        for (bool hasScalars : {false, true})
          addEdited(
              [&](const Type &type) {
                if (!type.isShaped())
                  return std::string(hasScalars && type.text == from ? to : "");
                return type.element == from ? std::string(type.text).replace(
                                                  type.element.data() - type.text.data(), from.size(), to)
                                            : "";
              },
              [&](const Type &, const Type &) { return concat("with ", to, " in place of ", from); });
    }
  }

  void varyRanks() {
    std::set<int> ranks;
    editTypes(probe.text(0), [&](const Type &type) {
      if (type.ranked)
        ranks.insert(type.rank());
      return std::string();
    });
    // The types of one rank, and then all of them.
    std::vector<int> choices(ranks.begin(), ranks.end());
    choices.push_back(none);
    for (int change : {1, -1, 2, -2})
      for (int rank : choices)
        addEdited(
            [&](const Type &type) {
              if (!type.ranked || (rank != none && type.rank() != rank) || type.rank() + change < 0)
                return std::string();
              std::vector<Dim> dims(type.dims.begin() + std::max(0, -change), type.dims.end());
              dims.insert(dims.begin(), std::max(0, change), Dim{1});
              return withDims(type, dims);
            },
            [](const Type &from, const Type &to) {
              return concat("with rank ", to.rank(), " in place of rank ", from.rank());
            });
  }

  void varyBody() {
    constexpr int mostSwaps = 16;
    for (OpId inner = op + 1; inner < std::min(body->ops[op].end, op + mostSwaps); ++inner)
      if (std::span<const Operand> operands = body->operands(inner); operands.size() == 2 &&
                                                                     operands[0].type == operands[1].type &&
                                                                     body->ops[inner].results.size() == 1) {
        OpText swapped(body->text(body->ops[inner].span));
        std::swap(swapped.operands.at(0), swapped.operands.at(1));
        add(with(inner, swapped.text()),
            concat("with the operands of the ", body->ops[inner].name, " in its body swapped"));
      }
  }

  const Probe &probe;
  SnapshotPtr body;
  OpId op;
  std::set<std::string> seen{probe.key()};
  std::vector<Variant> found;
};

std::vector<Probe::Variant> Probe::variants() const {
  return Varier(*this).variants();
}

std::vector<Probe> Probe::renamings(std::string_view from, std::string_view to) const {
  return Varier(*this).renamings(from, to);
}

} // namespace lowerscope
