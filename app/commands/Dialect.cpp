// `lowerscope dialect` writes a dialect's first file from its TableGen definitions, or says what is known of
// an op.
#include "app/cli/Outputs.h"
#include "core/opinfo/Registry.h"
#include "core/report/DialectReport.h"
#include "core/support/BundledFile.h"
#include "core/support/Files.h"
#include "core/trace/Wording.h"
#include "passes/config/UserConfig.h"
#include "passes/docs/TableGen.h"

namespace lowerscope {
namespace {

class DialectCommand : public Subcommand {
  void addSharedFlags(const FlagSet &, SourceOptions &) override {}

  void addFlags(const FlagSet &flags) override {
    constexpr int mostNames = 1000;
    flags.add("ACTION", &action, "", "What to do").required().oneOf({"import", "show"});
    flags.addFiles("NAME", names, mostNames,
                   "To import, the .td files of the ops; to show, ops with their dialect");
    flags.add("-I,--include", &includes, "FOLDER", "Where TableGen looks for included files; may be repeated")
        .existingFolder();
    flags.add("--dialect", &only, "NAME",
              "Import only this one (default: all that MLIR does not have itself)");
    flags.add("-o,--output", &outputs.output, "FILE",
              "The file to write (default: .lowerscope/dialects/NAME.json, if that is free)");
  }

  int run(const Invocation &call) override {
    if (names.empty())
      throw UserError(action == "show" ? "Name an op, with its dialect."
                                       : "Name the .td file that defines the ops.");
    if (action == "show") {
      readUserFiles({});
      std::cout << (call.json ? opInfoJson(names) : opInfoText(names));
      return 0;
    }
    outputs.prepare(call, names);
    ImportedDialects dialects = readDialects(call.stop);
    std::map<std::string, std::string> files;
    for (const std::string &name : dialects | std::views::keys)
      files[name] = outputs.output.empty() ? freePathFor(name) : outputs.output;
    for (const auto &[name, file] : files) {
      std::error_code saidByTheWrite;
      if (outputs.output.empty())
        std::filesystem::create_directories(std::filesystem::path(file).parent_path(), saidByTheWrite);
      writeFile(file, dialects[name].print(name));
    }
    std::cout << (call.json ? importJson(dialects, files) : importText(dialects, files));
    return 0;
  }

  ImportedDialects readDialects(const std::stop_token &stop) const {
    TableGenRecords found = runTableGen(
        {.files = {names.begin(), names.end()}, .includes = {includes.begin(), includes.end()}}, stop);
    if (!found.problems.empty())
      throw UserError(found.problems[0] + (wording::speaksOfMissingInclude(found.problems[0])
                                               ? ". Add -I for each folder that it includes from."
                                               : "."));
    std::string all = join(found.dialects | std::views::keys, ", ");
    // A file brings in the ops of those that it includes.
    auto isUpstream = [](const auto &entry) {
      return std::filesystem::exists(bundledFile(concat("upstream/", entry.first, ".json")));
    };
    if (!only.empty())
      std::erase_if(found.dialects, [&](const auto &entry) { return entry.first != only; });
    else if (!std::ranges::all_of(found.dialects, isUpstream))
      std::erase_if(found.dialects, isUpstream);
    if (found.dialects.empty())
      throw UserError(
          all.empty()
              ? "No op is defined there. Name the file that has the ops, not only the dialect or its types."
              : concat("There is no dialect '", only, "' there, only ", all, '.'));
    if (found.dialects.size() > 1 && !outputs.output.empty())
      throw UserError(
          concat("A file holds one dialect. Choose with --dialect from ", all, ", or leave out -o."));
    for (const std::string &name : found.dialects | std::views::keys)
      if (!isDialectName(name))
        throw UserError(concat("The dialect is called '", name, "', which no op's name can start with."));
    return std::move(found.dialects);
  }

  static std::string freePathFor(const std::string &dialect) {
    std::filesystem::path path = std::filesystem::proximate(projectFolderOf(".").value_or(".lowerscope")) /
                                 "dialects" / (dialect + ".json");
    if (std::filesystem::exists(path))
      throw UserError(
          concat("'", path.string(),
                 "' is there already, and may hold your own additions. Choose another file with -o."));
    return path;
  }

  std::string action, only;
  std::vector<std::string> names, includes;
  Outputs outputs;
};

const Registered<SubcommandEntry>
    command({.name = "dialect",
             .place = 170,
             .summary = "Write a dialect file from .td files, or show what is known of ops",
             .examples = "  lowerscope dialect import include/Toy/ToyOps.td\n"
                         "  lowerscope dialect import FIROps.td -I flang/include -o fir.json\n"
                         "  lowerscope dialect show fir.store toy.finish",
             .make = makeSubcommand<DialectCommand>});

} // namespace
} // namespace lowerscope
