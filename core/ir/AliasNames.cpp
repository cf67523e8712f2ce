#include "core/ir/AliasNames.h"

#include "core/ir/Scan.h"
#include "core/opinfo/Registry.h"

#include <set>
#include <utility>

namespace lowerscope {
namespace {

/// Visits each word with `#` or `!` in front that is outside the strings. `visit` says where to go on.
void forEachSigil(std::string_view text, size_t at, auto visit) {
  while (at < text.size())
    at = text[at] == '"'                      ? skipString(text, at)
         : text[at] == '#' || text[at] == '!' ? visit(at, skipValueName(text, at))
                                              : at + 1;
}

/// The dialect of `#ttg.blocked`. Empty for an alias.
std::string_view dialectOf(std::string_view word) {
  return contains(word, ".") ? word.substr(1, word.find('.') - 1) : std::string_view();
}

bool keepsAliases(std::string_view dialect) {
  return !dialect.empty() && (dialectInfo(dialect).hasAliases || dialectInfo(dialect).name.empty());
}

/// Within another attribute, one that has no alias is printed without its prefix.
std::string keyOf(std::string_view meaning) {
  std::string key;
  size_t copied = 0;
  forEachSigil(meaning, 1, [&](size_t start, size_t end) {
    if (meaning.substr(end).starts_with('<')) {
      key += meaning.substr(copied, start - copied);
      copied = end;
    }
    return end;
  });
  return key.append(meaning.substr(copied));
}

} // namespace

AliasNamesPtr AliasNames::of(const Aliases &aliases) {
  std::vector<std::pair<std::string_view, std::string_view>> kept;
  for (auto [name, value] : aliases.all())
    if (startsWithAny(value, {"#", "!"}) && keepsAliases(dialectOf(value.substr(0, skipValueName(value, 0)))))
      kept.emplace_back(name, value);
  if (kept.empty())
    return nullptr;
  std::ranges::sort(kept, {}, [](const auto &alias) { return alias.first.data(); });
  auto names = std::make_shared<AliasNames>();
  for (auto [name, value] : kept) {
    std::string meaning = aliases.expand(value);
    names->byKey.try_emplace(keyOf(meaning), names->all.size());
    names->byName.emplace(name, names->all.size());
    names->all.push_back({std::string(name), std::move(meaning)});
  }
  return names;
}

AliasNamesPtr AliasNames::in(std::string_view printed) {
  Aliases aliases;
  while (!printed.empty())
    aliases.define(takeLine(printed));
  return of(aliases);
}

bool AliasNames::mayApplyTo(std::string_view text) {
  std::string_view last;
  bool found = false;
  forEachSigil(text, 0, [&](size_t start, size_t end) {
    std::string_view dialect = dialectOf(text.substr(start, end - start));
    found = std::exchange(last, dialect) != dialect && keepsAliases(dialect);
    return found ? npos : end;
  });
  return found;
}

void AliasNames::append(std::string &out, std::string_view text, size_t from) const {
  size_t copied = 0;
  forEachSigil(text, from, [&](size_t start, size_t name) {
    size_t end = text.substr(name).starts_with('<') ? skipBrackets(text, name) : name;
    auto found = end == npos ? byKey.end() : byKey.find(keyOf(text.substr(start, end - start)));
    if (found == byKey.end())
      return end == npos ? npos : name;
    out.append(text.substr(copied, start - copied)) += all[found->second].name;
    return copied = end;
  });
  out += text.substr(copied);
}

std::string AliasNames::shorten(std::string_view text) const {
  std::string out;
  append(out, text, 0);
  return out;
}

std::string AliasNames::definitionOf(const Alias &alias) const {
  std::string out = alias.name + " = ";
  append(out, alias.meaning, 1);
  return out;
}

std::vector<std::string> AliasNames::definitionsFor(std::string_view shortened) const {
  std::set<size_t> seen;
  std::vector<std::string> definitions;
  auto collect = [&](auto &self, std::string_view text) -> void {
    forEachSigil(text, 0, [&](size_t start, size_t end) {
      if (auto found = byName.find(std::string(text.substr(start, end - start)));
          found != byName.end() && seen.insert(found->second).second) {
        std::string definition = definitionOf(all[found->second]);
        self(self, definition);
        definitions.push_back(std::move(definition));
      }
      return end;
    });
  };
  collect(collect, shortened);
  return definitions;
}

std::string AliasNames::text() const {
  std::string lines;
  for (const Alias &alias : all)
    lines += concat(alias.name, " = ", alias.meaning, '\n');
  return lines;
}

std::string_view AliasNames::meaningOf(std::string_view name) const {
  auto found = byName.find(std::string(name));
  return found == byName.end() ? std::string_view() : all[found->second].meaning;
}

std::string withAliases(std::string_view text, const AliasNamesPtr &names) {
  return names ? names->shorten(text) : std::string(text);
}

std::string moduleWithAliases(std::string_view text, const AliasNamesPtr &names) {
  std::string body = withAliases(text, names);
  std::vector<std::string> definitions = names ? names->definitionsFor(body) : std::vector<std::string>();
  return definitions.empty() ? body : concat(join(definitions, "  "), "  ", body);
}

} // namespace lowerscope
