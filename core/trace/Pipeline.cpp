#include "core/trace/Pipeline.h"

#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <set>

namespace lowerscope {
namespace {

struct Element {
  std::string name;
  std::string options;
  bool isNest = false;
  std::vector<Element> nested;
};

class Parser {
public:
  explicit Parser(std::string_view text) : text(text) {}

  std::vector<Element> run() {
    std::vector<Element> elements = list(0);
    if (at < text.size())
      fail(at,
           concat("'", text[at], "' is not expected. Separate passes with commas, as in cse,canonicalize"));
    return elements;
  }

private:
  [[noreturn]] static void fail(size_t position, std::string_view problem) {
    throw UserError(concat("The pipeline is not valid at character ", position + 1, ": ", problem, '.'));
  }

  bool take(char c) {
    while (at < text.size() && isSpace(text[at]))
      ++at;
    bool found = at < text.size() && text[at] == c;
    at += found;
    return found;
  }

  /// Moves past the `close` that matches the opener just taken.
  std::string_view enclosed(char open, char close) {
    size_t start = at;
    for (int depth = 1; at < text.size(); ++at) {
      char c = text[at];
      if (size_t end = c == '"' || c == '\'' ? text.find(c, at + 1) : npos; end != npos)
        at = end;
      depth += (c == open) - (c == close);
      if (depth == 0)
        return text.substr(start, at++ - start);
    }
    fail(start - 1, concat("this '", open, "' is never closed"));
  }

  std::vector<Element> list(int depth) {
    if (depth > limits::nesting)
      fail(at, concat("it nests more than ", limits::nesting, " deep"));
    std::vector<Element> elements;
    do {
      if (Element next = element(depth); !next.name.empty())
        elements.push_back(std::move(next));
    } while (take(','));
    return elements;
  }

  Element element(int depth) {
    while (at < text.size() && isSpace(text[at]))
      ++at;
    size_t start = at;
    at = std::min(text.find_first_of(",(){}< \t\r\n", at), text.size());
    if (text.substr(at).starts_with('<')) { // How a tool prints a pass that has no name.
      ++at;
      enclosed('<', '>');
    }
    Element result{.name = std::string(text.substr(start, at - start))};
    if (result.name.empty())
      return result;
    if (result.name.starts_with('-'))
      fail(start,
           concat("'", result.name, "' is a flag. Write passes without dashes, as in cse,canonicalize"));
    if (take('{')) {
      result.options = trim(enclosed('{', '}'));
    } else if (take('(')) {
      size_t open = at - 1;
      result.isNest = true;
      result.nested = list(depth + 1);
      if (at == text.size())
        fail(open, "this '(' is never closed");
      if (!take(')'))
        fail(at, "a comma or ')' is missing");
    }
    return result;
  }

  std::string_view text;
  size_t at = 0;
};

bool isWrapper(const std::vector<Element> &elements, std::string_view name) {
  return elements.size() == 1 && elements[0].isNest && elements[0].name == name;
}

std::vector<Element> parseUnwrapped(std::string_view pipeline, std::string_view topOp) {
  std::vector<Element> elements = Parser(pipeline).run();
  return isWrapper(elements, topOp) ? std::move(elements[0].nested) : std::move(elements);
}

std::string withOptions(std::string_view name, std::string_view options) {
  return options.empty() ? std::string(name) : concat(name, '{', options, '}');
}

std::string print(const std::vector<Element> &elements) {
  std::vector<std::string> parts;
  parts.reserve(elements.size());
  for (const Element &element : elements)
    parts.push_back(element.isNest ? concat(element.name, '(', print(element.nested), ')')
                                   : withOptions(element.name, element.options));
  return join(parts, ",");
}

void flatten(const std::vector<Element> &elements, Anchor &anchor, std::vector<PlannedPass> &passes) {
  for (const Element &element : elements) {
    if (!element.isNest) {
      passes.push_back({.name = element.name, .options = element.options, .anchor = anchor});
      continue;
    }
    anchor.push_back(element.name);
    flatten(element.nested, anchor, passes);
    anchor.pop_back();
  }
}

} // namespace

std::vector<PlannedPass> listPasses(std::string_view pipeline, std::string_view topOp) {
  std::vector<PlannedPass> passes;
  Anchor anchor;
  flatten(parseUnwrapped(pipeline, topOp), anchor, passes);
  return passes;
}

std::vector<PlannedPass> listPrintedPasses(std::string_view printed) try {
  return listPasses(printed);
} catch (const UserError &) {
  return {};
}

std::string spellPipeline(std::string_view pipeline, bool wrapped) {
  std::vector<Element> elements = Parser(pipeline).run();
  if (isWrapper(elements, "any")) // A wrapper in its own right, and one that every version takes.
    return print(elements);
  std::string inner = print(isWrapper(elements, usualTopOp) ? elements[0].nested : elements);
  return wrapped ? concat(usualTopOp, '(', inner, ')') : inner;
}

std::string pipelineOf(const std::vector<PlannedPass> &passes, std::string_view topOp) {
  std::vector<Element> top;
  for (const PlannedPass &pass : passes) {
    std::vector<Element> *level = &top;
    for (const std::string &op : pass.anchor) {
      if (level->empty() || !level->back().isNest || level->back().name != op)
        level->push_back({.name = op, .isNest = true});
      level = &level->back().nested;
    }
    level->push_back({.name = pass.name, .options = pass.options});
  }
  return concat(topOp, '(', print(top), ')');
}

std::optional<std::string> wrapperOf(std::string_view pipeline) {
  std::vector<Element> elements = Parser(pipeline).run();
  return elements.size() == 1 && elements[0].isNest ? std::optional(elements[0].name) : std::nullopt;
}

std::optional<std::string> optionValue(std::string_view options, std::string_view name) {
  for (std::string_view option : splitTopLevel(options, ' ')) {
    if (option == name)
      return "true";
    if (consume(option, concat(name, '=')))
      return unquote(unwrap(option, '{'));
  }
  return std::nullopt;
}

std::string optionsOfChild(std::string_view parentOptions, std::string_view pass) {
  std::set<std::string> found;
  for (std::string_view option : splitTopLevel(parentOptions, ' '))
    if (size_t equals = option.find('='); equals != npos && contains(option, pass))
      for (PlannedPass &child : listPrintedPasses(unquote(unwrap(option.substr(equals + 1), '{'))))
        if (child.name == pass)
          found.insert(std::move(child.options));
  return found.size() == 1 ? *found.begin() : "";
}

} // namespace lowerscope
