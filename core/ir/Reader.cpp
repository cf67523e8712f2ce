#include "core/ir/Reader.h"

#include "core/dialects/func/Names.h"
#include "core/ir/OpBoundary.h"
#include "core/ir/OpSignature.h"
#include "core/ir/SameIr.h"
#include "core/ir/Scan.h"
#include "core/ir/Scopes.h"
#include "core/opinfo/Registry.h"
#include "core/support/Blocking.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// What is gathered while passing over one op's text.
struct OpInProgress {
  OpId id = none;
  std::string own;    ///< The text after the name, without regions, comments and locations.
  std::string masked; ///< The same without value names and white space, for the hash.
  /// Operands, and in custom form the arguments of the next region.
  struct Mention {
    Operand operand;
    bool isAssigned = false; ///< `%i = ...`
    ValueId initial = none;  ///< The value that it is assigned.
  };
  std::vector<Mention> mentions;
  std::vector<std::string_view> successors;
  std::vector<Span> regions;
  int depth = 0;

  void restart(OpId next) {
    id = next;
    own.clear();
    masked.clear();
    mentions.clear();
    successors.clear();
    regions.clear();
    depth = 0;
  }
};

class Reader {
public:
  bool guessesTypes = true;

  explicit Reader(Snapshot &snapshot) : out(snapshot), text(snapshot.text()) {}

