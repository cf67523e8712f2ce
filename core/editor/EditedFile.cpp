#include "core/editor/EditedFile.h"

#include "core/source/InputFile.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

namespace lowerscope {

EditedFile EditedFile::read(const std::filesystem::path &path, std::string_view name) {
  return of(readFile(path, limits::editedBytes + 1), name);
}

EditedFile EditedFile::of(std::string_view bytes, std::string_view name) {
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
  EditedFile file{.text = replaceAll(text, "\r\n", "\n"), .hasMark = hasMark};
  file.hasCarriageReturns = 2 * (text.size() - file.text.size()) > size_t(std::ranges::count(text, '\n'));
  while (contains(text, "\n"))
    if (std::string_view line = takeLine(text);
        (text.data() - line.data() == line.size() + 2) != file.hasCarriageReturns)
      file.oddLines.emplace(line);
  return file;
}

std::string EditedFile::bytes() const {
  std::string out(hasMark ? byteOrderMark : "");
  std::string_view rest = text;
  while (contains(rest, "\n")) {
    std::string_view line = takeLine(rest);
    out += concat(line, hasCarriageReturns != oddLines.contains(line) ? "\r\n" : "\n");
  }
  return out.append(rest);
}

} // namespace lowerscope
