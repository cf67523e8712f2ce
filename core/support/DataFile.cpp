#include "core/support/DataFile.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <fnmatch.h>
#include <nlohmann/json.hpp>
#include <sstream>

namespace lowerscope {

/// The library's own tree forgets where its values stood, so this one is built from its events.
class DataNode::Builder : public nlohmann::json_sax<nlohmann::json> {
public:
  explicit Builder(const DataFile &source)
      : source(source), stream(source.text), file(std::make_shared<const std::string>(source.name)) {}

  DataNode run() {
    open.emplace_back();
    nlohmann::json::sax_parse(stream, this);
    return std::move(open[0].children[0]);
  }

  bool null() override { return add(Other); }
  bool boolean(bool is) override { return add(Flag, int(is)); }
  bool number_integer(int64_t number) override {
    return add(std::in_range<int>(number) ? Number : Other, int(number));
  }
  bool number_unsigned(uint64_t number) override {
    return add(std::in_range<int>(number) ? Number : Other, int(number));
  }
  bool number_float(double, const std::string &) override { return add(Other); }
  bool binary(binary_t &) override { return add(Other); }
  bool string(std::string &text) override { return add(Text, 0, std::move(text)); }
  bool start_object(size_t) override { return start(Object); }
  bool start_array(size_t) override { return start(List); }
  bool end_object() override { return end(); }
  bool end_array() override { return end(); }

  bool key(std::string &name) override {
    nextKey = std::move(name);
    keyLine = currentLine();
    if (open.back().find(nextKey))
      made(Other).fail("is given twice");
    return true;
  }

  bool parse_error(size_t, const std::string &, const nlohmann::json::exception &error) override {
    std::string_view said = error.what();
    throw UserError(concat(source.name, ':', currentLine(),
                           ": this is not JSON: ", shorten(said.substr(said.find(": ") + 2), 200), '.'));
  }

private:
  int currentLine() {
    // The last character that was read may be the line break after a number.
    size_t read = std::max<std::streamoff>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in), 1) - 1;
    line += int(std::count(source.text.data() + counted, source.text.data() + read, '\n'));
    counted = read;
    return line;
  }

  DataNode made(Kind kind) {
    DataNode node;
    node.kind = kind;
    node.line = open.back().kind == Object ? keyLine : currentLine();
    node.ownKey = open.back().kind == Object ? nextKey : open.back().ownKey;
    node.file = file;
    return node;
  }

  bool add(Kind kind, int value = 0, std::string text = {}) {
    DataNode &node = open.back().children.emplace_back(made(kind));
    node.value = value;
    node.ownText = std::move(text);
    return true;
  }

  bool start(Kind kind) {
    constexpr size_t deepest = 16;
    open.push_back(made(kind));
    if (open.size() > deepest)
      open.back().fail("nests too deeply");
    return true;
  }

  bool end() {
    open.end()[-2].children.push_back(std::move(open.back()));
    open.pop_back();
    return true;
  }

  const DataFile &source;
  std::istringstream stream;
  std::shared_ptr<const std::string> file;
  std::vector<DataNode> open;
  std::string nextKey;
  size_t counted = 0;
  int line = 1, keyLine = 1;
};

DataNode DataNode::parse(const DataFile &file) {
  return Builder(file).run();
}

void DataNode::fail(std::string_view problem) const {
  throw UserError(concat(*file, ':', line, ": ",
                         ownKey.empty() ? "the file" : concat('"', shorten(ownKey, 60), '"'), ' ', problem,
                         '.'));
}

void DataNode::failAsUnknownKey(std::string_view known) const {
  fail(concat("is not a key here. The keys are: ", known));
}

void DataNode::require(Kind wanted, std::string_view words) const {
  if (kind != wanted)
    fail(concat("needs ", words));
}

const std::string &DataNode::text() const {
  require(Text, "a string");
  return ownText;
}

int DataNode::number() const {
  require(Number, "a whole number");
  return value;
}

bool DataNode::flag() const {
  require(Flag, "true or false");
  return value != 0;
}

const std::vector<DataNode> &DataNode::items() const {
  require(List, "a list in [ ]");
  return children;
}

std::vector<std::string> DataNode::texts() const {
  std::vector<std::string> all;
  for (const DataNode &item : items())
    all.push_back(item.text());
  return all;
}

const std::vector<DataNode> &DataNode::members() const {
  require(Object, "an object in { }");
  return children;
}

const DataNode *DataNode::find(std::string_view key) const {
  auto found = std::ranges::find(members(), key, &DataNode::ownKey);
  return found == children.end() ? nullptr : &*found;
}

const DataNode &DataNode::at(std::string_view key) const {
  const DataNode *found = find(key);
  if (!found)
    fail(concat("lacks the key \"", key, '"'));
  return *found;
}

size_t DataNode::choice(const std::vector<std::string_view> &names) const {
  auto found = std::ranges::find(names, text());
  if (found == names.end())
    fail(concat("cannot have \"", shorten(text(), 60), "\". Choose from: ", join(names, ", ")));
  return found - names.begin();
}

std::vector<DataFile> readDataFiles(const std::filesystem::path &folder, DataOrigin origin) {
  constexpr size_t mostBytes = 4 << 20;
  std::vector<DataFile> files;
  std::error_code missing;
  for (const std::filesystem::directory_entry &entry : std::filesystem::directory_iterator(folder, missing)) {
    // Editors keep their locks and backups under hidden names.
    if (entry.path().extension() != ".json" || entry.path().filename().string().starts_with('.') ||
        !entry.is_regular_file(missing))
      continue;
    files.push_back({entry.path(), readFile(entry.path(), mostBytes + 1), origin});
    if (files.back().text.size() > mostBytes)
      throw UserError(concat(files.back().name, ":1: the file is over 4 MB, which is more than is read."));
  }
  std::ranges::sort(files, {}, &DataFile::name);
  return files;
}

bool matchesPattern(std::string_view name, const std::string &pattern) {
  return contains(pattern, "*") ? fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0
                                : name == pattern;
}

bool matchesAny(std::string_view name, const std::vector<std::string> &patterns) {
  return std::ranges::any_of(patterns, [&](const std::string &one) { return matchesPattern(name, one); });
}

} // namespace lowerscope