  void run() {
    if (text.starts_with(byteOrderMark))
      at = lineStart = counted = 3;
    // About one op on each line, unless the lines are blank.
    size_t lines = std::min<size_t>(std::ranges::count(text, '\n'), text.size() / 16);
    out.ops.reserve(lines);
    out.values.reserve(lines);
    out.allOperands.reserve(2 * lines);
    readRegionBody(none, 0, {}, 0);
    for (Operand &operand : out.allOperands)
      if (operand.type.empty() && operand.value != none)
        operand.type = out.values[operand.value].type;
    out.indexUses();
    out.aliasNames = out.aliases.empty() ? out.ir->aliasNames : AliasNames::of(out.aliases);
  }

private:
  char peek(size_t ahead = 0) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }

  /// Positions must be asked for in increasing order.
  int lineOf(size_t position) {
    for (size_t next; counted < position && (next = text.substr(0, position).find('\n', counted)) != npos;) {
      ++line;
      counted = lineStart = next + 1;
    }
    counted = std::max(counted, position);
    return line;
  }

  /// Bracketed text that may be left open. One open bracket would otherwise cost a scan to the end
  /// of the text for each that follows.
  size_t skipGroup(size_t open) {
    size_t end = skipBrackets(sawOpenGroup ? text.substr(0, open + 512) : text, open);
    sawOpenGroup |= end == npos;
    return end == npos ? open + 1 : end;
  }

  std::string_view keepType(std::string_view type) {
    return out.aliases.empty() ? out.keep(type) : out.keep(out.aliases.expand(type));
  }

  /// Reads up to the region's closing brace, or to the end of the text.
  void readRegionBody(OpId parent, int region, const std::vector<Value> &headerArguments, int nesting) {
    if (nesting > limits::nesting)
      throw UserError(concat("Regions nest more than ", limits::nesting, " deep on line ", lineOf(at),
                             ", which is more than Lowerscope reads."));
    size_t scopeMark = scopes.mark(), firstUnresolved = unresolved.size(), firstJump = jumps.size();
    std::unordered_map<std::string_view, BlockId> labels;
    BlockId block = none;
    auto startBlock = [&](std::string_view label, const std::vector<Value> &arguments) {
      int index = block == none ? 0 : out.blocks[block].index + 1;
      block = labels[label] =
          addBlock({.label = label, .parent = parent, .region = region, .index = index}, arguments);
    };

    while ((at = skipBlank(text, at)) < text.size() && (peek() != '}' || parent == none)) {
      if (peek() == '^') {
        std::string_view label = text.substr(at, skipValueName(text, at) - at);
        at += label.size();
        std::vector<Value> arguments = readBlockArguments();
        startBlock(label, block == none && arguments.empty() ? headerArguments : arguments);
      } else if (text.substr(at).starts_with("{-#")) {
        size_t end = text.find("#-}", at);
        at = end == npos ? text.size() : end + 3;
      } else if (Aliases::findDefinition(text.substr(at)) != npos) {
        readAlias();
      } else if (isLetter(peek()) || peek() == '"' || skipResultList(text, at) != npos) {
        if (block == none)
          startBlock({}, headerArguments);
        readOp(parent, block, nesting);
        out.blocks[block].ops.end = out.ops.size();
      } else {
        at = std::min(text.find('\n', at), text.size());
      }
    }

    // Values and blocks may be used above their definition.
    auto resolve = [&](int operand) {
      return (out.allOperands[operand].value = scopes.find(out.allOperands[operand].name)) != none;
    };
    unresolved.erase(std::remove_if(unresolved.begin() + firstUnresolved, unresolved.end(), resolve),
                     unresolved.end());
    for (; jumps.size() > firstJump; jumps.pop_back())
      if (auto found = labels.find(jumps.back().second); found != labels.end())
        out.allSuccessors[jumps.back().first] = found->second;
    scopes.unwindTo(scopeMark);
  }

  BlockId addBlock(Block block, const std::vector<Value> &arguments) {
    BlockId id = out.blocks.size();
    block.ops.begin = block.ops.end = out.ops.size();
    block.arguments.begin = block.arguments.end = out.values.size();
    for (const Value &argument : arguments) {
      scopes.define(argument.name, {block.arguments.end, block.arguments.end + 1});
      out.values.push_back({.name = argument.name,
                            .type = argument.type,
                            .op = none,
                            .block = id,
                            .index = block.arguments.size(),
                            .isGuessed = argument.isGuessed});
      ++block.arguments.end;
    }
    out.blocks.push_back(block);
    return id;
  }

  std::vector<Value> readBlockArguments() {
    std::vector<Value> arguments;
    if (at = skipBlank(text, at); peek() == '(') {
      size_t end = skipGroup(at);
      for (std::string_view argument : splitTopLevel(unwrap(text.substr(at, end - at), '(')))
        if (size_t colon = argument.find(':'); colon != npos)
          arguments.push_back({.name = trim(argument.substr(0, colon)),
                               .type = keepType(leadingType(argument.substr(colon + 1)))});
      at = skipBlank(text, end);
    }
    if (peek() == ':')
      ++at;
    return arguments;
  }

  void readAlias() {
    size_t start = at;
    at = skipBlank(text, at + Aliases::findDefinition(text.substr(at)) + 1);
    while (at < text.size() && peek() != '\n' && !text.substr(at).starts_with("//")) {
      char c = peek();
      at = c == '"'                                       ? skipString(text, at)
           : c == '(' || c == '[' || c == '{' || c == '<' ? skipGroup(at)
                                                          : at + 1;
    }
    out.aliases.define(text.substr(start, at - start));
  }

  /// Makes the values of `%a, %b:2 =`, and returns the names to define once the op has ended.
  std::vector<std::pair<std::string_view, Span>> readResults(OpId op, size_t end) {
    std::vector<std::pair<std::string_view, Span>> groups;
    int first = out.values.size();
    for (; at < end; at = skipBlank(text, at)) {
      if (peek() != '%') {
        ++at;
        continue;
      }
      std::string_view name = text.substr(at, skipValueName(text, at) - at);
      at += name.size();
      int64_t count = 1;
      if (peek() == ':') {
        size_t digits = at + 1;
        at = skipIdentifier(text, digits);
        count = parseInteger(text.substr(digits, at - digits)).value_or(1);
      }
      // Every result costs at least a character somewhere, so more than that is not real.
      if (count > 1 && count + out.values.size() > text.size() + 1024)
        count = 1;
      groups.emplace_back(name, Span{int(out.values.size()), int(out.values.size() + count)});
      for (int i = 0; i < count; ++i)
        out.values.push_back({.name = count == 1 ? name : out.keep(concat(name, '#', i)),
                              .type = {},
                              .op = op,
                              .block = none,
                              .index = int(out.values.size()) - first});
    }
    return groups;
  }

  std::string_view qualify(std::string_view name, OpId parent) {
    if (contains(name, "."))
      return name;
    if (std::string full = concat(builtin::dialect, '.', name);
        isOneOf(full, {builtin::moduleOp, builtin::unrealizedCastOp}))
      return out.keep(full);
    while (parent != none && out.ops[parent].symbol.empty())
      parent = out.ops[parent].parent;
    return out.keep(concat(
        parent == none || name == func::dialect ? func::dialect : out.ops[parent].dialect(), '.', name));
  }

  const OpInfo *infoOf(std::string_view name) {
    const OpInfo *&known = infos[name];
    if (!known)
      known = &opInfo(name);
    return known;
  }

  void readOp(OpId parent, BlockId block, int nesting) {
    if (nesting == inProgress.size())
      inProgress.emplace_back();
    OpInProgress &state = inProgress[nesting];
    state.restart(out.ops.size());
    Op op{.parent = parent, .block = block};
    op.span.begin = at;
    op.line = lineOf(at);
    size_t indent = at - lineStart;
    op.results.begin = out.values.size();
    auto resultNames = readResults(state.id, peek() == '%' ? skipResultList(text, at) : at);
    op.results.end = out.values.size();
    op.nameLine = lineOf(at);
    op.nameColumn = at - lineStart + 1;
    op.isGeneric = peek() == '"';
    size_t nameEnd = op.isGeneric ? skipString(text, at) : skipIdentifier(text, at);
    std::string_view spelled = text.substr(at, nameEnd - at);
    op.name = op.isGeneric ? out.keep(unquote(spelled)) : qualify(spelled, parent);
    op.info = infoOf(op.name);
    at = op.span.end = nameEnd;
    if (!op.isGeneric)
      op.symbol = leadingSymbol();
    out.ops.push_back(op);

    readOpText(state, indent, nesting);
    finishOp(state);
    for (auto [name, values] : resultNames)
      scopes.define(name, values);
  }

  /// The `@name` that follows an op's name and keywords such as `private`.
  std::string_view leadingSymbol() const {
    size_t next = at;
    while (next < text.size() && (text[next] == ' ' || text[next] == '\t' || isLetter(text[next])))
      ++next;
    if (next + 1 >= text.size() || text[next] != '@')
      return {};
    size_t end = text[next + 1] == '"' ? skipString(text, next + 1) : skipValueName(text, next);
    return text.substr(next + 1, end - next - 1);
  }

  /// Passes over everything after the op's name.
  void readOpText(OpInProgress &state, size_t indent, int nesting) {
    auto take = [&](size_t end) {
      std::string_view token = text.substr(at, end - at);
      state.own += token;
      state.masked += token;
      at = end;
    };
    while (at < text.size()) {
      char c = peek();
      if (isSpace(c) || (c == '/' && peek(1) == '/')) {
        size_t next = skipBlank(text, at);
        if (endsOp(state, next, indent))
          return;
        state.own += ' ';
        at = next;
        continue;
      }
      if (c == '}' && state.depth == 0)
        return;
      if (c == '%') {
        readMention(state);
      } else if (c == '^') {
        state.successors.push_back(text.substr(at, skipValueName(text, at) - at));
        at += state.successors.back().size();
        state.masked += '^';
      } else if (c == '"') {
        take(skipString(text, at));
      } else if (c == '<' && peek(1) != '=' && peek(1) != ' ' && peek(1) != '-') {
        take(skipGroup(at));
      } else if (c == '{' && opensRegion(text, at)) {
        readRegion(state, nesting);
      } else if (text.substr(at).starts_with("loc(") && !state.masked.ends_with('=')) {
        size_t end = skipGroup(at + 3);
        if (state.depth == 0)
          out.ops[state.id].location = unwrap(text.substr(at + 3, end - at - 3), '(');
        at = end;
      } else if (isIdentifierChar(c)) {
        take(skipIdentifier(text, at));
      } else {
        if (c == '(' || c == '[' || c == '{')
          ++state.depth;
        if (c == ')' || c == ']' || c == '}')
          state.depth = std::max(0, state.depth - 1);
        take(at + 1);
      }
      out.ops[state.id].span.end = at;
    }
  }

  /// Whether the token at `next`, after white space, belongs to another op.
  bool endsOp(const OpInProgress &state, size_t next, size_t indent) const {
    if (next == text.size())
      return true;
    size_t newline = text.substr(at, next - at).rfind('\n');
    if (newline != npos && state.depth == 0)
      return !state.masked.ends_with(',') && !state.masked.ends_with(':') && !state.masked.ends_with("->") &&
             startsStatement(text, next, next - (at + newline + 1) > indent);
    // A result and a full op name start an op even within a line, or after a bracket was left open.
    if (text[next] != '%' || (newline == npos && state.depth > 0) || state.masked.ends_with(','))
      return false;
    size_t name = skipResultList(text, next);
    return name != npos &&
           (text[name] == '"' || contains(text.substr(name, skipIdentifier(text, name) - name), "."));
  }

  void readMention(OpInProgress &state) {
    size_t end = skipValueName(text, at);
    if (end < text.size() && text[end] == '#')
      end = skipIdentifier(text, end + 1);
    std::string_view name = text.substr(at, end - at);
    OpInProgress::Mention mention{{scopes.find(name), name}};
    if (!state.mentions.empty() && state.masked.ends_with("%="))
      state.mentions.back().initial = mention.operand.value;
    size_t next = skipBlank(text, end);
    mention.isAssigned = text.substr(next).starts_with('=');
    if (mention.operand.value == none && state.depth > 0 && text.substr(next).starts_with(':'))
      mention.operand.type = keepType(leadingType(text.substr(next + 1, 1 << 16)));
    state.mentions.push_back(mention);
    state.own += '%';
    state.masked += '%';
    at = end;
  }

  void readRegion(OpInProgress &state, int nesting) {
    // Custom forms name a region's arguments among the operands: they are the names not yet in scope.
    std::vector<Value> arguments;
    if (!out.ops[state.id].isGeneric) {
      std::erase_if(state.mentions, [&](const OpInProgress::Mention &mention) {
        const Operand &operand = mention.operand;
        if (operand.value != none && !mention.isAssigned)
          return false;
        bool isCounter = operand.type.empty() && out.ops[state.id].is(Trait::Loop);
        arguments.push_back({.name = operand.name,
                             .type = mention.initial != none ? out.values[mention.initial].type
                                     : isCounter             ? "index"
                                                             : operand.type});
        arguments.back().isGuessed = mention.initial != none && out.values[mention.initial].isGuessed;
        return true;
      });
    }
    int begin = ++at;
    readRegionBody(state.id, state.regions.size(), arguments, nesting + 1);
    state.regions.push_back({begin, int(at)});
    at = std::min(at + 1, text.size());
    state.own += "{}";
    state.masked += "{}";
  }

  void finishOp(OpInProgress &state) {
    Op &op = out.ops[state.id];
    op.end = out.ops.size();
    op.lastLine = lineOf(op.span.end - 1);
    if (op.location.empty())
      op.location = out.ir->locationAt(op.lastLine);
    op.regions.begin = out.allRegions.size();
    out.allRegions.insert(out.allRegions.end(), state.regions.begin(), state.regions.end());
    op.regions.end = out.allRegions.size();

    op.successors.begin = out.allSuccessors.size();
    for (std::string_view label : state.successors) {
      jumps.emplace_back(out.allSuccessors.size(), label);
      out.allSuccessors.push_back(none);
    }
    op.successors.end = out.allSuccessors.size();

    op.operands.begin = out.allOperands.size();
    for (const OpInProgress::Mention &mention : state.mentions) {
      if (mention.operand.value == none)
        unresolved.push_back(out.allOperands.size());
      out.allOperands.push_back(mention.operand);
    }
    op.operands.end = out.allOperands.size();

    if (!out.aliases.empty()) {
      state.own = out.aliases.expand(state.own);
      state.masked = out.aliases.expand(state.masked);
      std::erase_if(state.masked, isSpace);
    } else if (contains(state.masked, " ") || contains(state.masked, "\n")) {
      std::erase_if(state.masked, isSpace);
    }
    dropSpellingNoise(state.masked);
    for (auto data = out.ir->weights.lower_bound(op.line);
         !op.hasRegions() && data != out.ir->weights.end() && data->first <= op.lastLine; ++data)
      op.weightsHash = hashText(concat(data->second), op.weightsHash) | 1;
    (op.isGeneric ? op.genericHash : op.customHash) = hashText(state.masked, hashText(op.name)) | 1;

    std::vector<std::string_view> resultTypes;
    bool isGuess = false;
    if (op.isGeneric)
      resultTypes = applyGenericSignature(op, state.own);
    else if (op.results.size() > 0 && guessesTypes)
      resultTypes = guessResultTypes(*op.info, state.own, op.results.size(), isGuess);
    for (int i = 0; i < op.results.size() && i < resultTypes.size(); ++i) {
      out.values[op.results.begin + i].type = out.keep(resultTypes[i]);
      out.values[op.results.begin + i].isGuessed = isGuess && !resultTypes[i].empty();
    }
    settleGuesses(state.id, state.own);
    if (op.is(Trait::Placeholder))
      nameAfterWhatItStandsFor(op, state.own);
    // Ops that compute or call only refer to a symbol.
    if (!op.hasRegions() && (op.results.size() > 0 || op.is(Trait::Call)))
      op.symbol = {};
  }

  void nameAfterWhatItStandsFor(Op &op, std::string_view own) {
    for (std::string_view entry : op.isGeneric ? splitTopLevel(op.genericAttributes) : std::vector{trim(own)})
      if ((!op.isGeneric || consume(entry, "name = ")) && entry.starts_with('"') && skipString(entry, 0) > 2)
        op.name = out.keep(unquote(entry.substr(0, skipString(entry, 0))));
  }

  /// A user that states its operands' types knows better than a guess.
  void settleGuesses(OpId id, std::string_view own) {
    std::span<const Operand> operands = out.operands(id);
    auto isOpen = [&](const Operand &use) { return use.value != none && out.values[use.value].isGuessed; };
    if (std::ranges::none_of(operands, isOpen))
      return;
    const Op &op = out.ops[id];
    std::vector<std::string_view> stated = op.isGeneric ? readGenericSignature(own).operandTypes
                                                        : statedOperandTypes(*op.info, own, operands.size());
    for (size_t i = 0; i < std::min(stated.size(), operands.size()); ++i) {
      if (!isOpen(operands[i]) || stated[i].empty())
        continue;
      out.values[operands[i].value].type = out.keep(stated[i]);
      out.values[operands[i].value].isGuessed = false;
    }
  }

  /// Returns the result types.
  std::vector<std::string_view> applyGenericSignature(Op &op, std::string_view own) {
    GenericSignature signature = readGenericSignature(own);
    for (int i = 0; i < op.operands.size() && i < signature.operandTypes.size(); ++i)
      out.allOperands[op.operands.begin + i].type = out.keep(signature.operandTypes[i]);
    std::string_view attributes = op.genericAttributes = out.keep(join(signature.dictionaries, ", "));
    constexpr std::string_view key = "sym_name = ";
    if (size_t found = contains(attributes, key) ? findTopLevel(attributes, key) : npos; found != npos) {
      size_t quote = found + key.size();
      op.symbol = attributes.substr(quote, skipString(attributes, quote) - quote);
      if (op.symbol.size() > 2 && isLetter(op.symbol[1]) &&
          skipIdentifier(op.symbol, 1) == op.symbol.size() - 1)
        op.symbol = op.symbol.substr(1, op.symbol.size() - 2);
    }
    return std::move(signature.resultTypes);
  }

  Snapshot &out;
  std::string_view text;
  size_t at = 0;
  size_t counted = 0, lineStart = 0;
  int line = 1;
  bool sawOpenGroup = false;
  Scopes scopes;
  std::unordered_map<std::string_view, const OpInfo *>
      infos;                           ///< So that the registry is locked once for each name.
  std::deque<OpInProgress> inProgress; ///< By nesting, so that each op uses the buffers of the one before.
  std::vector<int> unresolved;
  std::vector<std::pair<int, std::string_view>> jumps;
};

std::shared_ptr<Snapshot> read(IrTextPtr ir, bool guessesTypes) {
  mayBlock("read IR");
  if (ir->text.size() > limits::stepBytes)
    throw UserError("One step's text is over 1 GB, which is more than Lowerscope reads. Print it with "
                    "--mlir-elide-elementsattrs-if-larger=1024.");
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->ir = std::move(ir);
  Reader reader(*snapshot);
  reader.guessesTypes = guessesTypes;
  reader.run();
  return snapshot;
}

} // namespace

std::shared_ptr<Snapshot> readIr(IrTextPtr ir) {
  return read(std::move(ir), true);
}

SnapshotPtr readUntyped(IrTextPtr ir) {
  return read(std::move(ir), false);
}

} // namespace lowerscope
