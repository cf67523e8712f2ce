#include "core/diff/Fields.h"

#include "core/ir/Scan.h"

namespace lowerscope {
namespace {

/// `#kind<{name = value, ...}>`, with or without the braces and the kind.
struct Record {
  std::string_view kind;
  std::vector<std::pair<std::string_view, std::string_view>> fields; ///< Empty unless all have names.

  explicit Record(std::string_view text) : kind(text.substr(0, text.find('<'))) {
    std::string_view body = text.substr(kind.size());
    for (std::string_view entry : splitTopLevel(unwrap(unwrap(body, '<'), '{'))) {
      size_t equals = findTopLevel(entry, " = ");
      if (equals == npos) {
        fields.clear();
        return;
      }
      fields.emplace_back(entry.substr(0, equals), entry.substr(equals + 3));
    }
  }

  std::string_view operator[](std::string_view name) const {
    auto found = std::ranges::find(fields, name, [](const auto &field) { return field.first; });
    return found == fields.end() ? std::string_view() : found->second;
  }
};

std::string brief(std::string_view text) {
  constexpr int widest = 60;
  Record record(text);
  return text.empty()                                   ? "none"
         : record.fields.empty() || record.kind.empty() ? shorten(text, widest)
                                                        : std::string(record.kind);
}

void compare(const std::string &path, std::string_view before, std::string_view after, int depth,
             std::vector<std::string> &changes) {
  constexpr int deepest = 8;
  if (before == after)
    return;
  Record old(before), now(after);
  bool isAlike = !old.fields.empty() && !now.fields.empty() && old.kind == now.kind && depth < deepest;
  auto pathOf = [&](std::string_view name) { return concat(path, path.empty() ? "" : ".", name); };
  if (isAlike) {
    for (auto [name, value] : now.fields)
      compare(pathOf(name), old[name], value, depth + 1, changes);
    for (auto [name, value] : old.fields)
      if (now[name].empty())
        compare(pathOf(name), value, "", depth + 1, changes);
    return;
  }
  std::vector<std::string> news;
  for (auto [name, value] : now.kind.starts_with('#') ? now.fields : decltype(now.fields)())
    news.push_back(old[name].empty() || old[name] == value
                       ? concat(name, ' ', brief(value))
                       : concat(name, ' ', brief(old[name]), " → ", brief(value)));
  changes.push_back(concat(path, path.empty() ? "" : " ", brief(before), " → ", brief(after),
                           news.empty() ? "" : " with " + join(news, ", ")));
}

} // namespace

std::string describeFieldChanges(std::string_view before, std::string_view after) {
  std::vector<std::string> changes;
  compare("", before, after, 0, changes);
  return join(changes, ", ");
}

} // namespace lowerscope
