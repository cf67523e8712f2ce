#include "core/docs/TableGenText.h"

#include "core/ir/Scan.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <deque>
#include <set>

namespace lowerscope {
namespace {

using Bindings = std::map<std::string_view, std::string>;

struct Record {
  std::vector<std::string_view> parameters, parents;
  std::vector<std::pair<std::string_view, std::string_view>> fields;
  std::string file;
};

/// A record with all that it inherits.
struct Instance {
  std::string dialect, mnemonic, pass;
  Bindings fields;
  std::set<std::string_view> seen;
};

/// The name in `Name<a, b>`, and its arguments.
std::pair<std::string_view, std::vector<std::string_view>> splitCall(std::string_view call) {
  size_t open = std::min(call.find('<'), call.size());
  return {trim(call.substr(0, open)), splitTopLevel(unwrap(trim(call.substr(open)), '<'))};
}

class Records {
public:
  void read(std::string_view source, const std::string &file) {
    std::string_view text = texts.emplace_back(withoutLiterals(source));
    for (size_t at = 0; at < text.size();) {
      size_t end = std::max(skipIdentifier(text, at), at + 1);
      std::string_view word = text.substr(at, end - at);
      at = word == "def" || word == "class" ? readRecord(text, end, word == "def" ? defs : classes, file)
                                            : end;
    }
  }

  Reference reference(const std::stop_token &stop) const {
    Reference found;
    for (const auto &[name, def] : defs) {
      throwIfStopped(stop);
      Instance instance = instantiate(def);
      Doc doc{instance.pass, dedent(instance.fields["summary"]), dedent(instance.fields["description"]),
              def.file};
      if (!instance.pass.empty()) {
        addOptions(instance.fields["options"], doc);
        found.passes.emplace(doc.name, doc);
      } else if (auto dialect = defs.find(instance.dialect); dialect != defs.end()) {
        doc.name = concat(instantiate(dialect->second).fields["name"], '.', instance.mnemonic);
        addValues(instance.fields["arguments"], "(ins", doc.operands, doc.attributes);
        addValues(instance.fields["results"], "(outs", doc.results, doc.results);
        found.ops.emplace(doc.name, doc);
      }
    }
    return found;
  }

private:
  /// Drops comments, and puts a number in quotes for each string and each block of text.
  std::string withoutLiterals(std::string_view source) {
    std::string out;
    for (size_t at = 0; at < source.size();) {
      std::string_view rest = source.substr(at);
      auto through = [&](std::string_view close) {
        return std::min(rest.find(close, 2), rest.size()) + close.size();
      };
      if (rest.starts_with("//") || rest.starts_with("/*")) {
        at += through(rest[1] == '/' ? "\n" : "*/");
        out += ' ';
      } else if (rest.starts_with("[{") || rest.starts_with('"')) {
        size_t size = rest[0] == '"' ? skipString(rest, 0) : through("}]");
        out += concat('"', literals.size(), '"');
        literals.push_back(rest[0] == '"' ? unquote(rest.substr(0, size))
                                          : std::string(rest.substr(2, size - 4)));
        at += size;
      } else {
        out += source[at++];
      }
    }
    return out;
  }

  static size_t readRecord(std::string_view text, size_t at, std::multimap<std::string_view, Record> &into,
                           const std::string &file) {
    size_t end = at;
    while (end < text.size() && text[end] != '{' && text[end] != ';')
      end = text[end] == '<' ? skipBrackets(text, end) : end + 1;
    if (end >= text.size())
      return text.size();
    std::string_view head = text.substr(at, end - at);
    size_t colon = std::min(findTopLevel(head, ":"), head.size());
    auto [name, parameters] = splitCall(head.substr(0, colon));
    Record record{parameters, splitTopLevel(head.substr(std::min(colon + 1, head.size()))), {}, file};
    size_t close = text[end] == '{' ? std::min(skipBrackets(text, end), text.size()) : end + 1;
    for (std::string_view field : splitTopLevel(unwrap(text.substr(end, close - end), '{'), ';'))
      if (field.find('=') != npos)
        record.fields.push_back(splitDeclaration(field));
    into.emplace(name, std::move(record));
    return close;
  }

  /// The name and the value in `type name = value`.
  static std::pair<std::string_view, std::string_view> splitDeclaration(std::string_view declaration) {
    size_t equals = declaration.find('=');
    std::string_view left = trim(declaration.substr(0, equals));
    return {left.substr(left.find_last_of(" \t\n>") + 1),
            equals == npos ? "" : trim(declaration.substr(equals + 1))};
  }

