#include "core/edit/Weights.h"

#include "core/ir/Number.h"
#include "core/ir/OpSignature.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"
#include <utility>

namespace lowerscope {
namespace {

constexpr size_t mostNumbers = 16, mostIndices = 64, mostBytes = 64;

bool startsNumber(std::string_view text, size_t at) {
  at += text[at] == '-';
  return at < text.size() && isDigit(text[at]);
}

size_t skipNumber(std::string_view text, size_t at) {
  for (++at; at < text.size() &&
             (std::isxdigit(static_cast<unsigned char>(text[at])) || contains(".x", text.substr(at, 1)) ||
              (contains("+-", text.substr(at, 1)) && contains("eE", text.substr(at - 1, 1))));)
    ++at;
  return at;
}

size_t skipToken(std::string_view text, size_t at) {
  return text[at] == '"'          ? skipString(text, at)
         : isLetter(text[at])     ? skipIdentifier(text, at)
         : text[at] == '%'        ? skipValueName(text, at)
         : startsNumber(text, at) ? skipNumber(text, at)
                                  : at + 1;
}

bool isNumberType(std::string_view word) {
  return parseNumber(word).kind != Number::Other;
}

/// Numbers with only commas, brackets and their own types between them.
struct Run {
  size_t end, count = 0;
  bool isNarrow = false; ///< It has floats, or integers of the width that quantized weights have.

  Run(std::string_view text, size_t at) : end(at) {
    while (at < text.size()) {
      size_t next = skipToken(text, at);
      std::string_view token = text.substr(at, next - at);
      if (startsNumber(text, at) || isOneOf(token, {"true", "false"})) {
        ++count;
        end = next;
        isNarrow |= containsAny(token, {".", "0x"});
      } else if (isNumberType(token)) {
        isNarrow |= isNarrowType(token);
      } else if (!contains(" \t\r\n,:[](){}", token)) {
        return;
      }
      at = next;
    }
  }

  static bool isNarrowType(std::string_view element) {
    Number number = parseNumber(element);
    return !element.empty() && number.kind != Number::Index &&
           (number.kind != Number::Integer || number.bits < 32);
  }
  bool isLong(std::string_view element) const {
    return count > (isNarrow || isNarrowType(element) ? mostNumbers : mostIndices);
  }
};

/// It follows the data, or in a global's initializer stands before it.
std::string_view typeOf(std::string_view text, size_t start, size_t end) {
  if (std::string_view rest = text.substr(end); consume(rest, " : "))
    return leadingType(takeLine(rest));
  std::string_view before = text.substr(0, start);
  before.remove_prefix(before.rfind('\n') + 1);
  return before.ends_with("= ") && contains(before, " : ")
             ? leadingType(before.substr(before.find(" : ") + 3))
             : "";
}

bool isData(std::string_view literal) {
  if (size_t digit = literal.find_first_of("0123456789");
      digit != npos && !literal.starts_with("\"0x") && Run(literal, digit).isLong(""))
    return true;
  return literal.starts_with("\"0x") ? literal.size() > 2 * mostBytes + 4
                                     : std::ranges::count(literal, '\\') > mostNumbers &&
                                           literal.size() > mostBytes && !contains(literal, "\\\\");
}

bool areManyElements(std::string_view data, std::string_view type) {
  Type shaped = parseType(type);
  if (contains(data, "\"0x"))
    return shaped.ranked ? elementCount(shaped.dims).value_or(0) > mostNumbers
                         : data.size() > 2 * mostNumbers;
  return Run(data, 0).isLong(shaped.element);
}

size_t endOfGroup(std::string_view text, size_t open) {
  size_t end = skipBrackets(text, open);
  return end != npos ? end : std::min(text.find('\n', open), text.size());
}

/// Bytes from 0x38 to 0x3F make an ordinary number of any type.
std::string madeUpBytes(std::string_view literal, uint64_t &state, bool keepsAlignment) {
  auto next = [&] { return char('8' + (state = hashText("", state + 1)) % 2); };
  std::string out = "\"";
  if (!consume(literal, "\"0x")) {
    for (size_t count = unquote(literal).size(); count > 0; --count)
      out += next();
    return out + '"';
  }
  out += concat("0x", keepsAlignment ? literal.substr(0, 8) : "");
  while (out.size() < literal.size() + 2)
    out.append(1, '3') += next();
  return out + '"';
}

} // namespace

std::vector<Weights> findWeights(std::string_view text) {
  std::vector<Weights> found;
  std::string_view lastWord;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skipToken(text, at);
    std::string_view token = text.substr(at, end - at);
    if (text.substr(end).starts_with('<') && isOneOf(token, {"dense", "sparse", "dense_resource"})) {
      size_t open = std::exchange(end, endOfGroup(text, end));
      std::string_view type = typeOf(text, at, end);
      bool isCut = text[end - 1] != '>';
      if (token == "dense_resource" || isCut || areManyElements(text.substr(open + 1, end - open - 1), type))
        found.push_back({token == "dense_resource" ? Weights::Resource : Weights::Elements,
                         text.substr(at, end - at), type});
    } else if (token.starts_with('"') && isData(token)) {
      found.push_back({Weights::Bytes, token});
    } else if (startsNumber(text, at)) {
      Run run(text, at);
      end = run.end;
      // A table of ours has numbers too, but no commas.
      if (std::string_view numbers = text.substr(at, end - at);
          run.isLong(isNumberType(lastWord) ? lastWord : "") &&
          std::ranges::count(numbers, ',') >= run.count / 4)
        found.push_back({Weights::Numbers, numbers});
    } else if (isLetter(token[0])) {
      lastWord = at > 0 && text[at - 1] == '<' ? token : "";
    }
  }
  return found;
}

