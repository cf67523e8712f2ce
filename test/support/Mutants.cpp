#include "test/support/Mutants.h"

#include "passes/driver/Process.h"
#include "passes/driver/Programs.h"

#include <random>

namespace lowerscope {

static std::string pluginFlag() {
  return "--load-pass-plugin=" +
         std::filesystem::path(findProgram("lowerscope")).replace_filename("plant-mistake.so").string();
}

std::string Mutant::name() const {
  return concat(program, ':', line, ' ', description);
}

bool Mutant::isHarmless() const {
  return contains(readFile(testFile("mutants/harmless.txt")), concat('\n', name(), " # "));
}

std::vector<std::string> mutatedPrograms() {
  std::vector<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(testFile("mutants/programs")))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::vector<Mutant> mutantsOf(const std::string &program, size_t most, uint64_t seed) {
  ProcessResult listed = runToEnd({.program = findProgram("mlir-opt-22"),
                                   .arguments = {testFile("mutants/programs/" + program), pluginFlag(),
                                                 "--pass-pipeline=builtin.module(plant-mistake)"}},
                                  {});
  if (!listed.status.succeeded())
    throw std::runtime_error(listed.errors);
  std::vector<Mutant> all;
  for (std::string_view line : splitLines(listed.errors))
    all.push_back({.program = program,
                   .number = int(all.size()),
                   .line = int(parseInteger(line.substr(0, line.find(' '))).value_or(0)),
                   .description = std::string(line.substr(line.find(' ') + 1))});
  for (std::mt19937_64 engine(hashText(program, seed)); all.size() > most;)
    all.erase(all.begin() + (engine() % all.size()));
  return all;
}

MutantScore hunt(const Mutant &mutant, bool tidies) {
  Json report = Json::parse(
      runToEnd({.program = findProgram("lowerscope"),
                .arguments = {"execute", "--json", "--", "mlir-opt-22",
                              testFile("mutants/programs/" + mutant.program), pluginFlag(),
                              concat("--pass-pipeline=builtin.module(plant-mistake{number=", mutant.number,
                                     " tidy=", int(tidies), "})")}},
               {})
          .output);
  return {report.value("/findings/0/cause/pass"_json_pointer, Json()) == "plant-mistake" &&
              isOneOf(report.value("outcome", ""), {"miscompile", "runtime-error"}),
          report.value("/findings/0/cause/origin/line"_json_pointer, 0), report.value("outcome", "refused")};
}

} // namespace lowerscope
