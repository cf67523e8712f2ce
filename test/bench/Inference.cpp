// Prints how well lineage is inferred without a tool, and the commonest mistakes.
#include "passes/config/Resources.h"
#include "test/support/Accuracy.h"
#include "test/support/Compilers.h"

#include <QCoreApplication>
#include <iomanip>
#include <iostream>

using namespace lowerscope;

static void print(std::string_view name, const Accuracy &accuracy) {
  std::cout << std::fixed << std::setprecision(1) << name << ": precision " << 100 * accuracy.precision()
            << "% of " << accuracy.inferred << ", recall " << 100 * accuracy.recall() << "% of "
            << accuracy.replayed << ", " << accuracy.calledExact << " called exact\n";
  std::multimap<int, std::string, std::greater<>> byCount;
  for (const auto &[mistake, count] : accuracy.mistakes)
    byCount.emplace(count, mistake);
  for (const auto &[count, mistake] : byCount | std::views::take(30))
    std::cout << std::setw(7) << count << "  " << mistake << '\n';
}

static void print(std::string_view name, const OriginCheck &check) {
  std::cout << name << ": " << check.located << " located ops, " << check.borrowed << " borrowed\n";
  for (const auto &[contradiction, count] : check.contradictions)
    std::cout << std::setw(7) << count << "  " << contradiction << '\n';
}

static void measure(std::string_view name, const std::vector<Recipe> &recipes) {
  Accuracy bare, located;
  OriginCheck origins;
  for (const Recipe &recipe : recipes) {
    Analysis run = recordRecipe(recipe);
    origins.add(run);
    if (!run.canReplay(1, {}))
      continue;
    bare.add(run);
    located.add(run, true);
  }
  if (bare.replayed > 0) {
    print(concat(name, ", without locations"), bare);
    print(concat(name, ", with them"), located);
  }
  print(name, origins);
}

int main(int argc, char **argv) try {
  QCoreApplication application(argc, argv);
  auto withPreset = [](const std::string &file, const char *preset) {
    return Recipe{.input = testFile(file), .stages = {presetNamed(preset).stage}};
  };
  for (const char *preset : {"torch-to-linalg", "torch-to-tosa"})
    measure(concat("ResNet-18, ", preset), {withPreset("workloads/resnet18.mlir", preset)});
  std::vector<Recipe> programs, cases;
  for (const auto &entry : std::filesystem::directory_iterator(testFile("mutants/programs")))
    if (entry.path().extension() == ".mlir")
      programs.push_back(
          withPreset("mutants/programs/" + entry.path().filename().string(), "linalg-to-llvm"));
  measure("The mutants' programs, to LLVM", programs);
  measure("A network and an MLP, through IREE",
          {withPreset("inputs/iree/net.mlir", "iree-cpu"), withPreset("inputs/iree/mlp.mlir", "iree-cpu")});
  measure("GPT-2, on which the rules were tuned", {gpt2Recipe()});
  for (const std::string &name :
       casesOfKind({"ok", "verifier", "legalize", "leftover", "shape", "miscompile", "runtime"}))
    cases.push_back(loadCase(name).recipe());
  measure("The cases, likewise", cases);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
