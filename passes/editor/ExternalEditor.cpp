#include "passes/editor/ExternalEditor.h"

#include "core/source/ShellWords.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <QProcess>
#include <filesystem>

namespace lowerscope {

void startEditor(std::string_view command, const SourcePoint &place) {
  std::vector<std::string> words = splitShellWords(command)[0][0].words;
  if (!contains(command, "{file}"))
    words.emplace_back("{file}");
  std::string file = std::filesystem::absolute(place.file);
  QStringList filled;
  for (const std::string &word : words)
    filled << QString::fromStdString(
        replaceAll(replaceAll(word, "{line}", concat(place.line)), "{file}", file));
  if (!QProcess::startDetached(filled[0], filled.sliced(1)))
    throw UserError(
        concat("The editor '", words[0], "' could not be started. Change it under File > Editor Command."));
}

} // namespace lowerscope
