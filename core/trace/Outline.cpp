#include "core/trace/Outline.h"

#include "core/ir/Distinct.h"
#include "core/ir/OpBoundary.h"
#include "core/ir/Scan.h"
#include "core/opinfo/Registry.h"

#include <algorithm>

namespace lowerscope {

static std::string_view symbolAfter(std::string_view line, std::string_view marker) {
  size_t at = line.find(marker);
  if (at == npos)
    return {};
  at += marker.size();
  size_t end = line.substr(at).starts_with('"') ? skipString(line, at) : skipValueName(line, at - 1);
  return line.substr(at, end - at);
}

static bool hasBody(std::string_view printedOp) {
  return printedOp.find('\n') + 1 < printedOp.size();
}

OpHeading readHeading(std::string_view printedOp) {
  printedOp = trim(printedOp);
  std::string_view first = printedOp.substr(0, printedOp.find('\n'));
  if (size_t name = skipResultList(first, 0); name != npos)
    first.remove_prefix(name);
  if (first.starts_with('"')) {
    std::string_view symbol = symbolAfter(first, "sym_name = ");
    if (symbol.empty())
      symbol = symbolAfter(printedOp.substr(printedOp.rfind('\n') + 1), "sym_name = ");
    return {unquote(first.substr(0, skipString(first, 0))), unquote(symbol)};
  }
  std::string_view name = first.substr(0, skipIdentifier(first, 0));
  std::string_view beforeArguments = first.substr(0, first.find_first_of("@({") + 1);
  return {contains(name, ".") ? std::string(name) : concat(builtin::dialect, '.', name),
          beforeArguments.ends_with('@') ? unquote(symbolAfter(first, "@")) : ""};
}

Outline::Piece Outline::wholeOp(IrTextPtr op) {
  std::string_view text = op->text;
  return {.source = std::move(op), .text = text, .isOp = true, .heading = readHeading(text)};
}

Outline::Outline(IrTextPtr module) : root(wholeOp(std::move(module))) {}

void Outline::open(Piece &piece) {
  if (!piece.parts.empty())
    return;
  int childIndent = piece.indent + 2, line = piece.firstLine;
  for (std::string_view rest = piece.text; !rest.empty(); ++line) {
    std::string_view start = rest.substr(0, 0);
    std::string_view text = takeLine(rest);
    size_t indent = std::min(text.find_first_not_of(' '), text.size());
    bool own = piece.parts.empty() || indent <= piece.indent;
    bool startsChild =
        !own && indent == childIndent && indent < text.size() && !contains("})^(", text.substr(indent, 1));
    if (startsChild)
      piece.children.push_back(piece.parts.size());
    if (startsChild && text[indent] == '%')
      piece.values += text.substr(0, skipResultList(text, indent));
    else if (own && contains(text, "%"))
      piece.values += concat(text, '\n');
    if (startsChild || own)
      piece.parts.push_back({.source = piece.source,
                             .text = start,
                             .firstLine = line,
                             .indent = own ? piece.indent : childIndent,
                             .isOp = startsChild});
    Piece &last = piece.parts.back();
    last.text = std::string_view(last.text.begin(), rest.begin());
  }
  for (int child : piece.children)
    piece.parts[child].heading = readHeading(piece.parts[child].text);
}

Outline::Piece &Outline::at(const Path &path) {
  Piece *piece = &root;
  for (int child : path) {
    open(*piece);
    piece = &piece->parts[piece->children.at(child)];
  }
  return *piece;
}

bool Outline::canReplace(const Path &path) {
  Piece *piece = &root;
  for (int child : path) {
    open(*piece);
    if (child >= piece->children.size())
      return path.size() == 1;
    piece = &piece->parts[piece->children[child]];
  }
  return true;
}

void Outline::collect(Piece &piece, const OpHeading &heading, Path &path, std::vector<Path> &found) {
  if (piece.heading == heading)
    found.push_back(path);
  constexpr size_t deepestAnchor = 12;
  if (!hasBody(piece.text) || opInfo(piece.heading.name).is(Trait::Function) || path.size() >= deepestAnchor)
    return;
  open(piece);
  for (int child = 0; child < piece.children.size(); ++child) {
    path.push_back(child);
    collect(piece.parts[piece.children[child]], heading, path, found);
    path.pop_back();
  }
}

std::vector<Outline::Path> Outline::find(const OpHeading &heading) {
  std::vector<Path> found;
  Path path;
  collect(root, heading, path, found);
  return found;
}

std::string_view Outline::textAt(const Path &path) {
  return at(path).text;
}

std::string_view Outline::locationAt(const Path &path) {
  const Piece &piece = at(path);
  return piece.source ? piece.source->locationAt(piece.firstLine + std::ranges::count(piece.text, '\n')) : "";
}

IrText Outline::extract(const Path &path) {
  IrText out;
  int line = 0;
  render(at(path), 0, out, line);
  return out;
}

bool Outline::shows(const Path &path, const IrText &op) {
  if (path.size() == 1 && path >= pathOfNext())
    return false;
  const Piece &piece = at(path);
  return piece.parts.empty() && piece.indent == 0 ? piece.text == op.text : extract(path).text == op.text;
}

Anchor Outline::anchorAt(const Path &path) {
  Anchor anchor;
  for (size_t depth = 1; depth <= path.size(); ++depth)
    anchor.push_back(at({path.begin(), path.begin() + depth}).heading.name);
  return anchor;
}

bool Outline::isLastFunction(const Path &path) {
  if (path.size() != 1)
    return false;
  const std::string &name = at(path).heading.name;
  return std::none_of(root.children.begin() + path[0] + 1, root.children.end(), [&](int later) {
    return hasBody(root.parts[later].text) || root.parts[later].heading.name == name;
  });
}

Outline::Path Outline::pathOfNext() {
  open(root);
  return {int(root.children.size())};
}

IrTextPtr Outline::fitted(const Path &path, IrTextPtr op) {
  OuterNames outer;
  for (size_t depth = 0; depth < path.size(); ++depth)
    outer.add(at({path.begin(), path.begin() + depth}).values);
  bool hasDistinct = !path.empty() && contains(op->text, "]<");
  if (outer.empty() && !hasDistinct)
    return op;
  IrText renumbered = *op;
  if (hasDistinct) {
    IrText former;
    int line = 0;
    render(at(path), 0, former, line);
    renumbered.text = withDistinctIdsOf(former.text, op->text, nextDistinctId);
  }
  // An op that has results was printed with its names in the module.
  if (!outer.empty() && !op->text.starts_with('%'))
    renumbered.text = outer.rename(renumbered.text);
  return std::make_shared<const IrText>(std::move(renumbered));
}

void Outline::replace(const Path &path, IrTextPtr op) {
  while (path.size() == 1 && path >= pathOfNext()) {
    root.children.push_back(std::max(1, int(root.parts.size()) - 1));
    root.parts.insert(root.parts.begin() + root.children.back(), Piece{.isOp = true});
  }
  Piece &old = at(path);
  bool spellsDialect = old.spellsDialect || trim(old.text).starts_with(builtin::moduleOp);
  old = wholeOp(fitted(path, std::move(op)));
  old.spellsDialect = spellsDialect && old.text.starts_with("module");
}

void Outline::render(const Piece &piece, int indent, IrText &out, int &line) {
  size_t start = out.text.size();
  if (!piece.parts.empty()) {
    for (const Piece &part : piece.parts)
      render(part, part.isOp ? indent + 2 : indent, out, line);
  } else {
    int sourceLine = piece.firstLine;
    for (std::string_view rest = piece.text; !rest.empty(); ++line, ++sourceLine) {
      std::string_view text = takeLine(rest);
      text.remove_prefix(std::min({size_t(piece.indent), text.find_first_not_of(' '), text.size()}));
      out.text.append(indent, ' ').append(text).push_back('\n');
      if (sourceLine < piece.source->locations.size() && piece.source->locations[sourceLine]) {
        out.locations.resize(line);
        out.locations.push_back(piece.source->locations[sourceLine]);
      }
    }
  }
  if (piece.spellsDialect)
    out.text.insert(start + indent, concat(builtin::dialect, '.'));
}

IrText Outline::render() const {
  IrText out;
  int line = 0;
  render(root, 0, out, line);
  renumberDistinct(out.text);
  out.text.shrink_to_fit();
  return out;
}

} // namespace lowerscope
