#include "core/export/IssueText.h"

#include "core/report/FindingText.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::string prose(std::string_view text) {
  std::string out;
  for (char c : withoutSecrets(text)) {
    // A tracker would notify whoever has a symbol's name, and link to the issue with an operand's number.
    if (c == '@' || c == '#')
      out += concat(c, "<!---->");
    else
      out += concat(contains("\\`*_[]<>&|~$", {&c, 1}) ? "\\" : "", c == '\n' || c == '\r' ? ' ' : c);
  }
  return out;
}

std::string fenced(std::string_view text, std::string_view language) {
  std::string fence = "```";
  while (contains(text, fence))
    fence += '`';
  while (text.ends_with('\n'))
    text.remove_suffix(1);
  return concat(fence, language, '\n', text, '\n', fence, "\n\n");
}

std::string firstLines(std::string_view text) {
  constexpr size_t mostLines = 40;
  std::string out;
  std::vector<std::string_view> lines = splitLines(text);
  for (std::string_view line : lines | std::views::take(mostLines))
    out += shorten(withoutSecrets(line), 500) + '\n';
  return lines.size() > mostLines ? out + "…" : out;
}

} // namespace

std::string issueText(const Trace &trace, const Finding *finding, const Reproducer &reproducer) {
  const Cause *cause = finding && finding->cause && finding->cause->step > 0 ? &*finding->cause : nullptr;
  std::string pass = cause ? trace.steps[cause->step].pass : reproducer.pass;
  std::string_view headline =
      finding ? std::string_view(finding->explanation.headline) : "What this pass does";
  std::string text =
      concat("# ",
             prose(concat(headline.starts_with(pass) ? "" : pass + ": ",
                          headline.substr(0, headline.find_last_not_of(".:") + 1))),
             "\n\n**Version:** ", prose(describeTools(reproducer)), "\n\n## To reproduce\n\n",
             fenced(portableCommand(reproducer, "input.mlir"), "sh"), "with this as `input.mlir`:\n\n",
             fenced(reproducer.ir, "mlir"), "## What happens\n\n");
  text += !trim(reproducer.errors).empty() ? fenced(firstLines(reproducer.errors), "text")
          : !reproducer.expected.empty()   ? fenced(firstLines(reproducer.expected), "text")
                                           : fenced(reproducer.output, "mlir");
  if (finding) {
    text += concat("## Explanation\n\n", prose(headline), "\n\n");
    if (cause)
      text += concat(
          prose(concat("The cause is in ", pass, cause->origin ? ", at the " + cause->origin->input.name : "",
                       cause->reason.empty() ? "." : ". ", cause->reason)),
          "\n\n");
    if (std::string details = explanationText(finding->explanation); !details.empty())
      text += fenced(withoutSecrets(details.substr(details.find_first_not_of('\n'))), "text");
  }
  return concat(
      text,
      prose(concat(reproducer.note, reproducer.note.empty() ? "" : " ", describeVerification(reproducer))),
      '\n');
}

} // namespace lowerscope