  /// Joins strings. Whatever is no string stays as it is written.
  std::string evaluate(std::string_view expression, const Bindings &bound, int depth = 0) const {
    std::vector<std::string_view> parts = consume(expression, "!strconcat")
                                              ? splitTopLevel(unwrap(trim(expression), '('))
                                              : splitTopLevel(expression, '#');
    std::string value;
    constexpr size_t longest = 1 << 16;
    for (std::string_view part : parts) {
      if (value.size() > longest || depth > limits::nesting)
        break;
      if (auto found = bound.find(part); found != bound.end())
        value += found->second;
      else if (part.starts_with("!strconcat"))
        value += evaluate(part, bound, depth + 1);
      else if (!part.starts_with('"'))
        value += part;
      else
        for (std::string numbers = replaceAll(part, "\"", ",");
             std::string_view number : splitTopLevel(numbers))
          if (std::optional<int64_t> index = parseInteger(number); index && *index < literals.size())
            value += literals[*index];
    }
    return value;
  }

  Instance instantiate(const Record &def) const {
    Instance instance;
    inherit(def, {}, instance);
    return instance;
  }

  void inherit(const Record &record, const Bindings &bound, Instance &instance) const {
    for (std::string_view parent : record.parents) {
      auto [name, written] = splitCall(parent);
      std::vector<std::string> arguments;
      for (std::string_view argument : written)
        arguments.push_back(evaluate(argument, bound));
      if (name == "Op" && arguments.size() >= 2)
        std::tie(instance.dialect, instance.mnemonic) = std::tie(arguments[0], arguments[1]);
      else if (isOneOf(name, {"Pass", "InterfacePass"}) && !arguments.empty())
        instance.pass = arguments[0];
      auto base = classes.find(name);
      if (base == classes.end() || instance.seen.size() > limits::nesting ||
          !instance.seen.insert(name).second)
        continue;
      Bindings inner;
      for (size_t i = 0; i < base->second.parameters.size(); ++i) {
        auto [parameter, preset] = splitDeclaration(base->second.parameters[i]);
        inner[parameter] = i < arguments.size() ? arguments[i] : evaluate(preset, inner);
      }
      inherit(base->second, inner, instance);
    }
    for (auto [name, value] : record.fields)
      if (isOneOf(name, {"name", "summary", "description", "arguments", "results", "options"}))
        instance.fields[name] = evaluate(value, bound);
    // `Arguments<(ins ...)>` and `Results<(outs ...)>` are defined in a file that is only included.
    for (std::string_view parent : record.parents)
      if (auto [name, written] = splitCall(parent);
          isOneOf(name, {"Arguments", "Results"}) && !written.empty())
        instance.fields[name == "Results" ? "results" : "arguments"] = evaluate(written[0], bound);
  }

  void addValues(std::string_view dag, std::string_view opening, std::vector<DocField> &values,
                 std::vector<DocField> &attributes) const {
    for (size_t at = 0; (at = dag.find(opening, at)) != npos; ++at) {
      std::string_view list = dag.substr(at, skipBrackets(dag, at) - at - 1).substr(opening.size());
      for (std::string_view entry : splitTopLevel(list)) {
        size_t colon = findTopLevel(entry, ":");
        DocField field{colon == npos ? "" : replaceAll(trim(entry.substr(colon + 1)), "$", "")};
        std::string_view type = trim(entry.substr(0, colon));
        if (auto [name, parts] = splitCall(type); isOneOf(name, {"Arg", "Res"}) && !parts.empty()) {
          type = parts[0];
          field.summary = parts.size() > 1 ? evaluate(parts[1], {}) : "";
        }
        // The first argument of a wrapper such as DefaultValuedAttr is the type.
        field.type = contains(type, "\"") ? type.substr(0, type.find_first_of(",\"")) : type;
        if (field.type.size() < type.size())
          field.type += "…>";
        if (!type.empty())
          (contains(type, "Attr") || contains(type, "Prop") ? attributes : values)
              .push_back(std::move(field));
      }
    }
  }

  void addOptions(std::string_view list, Doc &doc) const {
    for (std::string_view option : splitTopLevel(unwrap(list, '['))) {
      auto [kind, parts] = splitCall(option);
      if (size_t summary = kind == "ListOption" ? 3 : 4; parts.size() > summary)
        doc.options.push_back(
            {evaluate(parts[1], {}), evaluate(parts[2], {}), dedent(evaluate(parts[summary], {}))});
    }
  }

  std::deque<std::string> texts;
  std::vector<std::string> literals;
  std::multimap<std::string_view, Record> classes, defs;
};

} // namespace

Reference readTableGenFiles(const SourceRoots &roots, const std::stop_token &stop) {
  Records records;
  forEachSourceFile(roots, {".td"}, stop, [&](const std::filesystem::path &file) {
    // LLVM's own files, which describe instructions, are large and have none of these.
    if (std::string text = readText(file); contains(text, "Dialect") || contains(text, "summary") ||
                                           contains(text, "Op<") || contains(text, "Pass<"))
      records.read(text, file.filename());
  });
  return records.reference(stop);
}

} // namespace lowerscope
