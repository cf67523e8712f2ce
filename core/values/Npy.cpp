#include "core/values/Npy.h"

#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <cstring>

namespace lowerscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// By `ElementType::Kind`. NumPy has no bfloat16, and saves that of ml_dtypes as two bare bytes.
constexpr std::string_view kindLetters = "biufVc";

/// The header is a Python literal, so it may have either quotes, and spaces anywhere.
std::string field(std::string_view header, std::string_view key) {
  std::string bare(header);
  std::erase_if(bare, [](char c) { return isSpace(c) || c == '\'' || c == '"'; });
  size_t at = bare.find(concat(key, ':'));
  std::string rest = at == npos ? "" : bare.substr(at + key.size() + 1);
  return rest.substr(0, rest.starts_with('(') ? skipBrackets(rest, 0) : rest.find_first_of(",}"));
}

void toRowMajor(Array &array) {
  std::string columnMajor = array.bytes;
  Shape index(array.shape.size());
  for (int64_t from = 0; from < array.size(); ++from) {
    int64_t to = 0;
    for (size_t dim = 0; dim < index.size(); ++dim)
      to = (to * array.shape[dim]) + index[dim];
    std::memcpy(&array.bytes[to * array.type.bytes], &columnMajor[from * array.type.bytes], array.type.bytes);
    for (size_t dim = 0; dim < index.size() && ++index[dim] == array.shape[dim]; ++dim)
      index[dim] = 0;
  }
}

} // namespace

Array readNpy(std::string_view content, std::string_view name) {
  auto refuse = [&](std::string_view why) { return UserError(concat("'", name, "' ", why)); };
  if (content.starts_with("PK"))
    throw refuse("is an archive of several arrays. Save each array by itself with numpy.save.");
  if (!consume(content, magic) || content.size() < 6)
    throw refuse("is not a .npy file. Write it with numpy.save.");
  size_t width = content[0] == 1 ? 2 : 4, length = 0;
  std::memcpy(&length, content.data() + 2, width);
  std::string_view header = content.substr(2 + width, length),
                   data = content.substr(2 + width + header.size());

  std::string descr = field(header, "descr"), sizes = field(header, "shape"),
              order = field(header, "fortran_order");
  std::string_view code = std::string_view(descr).substr(startsWithAny(descr, {"<", ">", "|", "="}));
  size_t kind = code.size() > 1 ? kindLetters.find(code[0]) : npos;
  std::optional<ElementType> type =
      kind == npos ? std::nullopt
                   : elementTypeOf(ElementType::Kind(kind), parseInteger(code.substr(1)).value_or(0));
  if (!type)
    throw refuse(
        concat("holds elements of type '", shorten(descr, 40), "'. Only booleans and numbers can be used."));
  Shape shape;
  long double promised = type->bytes;
  // Python 2 wrote an L after each size.
  for (std::string_view size : splitAtAny(sizes, "(,)L"))
    promised *= shape.emplace_back(parseInteger(size).value_or(-1));
  if (sizes.empty() || std::ranges::any_of(shape, [](int64_t size) { return size < 0; }) ||
      !isOneOf(order, {"True", "False"}))
    throw refuse("has a header whose shape or order cannot be read.");
  if (promised > data.size())
    throw refuse("is cut short or damaged: it holds less than its header says.");

  Array array = Array::sized(*type, shape);
  array.bytes = data.substr(0, array.bytes.size());
  int word = type->kind == ElementType::Complex ? type->bytes / 2 : type->bytes;
  for (size_t at = 0; descr[0] == '>' && at < array.bytes.size(); at += word)
    std::reverse(array.bytes.begin() + at, array.bytes.begin() + at + word);
  if (order == "True")
    toRowMajor(array);
  return array;
}

std::string writeNpy(const Array &array) {
  constexpr size_t alignment = 64, before = magic.size() + 4;
  std::string header = concat("{'descr': '", array.type.bytes == 1 ? '|' : '<', kindLetters[array.type.kind],
                              array.type.bytes, "', 'fortran_order': False, 'shape': (",
                              join(array.shape, ", "), array.shape.size() == 1 ? "," : "", "), }");
  header.append(alignment - 1 - ((before + header.size()) % alignment), ' ') += '\n';
  return concat(magic, '\1', '\0', char(header.size() & 0xff), char(header.size() >> 8), header, array.bytes);
}

} // namespace lowerscope
