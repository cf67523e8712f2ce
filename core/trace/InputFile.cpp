#include "core/trace/InputFile.h"

#include "core/ir/OpBoundary.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

namespace lowerscope {

InputFile readInputFile(const std::filesystem::path &path) {
  std::string text = readFile(path);
  InputFile file;
  file.hasByteOrderMark = text.starts_with("\xEF\xBB\xBF");
  if (file.hasByteOrderMark)
    text.erase(0, 3);
  if (text.find('\0') != npos)
    throw UserError(concat("'", path.string(),
                           "' is not UTF-8 text. If an editor saved it as UTF-16, save it as UTF-8."));
  if (skipBlank(text, 0) == text.size())
    throw UserError(
        concat("'", path.string(), "' is empty: it holds no operation. Choose a file with MLIR in it."));
  text.resize(std::min(text.find("\n{-#"), text.size() - 1) + 1);
  std::erase(text, '\r');
  file.source = verbatim(std::move(text));
  return file;
}

Trace traceOfFile(const std::string &path) {
  IrTextPtr source = readInputFile(path).source;
  return {.recipe = {path, {Stage()}},
          .source = source,
          .steps = {inputStep(source)},
          .ending = Ending::Finished};
}

} // namespace lowerscope
