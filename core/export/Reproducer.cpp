#include "core/export/Reproducer.h"

#include "core/support/Shell.h"
#include "core/support/Text.h"

#include <filesystem>

namespace lowerscope {

/// Every line of `text` as a comment, so that no name or message can become IR.
static std::string comment(std::string_view text) {
  std::string out;
  std::string lines = replaceAll(text, "\r", "\n");
  for (std::string_view line : splitLines(lines))
    out += line.empty() ? "//\n" : concat("// ", line, '\n');
  return out;
}

std::string reproducerCommand(const Reproducer &reproducer, std::string_view fileName) {
  std::vector<std::string> words{reproducer.tool, concat(fileName.starts_with('-') ? "./" : "", fileName)};
  words.insert(words.end(), reproducer.flags.begin(), reproducer.flags.end());
  if (!reproducer.pipeline.empty())
    words.push_back("--pass-pipeline=" + reproducer.pipeline);
  return shellCommand(words);
}

std::string describeVerification(const Reproducer &reproducer) {
  if (!reproducer.verified)
    return "Not verified: it was re-run, and did not do what the recording did.";
  return reproducer.expected.empty() ? "Verified: it was re-run, and gave the recorded IR."
                                     : "Verified: it was re-run, and failed in the same way.";
}

std::string reproducerText(const Reproducer &reproducer, std::string_view fileName) {
  Reproducer portable = reproducer;
  portable.tool = std::filesystem::path(reproducer.tool).filename();
  std::string header =
      concat("Reproducer for ", reproducer.pass, ", with ", portable.tool, " (", reproducer.toolVersion,
             ").\n\n  ", reproducerCommand(portable, fileName), "\n\n");
  if (!reproducer.expected.empty())
    header += concat("Result: ", reproducer.expected, '\n');
  std::string text = concat(comment(header + describeVerification(reproducer)), '\n', reproducer.ir);
  if (reproducer.embedsPipeline) {
    std::string quoted =
        replaceAll(replaceAll(replaceAll(reproducer.pipeline, "\\", "\\\\"), "\"", "\\\""), "\n", " ");
    text += concat("\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"", quoted,
                   "\",\n      disable_threading: true,\n      verify_each: true\n    }\n  }\n#-}\n");
  }
  return text;
}

} // namespace lowerscope