bool printHoldsWeights(std::string_view printed) {
  while (!printed.empty()) {
    std::string_view line = takeLine(printed);
    size_t listed = 0;
    for (size_t at = 0; listed < mostNumbers && (at = line.find(',', at)) != npos && at + 2 < line.size();
         ++at)
      listed += isDigit(line[at + 2]) || isDigit(line[at + 1]) || contains("-[(tf", line.substr(at + 2, 1));
    if ((listed >= mostNumbers || containsAny(line, {"\"0x", "\\"})) && holdsWeights(line))
      return true;
  }
  return false;
}

bool holdsWeights(std::string_view text) {
  return std::ranges::any_of(findWeights(text),
                             [](const Weights &one) { return one.kind != Weights::Resource; });
}

std::string replaceWeights(std::string_view text, const std::vector<Weights> &weights,
                           const std::function<std::string(const Weights &, size_t)> &replace) {
  std::string out;
  const char *copied = text.begin();
  for (size_t i = 0; i < weights.size(); ++i) {
    out.append(copied, weights[i].text.begin()) += replace(weights[i], i);
    copied = weights[i].text.end();
  }
  return out.append(copied, text.end());
}

std::string madeUp(const Weights &weights, int seed) {
  std::string_view text = weights.text;
  uint64_t state = uint64_t(seed) << 32;
  if (weights.kind == Weights::Resource)
    return std::string(text);
  // The indices of sparse elements must stay distinct and in range, and are no values.
  size_t start =
      text.starts_with("sparse<") ? std::min(findTopLevel(text.substr(7), ","), text.size() - 7) + 7 : 0;
  std::string out(text.substr(0, start));
  for (size_t at = start, end = 0; at < text.size(); at = end) {
    end = skipToken(text, at);
    std::string_view token = text.substr(at, end - at);
    auto next = [&](int range) { return (state = hashText("", state + 1)) % range; };
    if (token.starts_with('"'))
      out += madeUpBytes(token, state, weights.kind == Weights::Bytes);
    else if (isOneOf(token, {"true", "false"}))
      out += next(2) == 0 ? "true" : "false";
    else if (startsNumber(text, at))
      out += containsAny(token, {".", "0x"}) ? concat(1 + next(4), ".500000e+00") : concat(next(2));
    else
      out += token;
  }
  return out;
}

std::string splatFor(const Weights &weights, int seed) {
  Number element = parseNumber(parseType(weights.type).element);
  if (element.kind == Number::Other)
    return madeUp(weights, seed);
  constexpr int mostValues = 100;
  bool isTiny = element.kind != Number::Index && element.bits < 8;
  return concat("dense<", isTiny ? 1 : 1 + seed % mostValues, element.kind == Number::Float ? ".0>" : ">");
}

std::string elideWeights(std::string_view text) {
  return replaceWeights(text, findWeights(text), [](const Weights &one, size_t) {
    return one.kind == Weights::Resource   ? std::string(one.text)
           : one.kind == Weights::Elements ? concat(one.text.substr(0, one.text.find('<')), "<…>")
           : one.kind == Weights::Bytes    ? "\"…\""
                                           : "…";
  });
}

bool sameButForWeights(std::string_view text, std::string_view other) {
  const char *compared = text.begin();
  for (const Weights &one : findWeights(text)) {
    if (!consume(other, {compared, one.text.begin()}) || other.empty())
      return false;
    size_t end = one.kind == Weights::Numbers ? Run(other, 0).end : skipToken(other, 0);
    other.remove_prefix(
        one.kind <= Weights::Resource && other.substr(end).starts_with('<') ? endOfGroup(other, end) : end);
    compared = one.text.end();
  }
  return other == std::string_view(compared, text.end());
}

std::string asSplat(std::string_view attribute, size_t longest) {
  std::vector<Weights> constants;
  for (size_t at = 0, end = 0; at < attribute.size(); at = end) {
    end = skipToken(attribute, at);
    std::string_view word = attribute.substr(at, end - at);
    if (!isOneOf(word, {"dense", "dense_resource"}) || !attribute.substr(end).starts_with('<'))
      continue;
    end = endOfGroup(attribute, end);
    std::string_view type = typeOf(attribute, at, end);
    if ((word != "dense" || end - at > longest) && isNumberType(parseType(type).element))
      constants.push_back({Weights::Elements, attribute.substr(at, end - at), type});
  }
  return replaceWeights(attribute, constants, [](const Weights &one, size_t) { return splatFor(one, 0); });
}

} // namespace lowerscope
