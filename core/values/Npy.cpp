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

std::string_view field(std::string_view header, std::string_view key) {
  size_t at = header.find(concat('\'', key, "':"));
  std::string_view rest = at == npos ? "" : trim(header.substr(at + key.size() + 3));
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
    throw refuse(
        "is an archive, as numpy.savez or torch.save write. Save each array by itself with numpy.save.");
  if (!consume(content, magic) || content.size() < 6)
    throw refuse("is not a .npy file. Write it with numpy.save.");
  size_t width = content[0] == 1 ? 2 : 4, length = 0;
  std::memcpy(&length, content.data() + 2, width);
  std::string_view header = content.substr(2 + width, length),
                   data = content.substr(2 + width + header.size());

  std::string_view descr = field(header, "descr");
  size_t kind = descr.size() > 4 ? kindLetters.find(descr[2]) : npos;
  std::optional<ElementType> type =
      kind == npos ? std::nullopt
                   : elementTypeOf(ElementType::Kind(kind),
                                   parseInteger(descr.substr(3, descr.size() - 4)).value_or(0));
  if (!type)
    throw refuse(
        concat("holds elements of type ", shorten(descr, 40), ". Only booleans and numbers can be used."));
  Shape shape;
  long double promised = type->bytes;
  for (std::string_view size : splitTopLevel(unwrap(field(header, "shape"), '(')))
    if (!size.empty())
      promised *= shape.emplace_back(parseInteger(size).value_or(-1));
  if (promised < 0 || promised > data.size() || field(header, "shape").empty())
    throw refuse("is cut short or damaged: it holds less than its header says.");

  Array array = Array::sized(*type, shape);
  array.bytes = data.substr(0, array.bytes.size());
  int word = type->kind == ElementType::Complex ? type->bytes / 2 : type->bytes;
  for (size_t at = 0; descr[1] == '>' && at < array.bytes.size(); at += word)
    std::reverse(array.bytes.begin() + at, array.bytes.begin() + at + word);
  if (field(header, "fortran_order") == "True")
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
