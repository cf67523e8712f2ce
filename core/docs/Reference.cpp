#include "core/docs/Reference.h"

#include "core/support/Text.h"

namespace lowerscope {

static const Doc *lookUp(const DocIndex &book, Docs Reference::*kind, std::string_view name) {
  for (const Reference *reference : {book.sources.get(), book.upstream.get()})
    if (reference)
      if (auto found = (reference->*kind).find(name); found != (reference->*kind).end())
        return &found->second;
  return nullptr;
}

std::vector<std::pair<std::string_view, std::span<const DocField>>> Doc::sections() const {
  std::vector<std::pair<std::string_view, std::span<const DocField>>> all{
      {"Operands", operands}, {"Attributes", attributes}, {"Results", results}, {"Options", options}};
  std::erase_if(all, [](const auto &section) { return section.second.empty(); });
  return all;
}

std::optional<Doc> DocIndex::op(std::string_view name) const {
  const Doc *doc = lookUp(*this, &Reference::ops, name);
  return doc ? std::optional(*doc) : std::nullopt;
}

std::optional<Doc> DocIndex::pass(std::string_view name) const {
  const Doc *written = lookUp(*this, &Reference::passes, name);
  auto told = toolPasses.find(name);
  if (told == toolPasses.end())
    return written ? std::optional(*written) : std::nullopt;
  Doc doc = told->second;
  if (written && !written->description.empty()) {
    doc.description = written->description;
    doc.source += " and " + written->source;
  }
  return doc;
}

std::string dedent(std::string_view text) {
  std::vector<std::string_view> lines = splitLines(text);
  size_t indent = npos;
  for (std::string_view line : lines | std::views::drop(1)) // The first follows the bracket.
    indent = std::min(indent, line.find_first_not_of(" \t"));
  for (std::string_view &line : lines | std::views::drop(1))
    line.remove_prefix(std::min(indent, line.size()));
  return std::string(trim(join(lines, "\n")));
}

} // namespace lowerscope
