#include "core/edit/Weights.h"

#include "core/ir/Number.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string withoutWeights(std::string_view ir, size_t longest) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0, end = 0; at < ir.size(); at = end) {
    end = ir[at] == '"' ? skipString(ir, at) : isLetter(ir[at]) ? skipIdentifier(ir, at) : at + 1;
    std::string_view word = ir.substr(at, end - at);
    if (!isOneOf(word, {"dense", "dense_resource"}) || !ir.substr(end).starts_with('<'))
      continue;
    end = std::min(skipBrackets(ir, end), ir.size());
    std::string_view rest = ir.substr(end);
    if (!consume(rest, " : ") || (word == "dense" && end - at <= longest) || !contains(rest, "<"))
      continue;
    Number element = parseNumber(parseType(rest.substr(0, skipBrackets(rest, rest.find('<')))).element);
    if (element.kind == Number::Other)
      continue;
    out.append(ir.substr(copied, at - copied)) += element.kind == Number::Float ? "dense<1.0>" : "dense<1>";
    copied = end;
  }
  return out.append(ir.substr(copied));
}

} // namespace lowerscope
