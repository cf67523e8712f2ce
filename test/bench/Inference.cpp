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

int main(int argc, char **argv) try {
  QCoreApplication application(argc, argv);
  for (const char *preset : {"torch-to-linalg", "torch-to-tosa"}) {
    Accuracy accuracy;
    accuracy.add(recordRecipe(gpt2Recipe(preset)));
    print(concat("GPT-2, ", preset), accuracy);
  }
  print("The cases", accuracyOnCases());
  Accuracy examples;
  for (const char *name : {"attention", "blur"})
    examples.add(recordRecipe(exampleRecipe(name)));
  print("The examples, to LLVM", examples);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
