#include "core/dialects/transform/Script.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"
#include <utility>

namespace lowerscope::transform {
namespace {

constexpr std::string_view libraryOption = "transform-library-paths", printOp = "transform.print",
                           mark = "lowerscope: ";

class Tracer {
public:
  explicit Tracer(std::vector<MutableModule> &files) : files(files) {}

  void traceSequence(const std::string &symbol) {
    if (!visited.insert(symbol).second)
      return;
    for (int file = 0; file < files.size(); ++file) {
      MutableOp *found = nullptr;
      walk(files[file].root, [&](MutableOp &op) {
        const std::string *name = op.name == "transform.named_sequence" ? op.find("sym_name") : nullptr;
        if (!found && name && unquote(*name) == symbol && hasBody(op))
          found = &op;
      });
      if (found)
        return traceBlock(found->regions[0][0], file);
    }
  }

  std::vector<TracedOp> traced;

private:
  static bool hasBody(const MutableOp &op) { return !op.regions.empty() && !op.regions[0].empty(); }

  void traceBlock(MutableBlock &block, int file) {
    for (MutableOp &op : block.ops)
      if (const std::string *callee = op.name == "transform.include" ? op.find("target") : nullptr)
        traceSequence(unquote(callee->substr(callee->rfind('@') + 1)));
      else if (op.name == "transform.sequence" && hasBody(op))
        traceBlock(op.regions[0][0], file);

    for (MutableOp &op : std::exchange(block.ops, {})) {
      if (isOneOf(op.name, {"transform.include", "transform.sequence", "transform.yield"})) {
        block.ops.push_back(std::move(op));
        continue;
      }
      auto print = [&, number = traced.size()](std::string_view moment, std::vector<ValueId> operands) {
        block.ops.push_back({.name = std::string(printOp),
                             .operands = std::move(operands),
                             .attributes = {{"name", concat('"', mark, number, ' ', moment, '"')}}});
        if (moment != "after")
          block.ops.back().attributes.push_back({"skip_regions", ""});
      };
      auto printHandles = [&](std::string_view side, const std::vector<ValueId> &values) {
        for (size_t i = 0; i < values.size(); ++i)
          if (startsWithAny(files[file].types[values[i]],
                            {"!transform.any_op", "!transform.op<", "!pdl.operation"}))
            print(concat(side, ' ', i), {values[i]});
      };
      traced.push_back({op.name, file, op.source});
      std::vector<ValueId> results = op.results;
      print("before", {});
      printHandles("operand", op.operands);
      block.ops.push_back(std::move(op));
      print("after", {});
      printHandles("result", results);
    }
  }

  std::vector<MutableModule> &files;
  std::set<std::string> visited;
};

} // namespace

bool runsScript(const Step &step) {
  return step.pass == "transform-interpreter";
}

std::vector<std::string> librariesOf(const Step &step) {
  std::string list =
      step.pass == "transform-preload-library" ? optionValue(step.options, libraryOption).value_or("") : "";
  std::vector<std::string> files;
  for (std::string_view path : splitAtAny(list, ",")) {
    std::error_code noFolder;
    std::set<std::string> inside;
    for (const auto &entry : std::filesystem::directory_iterator(path, noFolder))
      if (entry.path().extension() == ".mlir")
        inside.insert(entry.path());
    files.insert(files.end(), inside.begin(), inside.end());
    if (noFolder)
      files.emplace_back(path);
  }
  return files;
}

std::string optionsForLibraries(const std::vector<std::string> &files) {
  return concat(libraryOption, '=', join(files, ","));
}

std::vector<TracedOp> addPrints(std::vector<MutableModule> &files, const Step &step) {
  std::string entry = optionValue(step.options, "entry-point").value_or("");
  Tracer tracer(files);
  tracer.traceSequence(entry.empty() ? "__transform_main" : entry);
  return std::move(tracer.traced);
}

std::vector<Execution> readPrints(std::string_view output) {
  std::vector<Execution> all;
  std::string *payload = nullptr;
  std::vector<std::string> *handle = nullptr;
  for (std::string_view line : splitLines(output)) {
    if (!consume(line, "[[[ IR printer:")) {
      if (handle && !line.empty())
        handle->emplace_back(line);
      else if (payload && !contains(line, concat("name = \"", mark)))
        payload->append(line).push_back('\n');
      continue;
    }
    payload = nullptr;
    handle = nullptr;
    line = trim(line);
    std::vector<std::string_view> words =
        consume(line, mark) ? splitAtAny(line, " ") : std::vector<std::string_view>();
    if (words.size() < 3) // The script's own print.
      continue;
    if (words[1] == "before")
      all.push_back({int(parseInteger(words[0]).value_or(0))});
    else if (words[1] == "after" && !all.empty())
      payload = &all.back().after.emplace();
    else if (!all.empty())
      handle = &(words[1] == "result" ? all.back().results
                                      : all.back().operands)[parseInteger(words[2]).value_or(0)];
  }
  return all;
}

} // namespace lowerscope::transform
