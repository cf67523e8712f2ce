#include "core/ir/Type.h"

#include "core/ir/Scan.h"

#include <algorithm>
#include <array>

namespace lowerscope {
namespace {

struct Spelling {
  std::string_view prefix;
  Container container;
};
constexpr std::array<Spelling, 5> spellings{{{"tensor", Container::Tensor},
                                             {"memref", Container::MemRef},
                                             {"vector", Container::Vector},
                                             {"!torch.vtensor", Container::TorchValueTensor},
                                             {"!torch.tensor", Container::TorchTensor}}};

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

void readTorch(Type &type, const std::vector<std::string_view> &parts) {
  type.ranked = parts[0].starts_with('[');
  if (type.ranked)
    for (std::string_view size : splitTopLevel(unwrap(parts[0], '[')))
      type.dims.push_back({parseInteger(size).value_or(Dim::dynamic)});
  if (parts.size() > 1 && parts[1] != "unk")
    type.element = parts[1];
  if (parts.size() > 2)
    type.layout = parts[2];
}

} // namespace

std::string Dim::text() const {
  std::string number = isStatic() ? concat(size) : "?";
  return scalable ? concat('[', number, ']') : number;
}

bool looksShaped(std::string_view type) {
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
  for (const auto &[prefix, container] : spellings) {
    std::string_view rest = type.text;
    if (!consume(rest, prefix))
      continue;
    bool torch = prefix.starts_with('!');
    std::string_view body = unwrap(rest, '<');
    if (torch && rest.empty())
      type.container = container;
    if (body.empty() || body.size() == trim(rest).size())
      break;
    type.container = container;
    (torch ? readTorch : readBuiltin)(type, splitTopLevel(body));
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
    pieces.push_back({type.layout.starts_with("strided") ? " strided" : " " + shorten(type.layout, 16)});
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
