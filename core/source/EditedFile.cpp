#include "core/source/EditedFile.h"

#include "core/source/InputFile.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

namespace lowerscope {

EditedFile EditedFile::read(const std::filesystem::path &path, std::string_view name) {
  return of(readFile(path, limits::editedBytes + 1), name);
}

EditedFile EditedFile::of(std::string bytes, std::string_view name) {
  if (bytes.starts_with(bytecodeMagic))
    throw UserError(
        concat("'", name, "' is bytecode. To edit its IR, go to step 0 and choose Edit This Step."));
  constexpr std::string_view advice =
      " Edit it in a program of your own, and let Watch run it when you save.";
  if (bytes.size() > limits::editedBytes)
    throw UserError(concat("'", name, "' has over ", limits::editedBytes >> 20,
                           " MB, which is more than this editor takes.", advice));
  std::string_view text = bytes;
  bool hasMark = consume(text, byteOrderMark);
  if (std::ranges::any_of(splitLines(text),
                          [](std::string_view line) { return line.size() > limits::editedLineBytes; }))
    throw UserError(concat("'", name, "' has a line of over ", limits::editedLineBytes >> 10,
                           " KB, which is more than this editor takes.", advice));
  return {replaceAll(text, "\r\n", "\n"), hasMark, contains(text, "\r\n")};
}

std::string EditedFile::bytes() const {
  return concat(hasMark ? byteOrderMark : "", hasCarriageReturns ? replaceAll(text, "\n", "\r\n") : text);
}

} // namespace lowerscope
