#include "core/docs/HelpText.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {

/// Reads `name=<type>   - summary`.
static DocField readEntry(std::string_view text) {
  size_t dash = std::min(text.find(" - "), text.size());
  std::string_view head = trim(text.substr(0, dash));
  size_t open = head.find('<');
  return {.name = std::string(head.substr(0, head.find_first_of(" =[<"))),
          .type = std::string(open == npos ? "" : head.substr(open + 1, head.rfind('>') - open - 1)),
          .summary = std::string(trim(text.substr(std::min(dash + 3, text.size()))))};
}

static bool namesOutput(const DocField &flag) {
  std::string words = concat(' ', flag.name, ' ', flag.summary, ' ');
  for (char &c : words)
    c = isLetter(c) && c != '_' ? char(std::tolower(c)) : ' ';
  return isOneOf(flag.type, {"string", "filename", "file", "path", "directory", "dir"}) &&
         containsAny(concat(words, flag.type), {" file", " path", " dir ", " director", " folder"}) &&
         (containsAny(flag.name, {"dump", "print", "write", "output"}) ||
          (containsAny(words, {" dump", " output", " writ", " save", " saving", " export ", " emit",
                               " append", " create", " generate "}) &&
           !containsAny(words, {" read", " load", " import ", " input "})));
}

HelpText readHelp(std::string_view help, const std::string &source) {
  enum class Section { None, Passes, Pipelines } section = Section::None;
  HelpText found;
  Doc *pass = nullptr;
  for (std::string_view line : splitLines(help)) {
    std::string_view text = trim(line);
    size_t indent = line.find_first_not_of(' ');
    if (consume(text, "Available Dialects:")) {
      for (std::string_view dialect : splitTopLevel(text))
        found.dialects.emplace(dialect);
    } else if (text == "Passes:" || text == "Pass Pipelines:") {
      section = text == "Passes:" ? Section::Passes : Section::Pipelines;
    } else if (pass && !pass->options.empty() && consume(text, "=")) {
      pass->options.back().choices.push_back(readEntry(text));
    } else if (consume(text, "-")) {
      consume(text, "-");
      DocField entry = readEntry(text);
      if (indent == 2) {
        // A flag whose value may be left out has brackets, or is listed once without it.
        bool needsValue =
            found.flags.insert(entry.name).second && text.substr(entry.name.size()).starts_with("=<");
        if (needsValue)
          found.valueFlags.insert(entry.name);
        if (namesOutput(entry))
          found.writingFlags.insert(entry.name);
        section = Section::None;
        pass = nullptr;
      } else if (indent == 6 && section != Section::None) {
        pass = &found.passes[entry.name];
        *pass = {.name = entry.name,
                 .summary = entry.summary,
                 .source = source,
                 .isPipeline = section == Section::Pipelines};
      } else if (indent == 8 && pass) {
        entry.type = entry.type.empty() ? "bool" : entry.type;
        pass->options.push_back(std::move(entry));
      }
    }
  }
  return found;
}

} // namespace lowerscope
