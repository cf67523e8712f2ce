#include "core/ir/OpSignature.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"

namespace lowerscope {
namespace {

size_t findLastTopLevel(std::string_view text, std::string_view needle) {
  size_t last = npos;
  for (size_t at = findTopLevel(text, needle); at != npos;
       at = findTopLevel(text, needle, at + needle.size()))
    last = at;
  return last;
}

/// The types in `(a, b)` or `a, b`, whatever follows them.
std::vector<std::string_view> typeList(std::string_view text) {
  text = trim(text);
  if (text.starts_with('('))
    text = unwrap(text.substr(0, skipBrackets(text, 0)), '(');
  std::vector<std::string_view> types = splitTopLevel(text);
  for (std::string_view &type : types) {
    // A port has its name in front, as in `sum: i8`.
    if (size_t name = type.starts_with('"') ? skipString(type, 0) : skipIdentifier(type, 0);
        type.substr(name).starts_with(": "))
      type.remove_prefix(name + 2);
    type = leadingType(type);
  }
  return types;
}

} // namespace

std::string_view leadingType(std::string_view text) {
  text = trim(text);
  if (text.starts_with('(')) { // A function type.
    size_t arrow = skipBrackets(text, 0);
    if (arrow == npos || !text.substr(arrow).starts_with(" -> "))
      return text.substr(0, arrow);
    size_t result = arrow + 4;
    if (text.substr(result).starts_with('('))
      return text.substr(0, skipBrackets(text, result));
    return text.substr(0,
                       result + leadingType(text.substr(result, text.find(" -> ", result) - result)).size());
  }
  size_t end = skipIdentifier(text, text.starts_with('!') ? 1 : 0);
  if (end < text.size() && text[end] == '<')
    end = skipBrackets(text, end);
  return text.substr(0, end);
}

GenericSignature readGenericSignature(std::string_view ownText) {
  GenericSignature signature;
  size_t at = 0;
  while (at < ownText.size() && ownText[at] != ':') {
    char c = ownText[at];
    if (c != '(' && c != '[' && c != '{' && c != '<') {
      ++at;
      continue;
    }
    size_t end = skipBrackets(ownText, at);
    std::string_view group = ownText.substr(at, end == npos ? 0 : end - at);
    if (group.size() > 2 && (c == '{' || c == '<'))
      signature.dictionaries.push_back(unwrap(unwrap(group, '<'), '{'));
    at = end;
  }
  if (at >= ownText.size())
    return signature;
  std::string_view type = ownText.substr(at + 1);
  if (size_t arrow = findTopLevel(type, "->"); arrow != npos) {
    signature.operandTypes = splitTopLevel(unwrap(type.substr(0, arrow), '('));
    signature.resultTypes = splitTopLevel(unwrap(type.substr(arrow + 2), '('));
  }
  return signature;
}

std::vector<std::string_view> guessResultTypes(const OpInfo &op, std::string_view ownText, int resultCount,
                                               bool &isGuess) {
  if (op.resultSyntax == OpInfo::Fixed)
    return {op.resultType};
  if (op.is(Trait::Constant) && isOneOf(trim(ownText), {"true", "false"}))
    return {"i1"};
  size_t colon = findLastTopLevel(ownText, ":");
  std::string_view tail = ownText.substr(colon == npos ? 0 : colon + 1);
  size_t arrow = findLastTopLevel(tail, "->");
  // In `scf.for ... -> (f32) : i32` the colon gives the counter's type.
  if (arrow == npos && op.is(Trait::Loop))
    arrow = findLastTopLevel(tail = ownText, "->");
  if (arrow != npos)
    return typeList(tail.substr(arrow + 2));
  if (colon == npos) {
    // Ops such as linalg.transpose return what they were given in `outs`.
    size_t outs = findTopLevel(ownText, "outs(");
    size_t types = outs == npos ? npos : findTopLevel(ownText, ":", outs + 5);
    return types == npos ? std::vector<std::string_view>() : typeList(ownText.substr(types + 1));
  }
  for (std::string_view word : {" to ", " into "})
    if (size_t at = findLastTopLevel(tail, word); at != npos)
      return typeList(tail.substr(at + word.size()));

  std::vector<std::string_view> types = typeList(tail);
  if (types.size() > resultCount)
    types.erase(types.begin(), types.end() - resultCount);
  isGuess = !op.is(Trait::OneType) && !op.is(Trait::Constant) &&
            (op.resultSyntax == OpInfo::Unstated || op.isGuessed);
  if (types.size() != 1)
    return types;
  if (op.resultSyntax == OpInfo::ElementOfLastType)
    return {parseType(types[0]).element};
  if (size_t open = types[0].find('<'); op.resultSyntax == OpInfo::ParameterOfLastType && open != npos)
    return {leadingType(types[0].substr(open + 1))};
  if (op.resultSyntax == OpInfo::Boolean)
    return {looksShaped(types[0]) ? "" : "i1"};
  return types;
}

std::vector<std::string_view> statedOperandTypes(const OpInfo &op, std::string_view ownText,
                                                 int operandCount) {
  size_t colon = findLastTopLevel(ownText, ":");
  if (colon == npos)
    return {};
  std::string_view tail = trim(ownText.substr(colon + 1));
  size_t arrow = findTopLevel(tail, "->");
  std::vector<std::string_view> types = typeList(tail.substr(0, arrow));
  if (op.is(Trait::OneType) && types.size() == 1)
    return {size_t(operandCount), types[0]};
  bool listsThem = op.is(Trait::Terminator) ||
                   (arrow != npos && (tail.starts_with('(') || op.is(Trait::ListsOperandTypes)));
  return listsThem && types.size() == operandCount ? types : std::vector<std::string_view>();
}

} // namespace lowerscope
