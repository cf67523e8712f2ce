#include "core/ir/Type.h"

#include "core/dialects/builtin/Names.h"
#include "core/ir/Scan.h"
#include "core/opinfo/Registry.h"
#include "core/support/Registered.h"

#include <algorithm>
#include <array>

namespace lowerscope {
namespace {

struct Spelling {
  std::string_view prefix;
  Container container;
};
constexpr std::array<Spelling, 3> spellings{
    {{"tensor", Container::Tensor}, {"memref", Container::MemRef}, {"vector", Container::Vector}}};

/// Removes a leading `4x`, `?x` or `[4]x`.
std::optional<Dim> takeDim(std::string_view &shape) {
  size_t cross = shape.find('x');
  if (cross == npos)
    return std::nullopt;
  std::string_view word = trim(shape.substr(0, cross));
  std::string_view size = unwrap(word, '[');
  std::optional<int64_t> number = size == "?" ? Dim::dynamic : parseInteger(size);
  if (!number)
    return std::nullopt;
  shape = trim(shape.substr(cross + 1));
  return Dim{*number, size.size() != word.size()};
}

void readBuiltin(Type &type, const std::vector<std::string_view> &parts) {
  std::string_view shape = parts[0];
  type.ranked = !consume(shape, "*x");
  while (std::optional<Dim> dim = takeDim(shape))
    type.dims.push_back(*dim);
  type.element = shape;
  for (size_t i = 1; i < parts.size(); ++i) {
    bool isLayout = type.container != Container::MemRef || (i == 1 && parts.size() > 2) ||
                    parts[i].starts_with("strided") || parts[i].starts_with("affine_map") ||
                    parts[i].starts_with("#map");
    (isLayout ? type.layout : type.memorySpace) = parts[i];
  }
}

/// Of a long one, the kind and the aliases that it is made of.
std::string shortLayout(std::string_view layout) {
  constexpr int widest = 24;
  size_t open = layout.find('<');
  if (layout.size() <= widest || open == npos || !layout.starts_with('#'))
    return shorten(layout, layout.starts_with('#') ? widest : 16);
  std::vector<std::string_view> aliases = splitAtAny(layout.substr(open), "<>{}[], ");
  std::erase_if(aliases, [](std::string_view word) { return !word.starts_with('#') || contains(word, "."); });
  return shorten(concat(layout.substr(0, open), '<', aliases.empty() ? "…" : join(aliases, ", "), '>'),
                 widest + 4);
}

/// Null for a type without a shape, or one whose syntax nothing has registered.
const ShapeSyntax *syntaxOf(const TypeInfo *info) {
  static constexpr ShapeSyntax asBuiltin{builtin::dialect, readBuiltin};
  return !info                                 ? nullptr
         : info->shapeSyntax == asBuiltin.name ? &asBuiltin
                                               : Registered<ShapeSyntax>::find(info->shapeSyntax);
}

} // namespace

const ShapeSyntax *shapeSyntaxOf(const Type &type) {
  return syntaxOf(type.info);
}

std::string Dim::text() const {
  std::string number = isStatic() ? concat(size) : "?";
  return scalable ? concat('[', number, ']') : number;
}

std::optional<int64_t> byteSize(const Type &type) {
  std::string_view element = type.element;
  std::optional<int64_t> each, count = type.ranked ? elementCount(type.dims) : std::nullopt;
  int parts = consume(element, "complex<") ? 2 : 1;
  if (looksShaped(element)) {
    each = byteSize(parseType(element));
  } else if (element == "index") {
    each = sizeof(int64_t);
  } else if (size_t digits = element.find_first_of("0123456789");
             digits != npos && !element.starts_with('!')) {
    element.remove_prefix(digits);
    each = (parseInteger(element.substr(0, element.find_first_not_of("0123456789"))).value_or(0) % INT32_MAX +
            7) /
           8 * parts;
  }
  int64_t bytes = 0;
  return each && count && !__builtin_mul_overflow(*each, *count, &bytes) ? std::optional(bytes)
                                                                         : std::nullopt;
}

bool looksShaped(std::string_view type) {
  if (type.starts_with('!'))
    return syntaxOf(typeInfo(type)) != nullptr;
  for (const Spelling &spelling : spellings)
    if (type.starts_with(spelling.prefix))
      return true;
  return false;
}

bool Type::isDynamic() const {
  return isShaped() && (!ranked || !std::ranges::all_of(dims, &Dim::isStatic));
}

std::optional<int64_t> elementCount(const std::vector<Dim> &dims) {
  int64_t count = 1;
  for (const Dim &dim : dims)
    if (!dim.isStatic() || __builtin_mul_overflow(count, dim.size, &count))
      return std::nullopt;
  return count;
}

Type parseType(std::string_view text) {
  Type type{.text = trim(text)};
  std::string_view name = type.containerName(), rest = type.text.substr(name.size()),
                   body = unwrap(rest, '<');
  bool hasParameters = !body.empty() && body.size() < rest.size();
  if (const TypeInfo *info = name.starts_with('!') ? typeInfo(name) : nullptr;
      const ShapeSyntax *syntax = syntaxOf(info)) {
    if (hasParameters || rest.empty())
      std::tie(type.container, type.info) = std::pair(Container::OfDialect, info);
    if (hasParameters)
      syntax->read(type, splitTopLevel(body));
  } else if (const auto *known = std::ranges::find(spellings, trim(name), &Spelling::prefix);
             known != spellings.end() && hasParameters) {
    type.container = known->container;
    readBuiltin(type, splitTopLevel(body));
  }
  return type;
}

std::vector<TypePiece> shortTypePieces(const Type &type) {
  if (!type.isShaped())
    return {{shorten(type.text, 40), TypePiece::element}};
  std::vector<TypePiece> pieces;
  if (type.container == Container::MemRef)
    pieces.push_back({"memref "});
  if (type.container == Container::Vector)
    pieces.push_back({"vector "});
  if (type.info && !type.info->label.empty())
    pieces.push_back({type.info->label + ' '});
  if (!type.ranked || type.dims.empty())
    pieces.push_back({type.ranked ? "rank 0" : "unranked", TypePiece::rank});
  for (int i = 0; i < type.rank(); ++i) {
    if (i > 0)
      pieces.push_back({"×"});
    pieces.push_back({type.dims[i].text(), i});
  }
  pieces.push_back({" "});
  pieces.push_back({type.element.empty() ? "unk" : shorten(type.element, 24), TypePiece::element});
  if (!type.layout.empty())
    pieces.push_back({type.layout.starts_with("strided") ? " strided" : " " + shortLayout(type.layout),
                      TypePiece::layout});
  if (!type.memorySpace.empty())
    pieces.push_back({" in " + shorten(type.memorySpace, 20)});
  return pieces;
}

std::string shortType(std::string_view type) {
  std::string text;
  for (const TypePiece &piece : shortTypePieces(parseType(type)))
    text += piece.text;
  return text;
}

} // namespace lowerscope
